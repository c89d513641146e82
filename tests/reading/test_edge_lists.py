"""Edge lists, as people and programs write them."""

import csv
import gzip
import io
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from named_pairs import answers, edges

from planted.errors import InputError
from planted.graphs.reading import edgelist, files, read, read_graph, rows

PATH = {("a", "b"), ("b", "c")}


@pytest.fixture
def load(tmp_path):
    def load(text, name="graph.csv", **options):
        data = text if isinstance(text, bytes) else text.encode()
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return read(tmp_path / name, **options)

    return load


@pytest.mark.parametrize("name", ["graph.txt", "graph.gz"])
@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c",
        "\ufeffSource,Target\r\na,b\r\nb,c\r\n",
        "a,b\rb,c\r",
        '"a","b"\n"b", "c"\n',
        "a;b\nb;c\n;\n",
        "a\tb\nb\tc\n",
        "a|b\nb|c\n",
        "  a   b \n\nb\tc\t\n",
        " a , b \nb,c\n",
        "# FromNodeId\tToNodeId\na\tb\n% so far, so good\nb\tc\n",
        "My graph\n\nfrom,to\na,b\nb,c\n",
        "My graph,\n,\nfrom,to\na,b\nb,c\n",
        "source,target\na,b\nsource,target\nb,c\n",
        "source,target,\na,b,\nb,c,\n",
        ",source,target\n0,a,b\n1,b,c\n",
        "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1\nb,c,Undirected,1,,1\n",
        "item_1,item_2\na,b\nb,c\n",
        "cat,dog,strength\na,b,1\nb,c,1\n",
        "a b\nb c 2.5\n",
        "a b {}\nb c {'weight': 2, 'colour': 'red'}\n",
    ],
)
def test_the_same_graph_however_it_is_written(load, text, name):
    graph, _ = load(text, name)
    assert (list(graph.names), edges(graph), graph.absent) == (["a", "b", "c"], PATH, None)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1 2\n2 10\n", ["1", "2", "10"]),
        (
            "u v\n5 98765432109876543210\n5 98765432109876543211",
            ["5", *(f"9876543210987654321{i}" for i in "01")],
        ),
        ("007,7\nNA,None\n", ["007", "7", "NA", "None"]),
        ("NA,None\n007,7\n", ["007", "7", "NA", "None"]),
        ('C#,"Doe, J."\nC#,50%\n=1+1,<b>\n', ["50%", "<b>", "=1+1", "C#", "Doe, J."]),
        ("Doe, J.;Zoë Li\nZoë Li;O'Neil\n", ["Doe, J.", "O'Neil", "Zoë Li"]),
        ("% bip unweighted\n% 2 2 1\n1 1\n2 1\n", ["left 1", "left 2", "right 1"]),
        ("% asym posweighted\n1 2\t1\t999 \n2 3\t4\t1000 \n", ["1", "2", "3"]),
    ],
)
def test_names_are_as_typed(load, text, names):
    assert list(load(text)[0].names) == names


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("al,Bo\nal,bo.\n", "1 set of names that look alike, such as 'Bo' and 'bo.'"),
        ("1 2\n1.0 2\n", "such as '1' and '1.0'"),
        ("1e+00 2e+00\n", "took numbers such as 1e+00 as names"),
        ("from,to,sign\na,b,\n", "found the values all blank"),
        ("#DIV/0!,2\n1,2\n", "skipped 1 line as comments"),
        ("same,item2,item1,worker\nyes,a,b,7\n", "took line 1 as a header"),
    ],
)
def test_what_may_be_a_slip_is_pointed_out(load, text, note):
    assert note in load(text)[1]


def test_what_is_dropped_is_counted_in_one_line(tmp_path, capsys):
    (path := tmp_path / "g.csv").write_text("a,b\nb,a\nb,c\nb,c\nd,d\n")
    graph = read_graph(path)
    assert (edges(graph), graph.n) == (PATH, 4)
    assert capsys.readouterr() == (
        "",
        f"Read {path}: a plain graph of 4 vertices and 2 edges; 1 vertex has no pair; dropped 1 loop; "
        "dropped 2 repeated or reversed edges.\n",
    )


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("1", "-1"),
        ("+1", "−1"),
        ("1", "0"),
        ("TRUE", "false"),
        ("same", "different"),
        ("10", "-3"),
        ("0,5", "-0,5"),
    ],
)
def test_every_answer_is_kept(load, yes, no):
    graph, line = load(f"a;b;{yes}\nb;a;{yes}\na;b;{no}\nb;c;{no}\na;c;\n")
    assert answers(graph) == {("a", "b", True): 2, ("a", "b", False): 1, ("b", "c", False): 1}
    assert "kept all 4 answers about 2 pairs" in line and "dropped 1 blank value" in line


def test_a_rating_of_zero_is_no_answer(load):
    graph, line = load("1,2,10,1289241911\n2,3,0,1289241912\n1,3,-10,1289241913\n")
    assert answers(graph) == {("1", "2", True): 1, ("1", "3", False): 1}
    assert "dropped 1 neutral value" in line and "ignored column 4" in line


def test_a_signed_graph_listed_both_ways_has_each_answer_once(load):
    text = "a,b,1\nb,a,1\nb,c,-1\nc,b,-1\n"
    assert set(answers(load(text)[0]).values()) == {1}
    assert set(answers(load(text, mirrored=False)[0]).values()) == {2}


