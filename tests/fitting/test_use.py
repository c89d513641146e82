"""`planted.fit` and `planted fit`, as a user meets them."""

import csv
import json
from html.parser import HTMLParser

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from untidy_graphs import crowd, hubs

import planted
from planted.cli import main
from planted.errors import InputError
from planted.fitting import limits
from planted.graphs.graph import Graph
from planted.results import fitted


def fit(source, k=None, **options):
    return planted.fit(source, k, quiet=True, **options)


def command(*words):
    return CliRunner().invoke(main, ["fit", *map(str, words)], catch_exceptions=False)


def test_the_order_of_the_pairs_and_of_the_vertices_changes_nothing():
    edges, rng = hubs(0, n=200, k=3, degree=6)[0].present.ends(), np.random.default_rng(0)
    tables = []
    for _ in range(2):
        shuffled = [(f"v{u}", f"v{v}") for u, v in rng.permuted(rng.permutation(edges), axis=1)]
        for source in (shuffled, nx.Graph(shuffled)):
            tables.append(fit(source, seed=3).table.set_index("vertex").sort_index())
    assert tables[0].probability.min() < 0.9
    for table in tables[1:]:
        pd.testing.assert_frame_equal(table, tables[0], check_exact=True)


def test_vertices_with_no_pair_and_tiny_components_get_the_prior_and_change_nothing():
    graph = nx.Graph(hubs(0, n=300, k=2, degree=20)[0].present.ends().tolist())
    alone = fit(graph, 2)
    graph.add_nodes_from(range(300, 400))
    graph.add_edges_from((v + i, v + j) for v in range(400, 700, 3) for i, j in [(0, 1), (1, 2), (0, 2)])
    found = fit(graph, 2)
    assert (found.probabilities[: alone.graph.n] == alone.probabilities).all()
    assert found.probabilities[alone.graph.n :] == pytest.approx(np.tile(alone.model.shares, (400, 1)))


@pytest.mark.parametrize("k", [2, None])
def test_two_triangles(k):
    found = fit(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), k)
    assert found.labels.tolist() == [0, 0, 0, 1, 1, 1]
    assert pytest.approx(np.eye(2), abs=0.01) == found.model.P


def test_a_community_of_one_vertex():
    found = fit(nx.star_graph(20), 2)
    assert found.labels.tolist() == [1] + [0] * 20
    assert found.model.P[0] == pytest.approx([0, 1], abs=0.01)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(2, 9), st.integers(1, 30), st.sampled_from([None, 0, 0.5, 1]), st.integers(0, 4))
def test_any_small_graph_gets_probabilities_and_a_summary(n, count, share, k):
    rng = np.random.default_rng([n, count, k])
    u = rng.integers(0, n, count)
    v, present = (u + rng.integers(1, n, count)) % n, None if share is None else rng.random(count) < share
    graph = Graph.from_pairs(n, u, v, present, repeats=share is not None)
    found = fit(graph, min(k, np.union1d(u, v).size) or None)
    assert found.probabilities.shape == (n, found.k)
    assert found.probabilities.sum(axis=1) == pytest.approx(1)
    assert found.k == (min(k, np.union1d(u, v).size) or found.k)
    assert ((found.model.P >= 0) & (found.model.P <= 1)).all()
    json.dumps(found.summary(), allow_nan=False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 0}, "from 1 to 100"),
        ({"k": 101}, "from 1 to 100"),
        ({"k": 2.5}, "whole number"),
        ({"seed": "x"}, "whole number"),
        ({"k": 6}, "only 5 vertices"),
        ({"colums": "a,b"}, "no option colums"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        planted.fit(nx.path_graph(5), quiet=True, **arguments)


def test_a_graph_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BELIEFS", 100)
    with pytest.raises(InputError, match="at most 2 communities"):
        fit(nx.cycle_graph(20), 3)
    monkeypatch.setattr(limits, "MAX_PAIRS", 10)
    with pytest.raises(InputError, match="20 pairs are past the limit of 10"):
        fit(nx.cycle_graph(20))


@pytest.mark.parametrize(
    "graph",
    [nx.barbell_graph(9, 0), crowd(0, n=150, k=3, repeats=2)[0]],
    ids=["plain", "censored"],
)
def test_the_study_of_the_fitted_model_runs(tmp_path, graph):
    found = fit(graph, 2 if isinstance(graph, nx.Graph) else 3)
    (tmp_path / "study.yaml").write_text(found.model.study().replace("trials: 100", "trials: 3"))
    summary = planted.run(tmp_path / "study.yaml").summary
    assert summary.trials.tolist() == [3, 3, 3]
    assert summary.signal.to_numpy() == pytest.approx(found.model.signal, rel=0.03)


class Cells(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), set()
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.add(data)


def test_the_command_writes_its_files_and_keeps_names_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd, cliques = ["=1+1", "<b>", "-7", "'@x"], nx.barbell_graph(12, 0)
    rows = [*cliques.edges, *((name, v) for name in odd for v in (0, 20))]
    (tmp_path / "club.txt").write_text("".join(f"{u}|{v}\n" for u, v in [("from", "to"), *rows]))
    result = command("club.txt", "--k", 2, "--separator", "|", "--header", "yes")
    assert result.exit_code == 0, result.output
    assert "28 vertices" in result.output
    out = tmp_path / "club-fit"
    header, *table = csv.reader((out / "communities.csv").read_text().splitlines())
    assert header == ["vertex", "community", "probability"]
    assert {row[0] for row in table} == {"'=1+1", "<b>", "-7", "''@x", *map(str, range(24))}
    page = Cells((out / "report.html").read_text())
    assert {"=1+1", "<b>"} <= page.texts
    assert not {"b", "script"} & page.tags
    assert json.loads((out / "fit.json").read_text())["k"] == 2

    assert command("club.txt", "--k", 1, "--separator", "|", "--header", "yes").exit_code == 0
    assert {path.name for path in out.iterdir()} == {"communities.csv", "fit.json", "report.html"}


@pytest.mark.parametrize("name", ["communities.csv", "fit.json", "report.html", "study.yaml"])
@pytest.mark.parametrize("earlier_fit", [False, True])
def test_a_file_that_is_not_as_we_wrote_it_is_never_replaced(tmp_path, name, earlier_fit):
    if earlier_fit:
        fitted.write_fit(tmp_path, {}, pd.DataFrame({"vertex": ["a"]}), "page", "study")
        fitted.check_folder(tmp_path)
    (tmp_path / name).write_text("mine")
    result = command(tmp_path / "not even read.csv", "--out", tmp_path)
    assert result.exit_code == 1
    assert f"{name} was edited, or is not from planted fit" in result.output
    assert (tmp_path / name).read_text() == "mine"
