"""Permute, through the real `luigi` command and from Python."""

import csv
from itertools import permutations

import luigi as luigi_library
import numpy as np
import pytest

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.permutation import Costs, read_problem
from lateen.workflows import Permute
from lateen.workflows.permutation import permute
from lateen.workflows.stages import Store
from support import assert_refused, computed, luigi, real_data, scores_in

MATRIX = np.random.default_rng(0).integers(0, 100, (18, 18))
NAME = "<b>sectors.txt"


def order_in(folder):
    return [int(line) for line in (folder / "order.txt").read_text().splitlines()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("permute")
    np.savetxt(folder / NAME, MATRIX, "%d")
    luigi("Permute", "--problem", NAME, "--out", "run", "--workers", 2, cwd=folder)
    return folder


def test_the_order_has_the_value_that_is_reported(folder):
    order, scores = order_in(folder / "run"), scores_in(folder / "run")
    assert sorted(order) == list(range(18))
    assert scores["value"] == np.triu(MATRIX[np.ix_(order, order)], 1).sum()
    searches = {row["search"]: row for row in scores["neighbourhoods"]}
    assert len(searches) == 11
    assert searches["SWAP move"]["mean"] < searches["INSERT move"]["mean"] < scores["value"]
    assert searches["BLOCK trees"]["steps"] < searches["BLOCK dynasearch"]["steps"] < searches["BLOCK move"]["steps"]
    assert scores["restarts"]["cpu_seconds"] == pytest.approx(scores["cpu_seconds"], rel=0.5)


def test_python_repeats_the_order_that_two_workers_found(folder, tmp_path):
    assert permute(MATRIX, store=Store(tmp_path)).tolist() == order_in(folder / "run")


def test_the_report_in_a_browser(folder, page):
    page.goto((folder / "run" / "report.html").as_uri())
    assert page.inner_text("h1") == f"Lateen: Permute on {NAME}"
    assert {"The network against random restarts", "Neighbourhoods"} <= set(page.locator("h2").all_inner_texts())
    assert page.locator("svg.plot path.line").count() > 1


def test_a_bad_matrix_is_refused_before_any_stage(tmp_path):
    (tmp_path / "bad.txt").write_text("1 2\nNaN 4\n")
    assert_refused(luigi("Permute", "--problem", "bad.txt", cwd=tmp_path, check=False), "bad.txt:2", "NaN")
    assert not (tmp_path / ".lateen").exists()


@pytest.mark.parametrize("search", ["network", "move", "dynasearch", "trees", "anneal", "beam"])
def test_every_search_solves_small_summed_costs(search, tmp_path):
    costs = Costs.of_pairs(MATRIX[:5, :5]) + Costs.of_tour(MATRIX[5:10, :5])
    records.save(costs, tmp_path / "costs.npz")
    effort = {"rounds": 5} if search in ("network", "anneal") else {}
    job = Permute(problem=tmp_path / "costs.npz", search=search, store=tmp_path / "store", no_comparison=True, **effort)
    order = computed(job).results().files["order.txt"]
    assert costs(np.array(order.split(), int)) == min(map(costs, permutations(range(5))))


def test_a_tour_starts_at_its_first_city(tmp_path):
    angles = np.array([0, 3, 1, 4, 2, 5]) * np.pi / 3
    cities = "".join(f"{n} {100 * np.cos(angle):.3f} {100 * np.sin(angle):.3f}\n" for n, angle in enumerate(angles, 1))
    (tmp_path / "six.tsp").write_text(f"DIMENSION: 6\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}")
    job = Permute(problem=tmp_path / "six.tsp", out=tmp_path / "run", store=tmp_path / "store", starts=1)
    assert luigi_library.build([job], local_scheduler=True)
    assert order_in(tmp_path / "run") in ([0, 2, 4, 1, 3, 5], [0, 5, 3, 1, 4, 2])
    assert (scores_in(tmp_path / "run")["goal"], scores_in(tmp_path / "run")["value"]) == ("minimise", 600)


@pytest.mark.parametrize("comparison", [False, True])
def test_a_tour_is_compared_only_on_request(comparison, tmp_path):
    np.save(tmp_path / "m.npy", MATRIX)
    files = {"problem": tmp_path / "m.npy", "out": tmp_path / "run", "store": tmp_path / "store"}
    assert luigi_library.build([Permute(objective="tour", comparison=comparison, **files)], local_scheduler=True)
    scores = scores_in(tmp_path / "run")
    assert ("restarts" in scores, "neighbourhoods" in scores, scores["found_by"]) == (comparison, comparison, "network")


def test_only_the_network_takes_a_tour_of_over_a_thousand_cities(tmp_path):
    np.save(tmp_path / "m.npy", np.ones((1001, 1001), np.int8))
    assert Permute(problem=tmp_path / "m.npy", objective="tour").plan().goals
    for search in "move", "beam":
        with pytest.raises(InputError, match="only the network"):
            Permute(problem=tmp_path / "m.npy", objective="tour", search=search).plan()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objective": "tour", "search": "trees"}, "lower --span"),
        ({"search": "beam", "beam": 10**6}, "must be from 1 to"),
        ({"span": 3}, "--span has no use with --search network"),
        ({"beam": 3}, "--beam has no use"),
        ({"comparison": True, "no_comparison": True}, "--comparison has no use"),
        ({"search": "move", "rounds": 3}, "--rounds has no use"),
        ({"search": "beam", "starts": 3}, "--starts has no use"),
    ],
)
def test_a_search_out_of_reach_is_refused(options, message, tmp_path):
    np.save(tmp_path / "large.npy", np.tri(200))
    with pytest.raises(InputError, match=message):
        Permute(problem=tmp_path / "large.npy", **options).plan()


