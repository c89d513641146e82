"""`simulate`. That it gives the pipeline's table is tested with the command line."""

from functools import partial

from tqdm import tqdm

import planted

MODEL = planted.PDS(n=200, rho=0.25, a=12, b=2)


def test_two_processes_give_the_same_table():
    estimators = ["spectral-one", lambda graph, model, rng: rng.integers(2, size=graph.n)]
    one, two = (
        planted.simulate(MODEL, estimators, {"half_width": 0.12, "max": 200}, jobs=jobs).drop(
            columns="seconds"
        )
        for jobs in (1, 2)
    )
    assert one.equals(two)
    counts = one.estimator.value_counts()
    assert counts["<lambda>"] < counts["spectral-one"] < 200


def test_rows_do_not_depend_on_company_or_budget():
    alone = planted.simulate(MODEL, "spectral-one", trials=10, seed=2)
    together = planted.simulate(MODEL, ["genie", "spectral-one"], trials=20, seed=2)
    assert together.query("estimator == 'spectral-one'").errors.tolist()[:10] == alone.errors.tolist()
    assert planted.simulate(MODEL, "spectral-one", trials=10).errors.tolist() != alone.errors.tolist()


def test_only_long_work_shows_progress_and_the_time_left(capsys, monkeypatch):
    run = partial(planted.simulate, MODEL, "degree", trials=50)
    monkeypatch.setattr("planted.api.simulate.PROGRESS_AFTER", 1e9)
    run()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("planted.api.simulate.PROGRESS_AFTER", 1e-9)
    monkeypatch.setattr("planted.api.simulate.tqdm", partial(tqdm, mininterval=0))
    run(progress=False)
    assert capsys.readouterr() == ("", "")
    run()
    assert "/50 [00:00<00:0" in capsys.readouterr().err
