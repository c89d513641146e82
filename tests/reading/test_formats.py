"""Graph formats, and other libraries' objects."""

import gzip

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from named_pairs import answers, edges
from scipy import sparse

import planted
from planted.errors import InputError
from planted.graphs.reading import numbered_graph, read
from planted.results.replay import _save

SIGNS = [("al", "bo b", 1), ("bo b", "cy", -1), ("al", "cy", 1)]
ANSWERS = {(u, v, sign > 0): 1 for u, v, sign in SIGNS}


def signed():
    graph = nx.Graph()
    graph.add_node("zed")
    graph.add_weighted_edges_from(SIGNS)
    return graph


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "graph").write_text(text)
        return read(tmp_path / "graph", **options)

    return load


@pytest.mark.parametrize("name", ["graph.txt", "graph.gz"])
@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_pajek])
def test_what_networkx_writes(tmp_path, write, name):
    write(signed(), tmp_path / name)
    graph, _ = read(tmp_path / name)
    assert (list(graph.names), answers(graph)) == (["al", "bo b", "cy", "zed"], ANSWERS)


@pytest.mark.parametrize(("format", "key"), [("gml", "label"), ("graphml", "name"), ("pajek", "name")])
def test_what_igraph_writes(tmp_path, format, key):
    graph = igraph.Graph.TupleList(SIGNS, weights=True, vertex_name_attr=key)
    graph.write(str(tmp_path / "graph"), format)
    assert answers(read(tmp_path / "graph")[0]) == ANSWERS


@pytest.mark.parametrize(
    ("labels", "names"),
    [(('label "b"', 'label " a "'), ["a", "b"]), (("", ""), ["3", "10"]), (('label "a"',) * 2, ["3", "10"])],
)
def test_gml_with_repeated_edges_and_any_labels(load, labels, names):
    nodes = f"node [ id 10 {labels[0]} ] node [ id 3 {labels[1]} ]"
    graph, line = load(f'Creator "graph ["\ngraph\n[ {nodes} {"edge [ source 3 target 10 ] " * 2}]')
    assert (list(graph.names), graph.present.count) == (names, 1)
    assert "dropped 1 repeated" in line


@pytest.mark.parametrize(
    "text",
    [
        '*Vertices 4\n1 "x"\n2 "x" 0.1 0.2 0.5 ic Red\n*Arcs :1 "likes"\n1 2 c Red\n% c\n*Edges\n3 2 1 w 3\n',
        "*Network n\n*vertices 4\n*Edgeslist\n2 1 3\n",
        "*Vertices 4\n*Matrix\n0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n% c\n4 4 2\n2 1\n3 2\n",
        "%%MatrixMarket matrix coordinate real general\n4 4 3\n1 2 0.5\n3 2 2\n1 4 0\n",
    ],
)
def test_numbered_formats_count_from_one_and_keep_lone_vertices(load, text):
    graph, _ = load(text)
    assert (graph.n, graph.absent) == (4, None)
    assert {(int(u), int(v)) for u, v in edges(graph)} == {(1, 2), (2, 3)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("%%MatrixMarket matrix coordinate pattern symmetric\n4 4 3\n2 1\n3 2\n", "not valid Matrix Market"),
        ("%%MatrixMarket matrix coordinate pattern general\n4 5 1\n2 1\n", "4 by 5"),
        ("%%MatrixMarket matrix coordinate pattern general\n9 9 999999999\n2 1\n", "past the limit"),
        ("*Vertices 99999999999\n", "past the limit"),
        ("*Vertices 2\n*Edges\n1 2\n2 3\n", "line 4 has the vertex '3'"),
        ("graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "not valid GML"),
        ("<?xml version='1.0'?><graphml><graph>", "not valid GraphML"),
    ],
)
def test_a_damaged_file_is_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_missing_or_truncated_file_is_refused(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(b"1 2\n2 3\n" * 99)[:-9])
    for name, message in (("cut.gz", "ended before"), ("none.csv", "no such file"), (".", "not a regular")):
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


