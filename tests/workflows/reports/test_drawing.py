import random
from itertools import combinations

import pytest

from lateen.workflows.grammar import networks
from lateen.workflows.grammar.text import Text
from lateen.workflows.reports.diagram import parts_of
from lateen.workflows.reports.layout import lay_out
from lateen.workflows.reports.nodes import Measures, Node
from lateen.workflows.reports.trees import Tree
from lateen.workflows.stages import walk
from support import corpus_of


@pytest.mark.parametrize("seed", range(20))
def test_edges_run_rightward_and_nothing_overlaps_a_box(seed):
    rng = random.Random(seed)
    inputs = {str(box): [str(n) for n in rng.sample(range(box), rng.randint(0, min(box, 3)))] for box in range(15)}
    places, routes = lay_out(inputs)
    assert routes.keys() == {(below, box) for box in inputs for below in inputs[box]}
    for (below, box), route in routes.items():
        assert (route[0], route[-1]) == (places[below], places[box])
        assert [place.column for place in route] == list(range(route[0].column, route[-1].column + 1))
        for passing in route[1:-1]:
            assert all(abs(p.height - passing.height) > 0.5 for p in places.values() if p.column == passing.column)
    for one, other in combinations(places.values(), 2):
        assert one.column != other.column or abs(one.height - other.height) > 0.999


def test_a_large_network_has_a_part_for_each_level():
    goal = networks.combined_system(Text.of(corpus_of()))
    nodes = [Node(stage, {}, Measures()) for stage in walk([goal]) if stage.is_task]
    parts = parts_of(nodes)
    assert sorted(node.stage.key for part in parts for node in part.nodes) == sorted(n.stage.key for n in nodes)
    assert {f"{name} / level {level}" for name in ("IFJ", "GT") for level in range(2, 16)} <= {p.name for p in parts}
    assert max(len(part.nodes) for part in parts) <= 30 < 300 < len(nodes)


def head_in(lines, token):
    """Follow a token's arrow back, as the eye does: left to its last corner, and then up or down to the head."""
    arcs = lines[token][: lines[token].index(">")]
    column = len(arcs.rstrip("─┬┴┼")) - 1
    if column < 0:
        return 0
    step = {"╭": 1, "╰": -1}[arcs[column]]
    row = token + step
    while lines[row][column] == "│":
        row += step
    assert lines[row][column] in "┬┴┼"
    return row + 1


def projective(rng, left, right, head, heads):
    while left < right:
        end = rng.randint(left + 1, right) if head else right
        word = rng.randrange(left, end)
        heads[word] = head
        projective(rng, left, word, word + 1, heads)
        projective(rng, word + 1, end, word + 1, heads)
        left = end
    return heads


def test_a_tree_can_be_read_back_from_its_text():
    rng = random.Random(0)
    for length in [*range(1, 16)] * 20:
        heads = projective(rng, 0, length, 0, [0] * length)
        lines = str(Tree(["word"] * length, ["_"] * length, heads)).splitlines()
        assert [head_in(lines, token) for token in range(length)] == heads


def test_wide_letters_and_control_characters_keep_the_columns():
    tree = Tree(["日本", "a\x1b[2J"], ["A", "B"], [2, 0], gold=[0, 1])
    assert str(tree).splitlines() == ["  ╭─>  1  日本      A  gold head 0", "──┴─>  2  a\\x1b[2J  B  gold head 1"]
