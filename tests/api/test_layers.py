"""Each folder imports only from those above it, and planning loads nothing heavy."""

import ast
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import planted

PACKAGE = Path(planted.__file__).parent
LAYERS = [
    "errors",
    "arrays",
    "names",
    "discovery",
    "seeds",
    "places",
    "later",
    "digests",
    "usercode",
    "files",
    "machine",
    "theory",
    "kernels",
    "graphs",
    "models",
    "metrics",
    "fitting",
]
LAYERS += ["estimators", "study", "trials", "store", "results", "figures", "scheduling", "api", "cli"]
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imported(node):
    """The modules that running this code can import."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports are absolute"
        for alias in node.names:
            path = PACKAGE.parent.joinpath(*node.module.split("."), alias.name)
            is_module = path.is_dir() or path.with_suffix(".py").exists()
            yield f"{node.module}.{alias.name}" if is_module else node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


@pytest.fixture(scope="module")
def imports():
    return {
        (path.relative_to(PACKAGE).as_posix(), name)
        for path in SOURCES
        for name in imported(ast.parse(path.read_bytes()))
    }


def test_a_folder_imports_only_from_those_above_it(imports):
    def layer(name):
        return LAYERS.index(name.split("/")[0].split(".")[0])

    ours = {(file, name) for file, name in imports if name.split(".")[0] == "planted"}
    assert {(file, name) for file, name in ours if layer(name.partition(".")[2]) > layer(file)} == set()


def test_no_import_runs_in_a_circle(imports):
    needs = defaultdict(set)
    for file, name in imports:
        module = "planted." + file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        needs[module].add(name)
    TopologicalSorter({module: names - {module} for module, names in needs.items()}).prepare()


def test_no_folder_is_crowded():
    sizes = Counter(path.parent.relative_to(PACKAGE) for path in SOURCES if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_the_package_does_not_import_snakemake(imports):
    assert [file for file, name in imports if name.startswith("snakemake")] == []


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("main(['--help'], standalone_mode=False)", "numba matplotlib pandas scipy pydantic"),
        (
            "main('threshold pds n=99 rho=.5 a=9 b=1'.split(), standalone_mode=False)",
            "numba matplotlib pandas",
        ),
        (
            "main(['check', sys.argv[1]], standalone_mode=False)",
            "numba matplotlib",
        ),
    ],
    ids=["help", "threshold", "planning"],
)
def test_what_must_be_quick_loads_nothing_heavy(tmp_path, code, heavy):
    program = f"import sys; from planted.cli import main; {code}; print(*sys.modules)"
    study = PACKAGE.parents[1] / "examples" / "versus.yaml"
    output = subprocess.check_output([sys.executable, "-c", program, study], cwd=tmp_path, text=True)
    assert set(output.splitlines()[-1].split()) & {"planted", *heavy.split()} == {"planted"}