@pytest.mark.parametrize(
    "model", [planted.PDS(n=60, rho=0.5, a=4, b=1), planted.CPDS(n=60, rho=0.3, p=0.8, q=0.2, t=3)]
)
def test_a_replayed_trial_and_a_graph_s_matrices_come_back_whole(tmp_path, model):
    graph, truth = model.sample()
    _save(graph, truth, tmp_path / "trial.mtx", "a trial")
    for source in (tmp_path / "trial.mtx", graph.to_matrices()):
        assert answers(numbered_graph(source, 60)) == answers(graph)
        assert "dropped" not in read(source)[1]


def test_objects_keep_their_names_and_their_order():
    for source in (signed(), nx.to_pandas_adjacency(signed())):
        graph, _ = read(source)
        assert (list(graph.names), answers(graph)) == (["zed", "al", "bo b", "cy"], ANSWERS)
    crowd = pd.DataFrame(SIGNS, columns=["left", "right", "same"]).assign(same=lambda x: x.same > 0)
    crowd.insert(0, "worker", 7)
    for source in (igraph.Graph.TupleList(SIGNS, weights=True), SIGNS, crowd):
        assert answers(read(source)[0]) == ANSWERS


def test_nan_marks_the_unobserved_pairs_of_a_matrix():
    matrix = np.full((4, 4), np.nan)
    matrix[0, 1] = matrix[1, 0] = 1
    matrix[2, 1] = matrix[1, 2] = 0
    assert answers(read(matrix)[0]) == {(0, 1, True): 1, (1, 2, False): 1}


PAIRS = [(4, 1), (1, 0)]
MATRIX = sparse.coo_array(([1, 1], tuple(zip(*PAIRS, strict=True))), shape=(6, 6))


@pytest.mark.parametrize(
    "source",
    [
        PAIRS,
        np.array(PAIRS),
        np.array([(4, 1, 1.0), (1, 0, 1.0)]),
        pd.DataFrame(PAIRS, columns=["u", "v"]),
        nx.Graph(PAIRS),
        nx.Graph(PAIRS).edges,
        nx.relabel_nodes(nx.from_scipy_sparse_array(MATRIX), dict(enumerate("zyxwvu"))),
        igraph.Graph(6, PAIRS),
        igraph.Graph(PAIRS),
        MATRIX,
        (MATRIX + MATRIX.T).toarray(),
    ],
)
def test_a_model_s_vertex_i_has_label_i(source, capsys):
    graph = numbered_graph(source, 6)
    assert (graph.n, edges(graph), capsys.readouterr()) == (6, {(1, 4), (0, 1)}, ("", ""))


def test_a_model_may_draw_no_edge_but_no_stray_vertex():
    for empty in ([], np.empty((0, 2), int), nx.Graph(), np.zeros((5, 5))):
        assert numbered_graph(empty, 5).present.degrees.tolist() == [0] * 5
    for source in (
        [(1, 5)],
        [(-1, 2)],
        [("a", "b")],
        nx.path_graph(range(1, 6)),
        np.eye(4),
        nx.path_graph(6),
    ):
        with pytest.raises(InputError, match=r"from 0 to 4|but n is 5"):
            numbered_graph(source, 5)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (3, {}, "of type int"),
        ([1, 2, 3], {}, "a row for each pair"),
        (np.array([[0, 1, 1], [1, 2, 1], [0, 2, -1]]), {}, "format=matrix or format=edges"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "a"]}), {}, "row 1 lacks a vertex"),
        (PAIRS, {"threshold": 1}, "needs a value"),
        (PAIRS, {"kind": "signed"}, "choose from plain, censored"),
        (PAIRS, {"sep": ","}, "no option sep"),
    ],
)
def test_a_wrong_object_or_option_is_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        read(source, **options)
