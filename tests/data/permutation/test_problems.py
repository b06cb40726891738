"""Problem files, and the checks on costs."""

import csv
import gzip
import re

import numpy as np
import pytest

from lateen.data import records
from lateen.data.alignment import Links, Side
from lateen.data.errors import InputError
from lateen.data.permutation import Costs, read_problem
from lateen.data.permutation.reorderer import Examples
from support import real_data

MATRIX = [[0, 2, 3], [4, 0, 6], [7, 8, 0]]
HEADER = "NAME : three\nTYPE: TSP\nDIMENSION : 3\n"
EXPLICIT = HEADER + "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}\nEOF\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="problem", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_problem(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "9 2 3\n4 9 6\n7 8 9",
        "3\n9 2 3\n4 9 6\n7 8 9\n",
        "3\n9 2 3 4\n9 6 7 8\n9\n",
        "\ufeff 3 \r\n\r\n9\t2\t3.0 \r\n4 9 6e0\r\n7 8 9\r\n\r\n",
        "Trade among 3 sectors\n3\n9 2 3\n4 9 6\n7 8 9\n",
        "Source: Eurostat, 1975\n\n9 2 3\n4 9 6\n7 8 9\n",
        "Trade 1975\n3\n9 2 3\n4 9 6\n7 8 9\n",
        "Trade 1975\n9 2 3\n4 9 6\n7 8 9\n",
        "\t2\t3\n4\t\t6\n7\t8\t\n",
        "3\n\t2\t3\n4\t\t6\n7\t8\n",
        "\t9\t2 3\n\t4\t\t9\t6\n\t7\t8\t9\n",
        "inf,2,3,\n4,inf,6,\n7,8,inf,\n,,,\n",
        "- 2 3\n4 - 6\n7 8 -\n",
        "sep=;\nFlows;;\n;2,0;3\n4;;6\n7;8;\n",
        'from,New York,B,C\nNew York,0,2,"3"\nB,4,0,6\nC,7,8,0\n',
        ",X,Y,Z\nX,,2,3\nY,4,,6\nZ,7,8,\n",
        "A,B,C\n0,2,3\n4,0,6\n7,8,0\n",
        ",0,1,2\n0,0,2,3\n1,4,0,6\n2,7,8,0\n",
        "id,10,20,30\n10,,2,3\n20,4,,6\n30,7,8,\n",
        gzip.compress(b"9 2 3\n4 9 6\n7 8 9\n", mtime=0),
    ],
)
def test_lolib_is_maximised_without_its_diagonal(read, content):
    costs, objective = read(content)
    assert (objective, (-costs.pairs).tolist(), costs([2, 1, 0])) == ("gains", MATRIX, -19)


@pytest.mark.parametrize(("names", "first"), [('"","V1","V2","V3"', 1), (",a,b,c", 0)])
def test_a_matrix_may_have_named_columns_and_numbered_rows(tmp_path, names, first):
    rows = (",".join(map(str, [number, *row])) for number, row in enumerate(MATRIX, first))
    (tmp_path / "m.csv").write_text("\n".join([names, *rows]))
    assert read_problem(tmp_path / "m.csv")[0]([0, 1, 2]) == -11


def test_the_objective_says_what_a_matrix_means(tmp_path):
    np.save(tmp_path / "m.npy", MATRIX)
    found = {name: read_problem(tmp_path / "m.npy", name)[0]([0, 1, 2]) for name in ("auto", "costs", "tour")}
    assert found == {"auto": -11, "costs": 11, "tour": 15}


def test_summed_costs_can_be_saved(tmp_path):
    records.save(Costs.of_pairs(MATRIX) + Costs.of_path(MATRIX) + Costs.of_tour(MATRIX), tmp_path / "costs.npz")
    assert read_problem(tmp_path / "costs.npz")[0]([0, 1, 2]) == 11 + 8 + 15


@pytest.mark.parametrize(
    ("layout", "numbers"),
    [
        ("FULL_MATRIX", "0 1 2 3 1 0 4 5\n2 4 0 6 3 5 6 0"),
        *((layout, "1 2 3 4 5 6") for layout in ("UPPER_ROW", "LOWER_COL")),
        *((layout, "1 2 4 3 5 6") for layout in ("LOWER_ROW", "UPPER_COL")),
        *((layout, "0 1 2 3 0 4 5 0 6 0") for layout in ("UPPER_DIAG_ROW", "LOWER_DIAG_COL")),
        *((layout, "0 1 0 2 4 0 3 5 6 0") for layout in ("LOWER_DIAG_ROW", "UPPER_DIAG_COL")),
    ],
)
def test_tsplib_layouts(read, layout, numbers):
    costs, objective = read(EXPLICIT.replace(": 3", ": 4").format(layout, numbers))
    assert (objective, costs.steps.tolist()) == ("tour", [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])


