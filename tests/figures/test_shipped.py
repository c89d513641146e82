"""The publication configuration is the default run, made larger."""

from pathlib import Path

from ruamel.yaml import YAML

from planted.study.reader import read_study

ROOT = Path(__file__).parents[2]


def studies(configuration):
    paths = YAML(typ="safe").load(ROOT / "config" / configuration)["studies"]
    return [read_study(ROOT / path) for path in paths]


def test_publication_has_every_default_figure_larger_finer_and_more_precise():
    for default, large in zip(studies("config.yaml"), studies("publication.yaml"), strict=True):
        for same in ("name", "title", "model", "swept", "figures"):
            assert getattr(large, same) == getattr(default, same)
        assert {spec.label for spec in large.estimators} == {spec.label for spec in default.estimators}
        assert len(large.cells) * len(large.estimators) > len(default.cells) * len(default.estimators)
        assert min(cell.n for cell in large.cells) >= 10_000
        assert large.trials.half_width in (0.03, None) and large.trials.max >= 1100