@pytest.mark.parametrize(
    ("name", "rounds", "gap"),
    [
        ("lolib/IO/N-t65w11xx.gz", None, 0),
        ("lolib/SGB/N-sgb75.15.gz", 2000, 0),
        ("lolib/xLOLIB/N-be75eec_150.gz", 2000, 0.003),
        ("tsplib/ft70.atsp.gz", None, 0),
        ("tsplib/gr17.tsp.gz", None, 0),
        ("tsplib/att48.tsp.gz", 2000, 0),
    ],
)
def test_benchmarks(name, rounds, gap, tmp_path):
    library, _, file = name.partition("/")
    rows = csv.DictReader(real_data(f"{library}/best-known.tsv").read_text().splitlines(), delimiter="\t")
    known = next(int(row.get("value") or row["optimum"]) for row in rows if row["file"] == file)
    costs, _ = read_problem(real_data(name))
    assert abs(costs(permute(costs, rounds, store=Store(tmp_path)))) == pytest.approx(known, rel=gap)


def test_a_path_is_solved_as_well_as_a_tour(tmp_path):
    places = np.random.default_rng(0).permutation(40)
    costs = Costs.of_path(np.abs(places[:, None] - places))
    assert costs(permute(costs, rounds=200, starts=2, store=Store(tmp_path))) == 39


def test_the_result_is_never_worse_than_the_comparison(tmp_path):
    np.savetxt(tmp_path / "m", MATRIX, "%d")
    results = computed(Permute(problem=tmp_path / "m", search="move", span=2, store=tmp_path / "store")).results()
    order, scores = list(map(int, results.files["order.txt"].split())), results.scores
    best = max(row["best"] for row in scores["neighbourhoods"])
    assert scores["search_value"] < scores["value"] == best == np.triu(MATRIX[np.ix_(order, order)], 1).sum()
    assert scores["found_by"] in results.summary


def test_a_symmetric_matrix_is_refused_from_python():
    with pytest.raises(InputError, match="all orders tie"):
        permute(MATRIX + MATRIX.T)
