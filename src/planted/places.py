"""Where the package and its workflow are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
#: The folder of the Snakefile: inside the package in a wheel, and the root of a checkout.
WORKFLOW = PACKAGE / "pipeline" if (PACKAGE / "pipeline").is_dir() else PACKAGE.parents[1]