def test_weights_on_nearly_every_pair_need_a_threshold(load):
    text = "".join(f"{u},{v},{u + v}\n" for u in range(5) for v in range(u))
    with pytest.raises(InputError, match=r"not a sparse graph.*set threshold \(the median is 4\)"):
        load(text)
    graph, _ = load(text, threshold=5)
    assert (edges(graph), graph.absent) == ({("2", "4"), ("3", "4")}, None)


@pytest.mark.parametrize(
    ("text", "message", "options", "expected"),
    [
        ("cat,dog\na,b\nb,c\n", "line 1 could be a header.*header=yes", {"header": True}, PATH),
        ("a,b,2\nb,c,5\na,c,0\n", "kind=plain", {"kind": "plain"}, PATH),
        ("a,b,2\nb,c,5\na,c,0\n", "threshold", {"threshold": 1}, PATH),
        ("a,b,friend\nb,c,foe\n", "line 1 has the value 'friend'.*columns", {"columns": "1,2"}, PATH),
        ("from,to,sign,weight\na,b,1,2\nb,c,1,3\n", "sign or weight", {"columns": "from,to,sign"}, PATH),
        ("a,#b\n#b,c\n", "vertex '#b'.*comments=''", {"comments": ""}, {("#b", "a"), ("#b", "c")}),
        ("a,b\nb,é\n".encode("cp1252"), "set encoding", {"encoding": "cp1252"}, {("a", "b"), ("b", "é")}),
        ("a:b\nb:c\n", "set separator", {"separator": ":"}, PATH),
        (
            ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n",
            "format=matrix",
            {"format": "matrix"},
            PATH,
        ),
        (
            "0 1 0 0\n1 0 0 0\n0 0 0 1\n0 0 1 0\n",
            "format=matrix",
            {"format": "matrix"},
            {(1, 2), (3, 4)},
        ),
    ],
)
def test_what_is_ambiguous_is_refused_until_an_option_settles_it(load, text, message, options, expected):
    with pytest.raises(InputError, match=message):
        load(text)
    assert edges(load(text, **options)[0]) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("source,target\n", "no pairs"),
        ("# note\nfrom,to\na,b\n\nb\nb,c\n", "line 5 lacks a vertex"),
        ("from,to\na,b\nb,Doe, J.\n", "line 3 has more than 2 fields"),
        ("from,to\na,b\nb,c,d,e,f\n", "line 3 has"),
        ("from,to\nb,c,d,e,f\na,b\n", "line 2 has"),
        ('a,b\nb,"c\nc,d\n', "line 2 has a quotation mark"),
        ('a,b\nb,"c', "line 2 has a quotation mark"),
        ('a,b\nb,"c\nc,d"\n', "line 2 has a quotation mark"),
        ('a,b,1\nb,c,"1,000"\n', "line 2 has the value '1,000'"),
        ("% sym dynamic\n1 2 +1 5\n1 2 -1 6\n", "added and removed"),
    ],
)
def test_a_damaged_list_is_refused_with_its_line(load, text, message):
    with pytest.raises(InputError, match=f"cannot read .*graph.csv: .*{message}"):
        load(text)


@pytest.mark.parametrize("name", ["graph.csv", "graph.csv.gz"])
def test_a_file_past_the_limit_is_refused_before_it_is_parsed(load, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    monkeypatch.delattr(edgelist, "parse")
    with pytest.raises(InputError, match="4,000 bytes of text are past the limit of 1,000"):
        load("a,b\n" * 1000, name)


def test_rows_keep_their_lines_from_one_chunk_to_the_next(load, monkeypatch):
    monkeypatch.setattr(rows, "BLOCK", 9)
    lines = [f"{i},{i + 1}\n" for i in range(10)]
    assert len(edges(load("".join([*lines[:3], "\n" * 4, *lines[3:]]))[0])) == 10
    for place in range(2, 9):
        with pytest.raises(InputError, match=f"line {place + 1} has"):
            load("".join([*lines[:place], "1,2,,4\n", *lines[place:]]))


NAMES = st.text("ab07 ,;\"'#=é.-", min_size=1, max_size=4).map(str.strip).filter(lambda x: x[:1] not in "#")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=2, max_size=6, unique=True), st.data())
def test_any_answers_come_back_whatever_the_dialect_and_the_order(tmp_path_factory, names, data):
    row = st.tuples(st.sampled_from(names), st.sampled_from(names), st.booleans())
    rows = [(*names[:2], False), *data.draw(st.lists(row, max_size=12))]
    path, graphs = tmp_path_factory.mktemp("lists") / "graph.txt", []
    for _ in range(2):
        words = data.draw(st.sampled_from([("0", "1"), ("-1", "1"), ("no", "Yes"), ("-7", "2.5")]))
        writer = csv.writer(
            text := io.StringIO(),
            delimiter=data.draw(st.sampled_from(",;\t")),
            lineterminator="\f",
            quoting=data.draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        )
        writer.writerow(["Source", "Target", "Sign"])
        writer.writerows((u, v, words[yes]) for u, v, yes in data.draw(st.permutations(rows)))
        end = data.draw(st.sampled_from(["\n", "\r\n", "\n% a, comment\n"]))
        path.write_bytes(text.getvalue().replace("\f", end).encode())
        graphs.append(read(path, mirrored=False)[0])
    expected = Counter((*sorted((u, v)), yes) for u, v, yes in rows if u != v)
    assert answers(graphs[0]) == answers(graphs[1]) == expected
    assert list(graphs[0].names) == list(graphs[1].names)
    assert set(graphs[0].names) == {name for row in rows for name in row[:2]}
