"""The publication configuration is the default run, made larger."""

from pathlib import Path

from ruamel.yaml import YAML

from planted.scheduling.settings import read_for_run

ROOT = Path(__file__).parents[2]


def studies(configuration):
    paths = YAML(typ="safe").load(ROOT / "config" / configuration)["studies"]
    return read_for_run([ROOT / path for path in paths])


def test_publication_has_every_default_figure_larger_finer_and_more_precise():
    for default, large in zip(studies("config.yaml"), studies("publication.yaml"), strict=True):
        for same in ("name", "title", "model"):
            assert getattr(large, same) == getattr(default, same)
        assert set(default.swept) <= set(large.swept) <= {*default.swept, "n"}
        assert [each["kind"] for each in large.figures] == [each["kind"] for each in default.figures]
        assert {spec.label for spec in large.estimators} == {spec.label for spec in default.estimators}
        rows = [len(each.extreme_cells) * len(each.estimators) for each in (default, large)]
        sizes = [max(cell.model.n for cell in each.extreme_cells) for each in (default, large)]
        assert rows[1] > rows[0] and sizes[1] > sizes[0] and sizes[1] >= 10_000
        assert large.trials.half_width in (0.03, None) and large.trials.max >= 1100