@pytest.mark.parametrize(
    ("kind", "point", "distance"),
    [
        ("EUC_2D", "1.5 2", 3),
        ("EUC_2D", "1 1", 1),
        ("CEIL_2D", "1 1", 2),
        ("MAN_2D", "1.2 2.4", 4),
        ("MAX_2D", "1 -2", 2),
        ("ATT", "10 0", 4),
        ("GEO", "0 1.30", 167),
        ("GEO", "-1.30 0", 167),
        ("EUC_3D", "2 3 6", 7),
    ],
)
def test_tsplib_distances(read, kind, point, distance):
    origin = "0 " * len(point.split())
    costs, _ = read(f"{HEADER}EDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n2 {point}\n1 {origin}\n3 {origin}\n")
    assert costs.steps[0, 1] == costs.steps[1, 2] == distance


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1: the file is empty"),
        ("1 2 3\n4 5 6\n", ":2: the matrix is not square: 3 items need 9 numbers, and there are 6"),
        ("1 2\n3 4\n5 6\n", ":1: the matrix is not square: this row has 2 numbers, and there are 3 rows"),
        ("1 2 3\n4 5\n6 7 8 9\n", ":2: the matrix is not square: this row has 2"),
        ("2\n1 nan\n3 4\n", ":2: 'nan' is not a finite number"),
        ("1 2\n-inf 4\n", ":2: '-inf' is not a finite number"),
        ("0;1,200\n3;0\n", ":1: '1,200' is not a number such as 1200.5"),
        ("0;1,5\n3.000;0\n", ":1: '1,5' is not a number"),
        ("0,1,2\n3,0,\n4,5,0\n", ":2: the matrix is not square: this row has 2"),
        ("0,1,2\n3,0,#REF!\n4,5,0\n", ":2: '#REF!' is not a number"),
        (",1,2\n1,,5\n2,3,\n", ":1: the first row and column could be values or the items' numbers"),
        (";2001;2002\n2001;;5\n2002;3;\n", ":1: the first row and column could be values or the items' numbers"),
        (",B,A\nA,1,0\nB,0,2\n", ":1: the columns are not in the order of the rows"),
        ("no numbers\n", ":1: the file holds no matrix"),
        ("0 1 2\n1 0 3\n2 3 0\n", "symmetric, so all orders tie; if it holds distances, give --objective tour"),
        (HEADER + "EDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 .3 .1\n3 .9 .9", "scale the coordinates"),
        ("1001\nnever read\n", ":1: the size is '1001'; it must be from 1 to 1,000"),
        ("DIMENSION: 5001\nnever read\n", ":1: the size is '5001'; it must be from 1 to 5,000"),
        ("0 " * 1001, ":1: the size is '1001'"),
        ("DIMENSION: 85900\nnever read\n", ":1: the size is '85900'"),
        (EXPLICIT.format("UPPER_ROW", "1 2"), "has 2 numbers, and 3 cities need 3"),
        (EXPLICIT.format("SPIRAL", "1 2 3"), ":5: EDGE_WEIGHT_FORMAT is 'SPIRAL'"),
        (EXPLICIT.format("UPPER_ROW", "1 2 3\nFIXED_EDGES_SECTION"), ":8: 'FIXED_EDGES_SECTION' is not supported"),
        ("TYPE: CVRP\n", ":1: TYPE is 'CVRP', not one of TSP, ATSP"),
        (HEADER, "has no EDGE_WEIGHT_TYPE"),
        (HEADER + "EDGE_WEIGHT_TYPE: ATT\nNODE_COORD_SECTION\n1 0 0\n1 1 1\n3 2 2", "not numbered from 1 to 3"),
    ],
)
def test_bad_files_are_refused(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Costs.of_gains(np.ones((2, 3))), "not square: its shape is (2, 3)"),
        (lambda: Costs.of_pairs([[1, 2], [3]]), "rows of equal length"),
        (lambda: Costs.of_pairs([["1", "2"], ["3", "4"]]), "real numbers"),
        (lambda: Costs.of_tour([[0, 1], [np.nan, 0]]), "NaN at [1, 0]"),
        (lambda: Costs.of_pairs(np.ones((1001, 1001))), "from 1 to 1,000"),
        (lambda: Costs.of_triples(np.ones((101, 101, 101))), "from 1 to 100"),
        (lambda: Costs.of_automaton([0], np.ones((3, 2, 2)), [0]), "shapes"),
        (lambda: Costs.of_automaton([0], np.full((3, 1, 1), np.nan), [0]), "NaN"),
        (lambda: Costs.of_pairs(MATRIX) + Costs.of_pairs([[0]]), "cannot add"),
        (lambda: Costs.of_pairs(MATRIX)([0, 1, 1]), "each item"),
    ],
)
def test_bad_costs_are_refused(make, message):
    with pytest.raises(InputError, match=re.escape(message)):
        make()


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[{}, 1], [2, 3]], object))
    with pytest.raises(InputError, match="not an array of numbers"):
        read_problem(tmp_path / "objects.npy")


def test_words_follow_their_leftmost_link_or_else_the_word_before():
    words = np.zeros(6, np.int32)
    links = Links.of(2, np.ones(5, int), np.array([1, 1, 3, 4, 5]), np.array([5, 2, 0, 2, 3]))
    examples = Examples.of(Side(["a"], words, ["a"], words, np.array([0, 6])), links, np.array([1]))
    assert examples.order(0).tolist() == [0, 3, 1, 2, 4, 5]


def test_published_tours_have_their_published_lengths():
    table = csv.DictReader(real_data("tsplib/best-known.tsv").read_text().splitlines(), delimiter="\t")
    optima = {row["file"].partition(".")[0]: int(row["optimum"]) for row in table}
    for name in "att48", "bayg29", "bays29", "berlin52", "ulysses22":
        costs, _ = read_problem(real_data(f"tsplib/{name}.tsp.gz"))
        cities = gzip.decompress(real_data(f"tsplib/{name}.opt.tour.gz").read_bytes()).split(b"TOUR_SECTION")[1].split()
        assert costs([int(city) - 1 for city in cities[: costs.size]]) == optima[name]
