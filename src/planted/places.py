"""Where the package and its workflow are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
KERNEL_CACHE = "compiled-kernels"  # the name of that folder, wherever it is
#: The folder of the Snakefile: inside the package in a wheel, and the root of a checkout.
WORKFLOW = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]


def modules_on_disk() -> dict[Path, tuple[int, int]]:
    """The size and time of each of the package's modules."""
    return {path: ((stat := path.stat()).st_size, stat.st_mtime_ns) for path in PACKAGE.rglob("[!.]*.py")}


AS_IMPORTED = modules_on_disk()
