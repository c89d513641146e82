import ast

import pytest

from planted.digests import parse_source
from planted.estimators.catalogue import ESTIMATORS
from planted.places import PACKAGE
from planted.store.fingerprint import sources

SOURCE = 'def f(x, *, y=1.0):\n    return [f"{x:>{y}} é" for _ in range(2) if x]\n'


def digest_of(text):
    return parse_source(text.encode()).digest


def test_the_hash_is_the_same_on_every_python():
    assert digest_of(SOURCE) == "34ea5c945fa63e2ae0b8"
    assert digest_of("import a\nfrom b import c\n") == "2a7c64d90862365fbffc"


def test_comments_docstrings_and_layout_do_not_count():
    dressed = '"""A module."""\n# why\n' + SOURCE.replace("):\n", ',\n):\n    """A function."""\n\n', 1)
    assert digest_of(dressed.replace("\n", "\r\n")) == digest_of(SOURCE)


@pytest.mark.parametrize(("old", "new"), [("1.0", "1"), ("2", "3"), ("é", "e"), ("*, ", ""), (" if x", "")])
def test_any_change_of_meaning_counts(old, new):
    assert digest_of(SOURCE.replace(old, new)) != digest_of(SOURCE)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_depends_on_its_code_and_the_sampler_and_on_no_figure(name):
    modules = sources("pds", name)
    assert {ESTIMATORS[name].__module__, "planted.kernels.sampling.sparse", "planted.seeds"} <= modules.keys()
    assert not [
        each for each in modules if each.startswith(("planted.figures", "planted.cli", "planted.study"))
    ]
    assert "planted.scheduling.cost" not in modules


def test_an_edit_to_the_mle_spares_the_spectral_trials():
    assert not [name for name in sources("pds", "spectral-one") if ".mle" in name]


def test_the_package_has_no_relative_import_which_a_fingerprint_would_miss():
    for path in PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        assert not any(isinstance(node, ast.ImportFrom) and node.level for node in nodes), path
