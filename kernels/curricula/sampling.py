"""Drawing trees from a grammar."""

from bisect import bisect
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from lateen.data.arrays import Floats, offsets_of
from lateen.data.curricula import Trees
from lateen.kernels.curricula.rules import GO, RuleNumbers


def sample_trees(rules: RuleNumbers, grammar: Floats, count: int, seed: int, max_length: float = np.inf) -> Trees:
    """Independent trees. One of more than `max_length` words is drawn again.

    The grammar's trees must be finite, as those of a treebank's relative frequencies are.
    """
    short = (tree for tree in _trees(rules, grammar, Random(seed)) if len(tree) <= max_length)
    trees = list(islice(short, count))
    tags, heads = np.array([word for tree in trees for word in tree], np.int32).T.copy()
    return Trees(rules.names, tags, heads, offsets_of([len(tree) for tree in trees]))


def _trees(rules: RuleNumbers, grammar: Floats, random: Random) -> Iterator[list[tuple[int, int]]]:
    """Trees without end, each as the tag and the head of its words."""
    roots, children = (grammar[table].cumsum(-1).tolist() for table in (rules.root, rules.child))
    going_on = grammar[rules.stop[..., GO]].tolist()

    def draw(cumulative: list[float]) -> int:
        return bisect(cumulative, random.random() * cumulative[-1])

    while True:
        # Words are numbered as they are drawn; `line` has them in the sentence's order.
        tags, parents, line = [draw(roots)], [-1], [0]
        for head, tag in enumerate(tags):
            for side in 0, 1:
                has_child = False
                while random.random() < going_on[tag][side][has_child]:
                    # Children are exchangeable, so each new one may as well stand next to its head.
                    line.insert(line.index(head) + side, len(tags))
                    tags.append(draw(children[tag][side]))
                    parents.append(head)
                    has_child = True
        places = {word: place for place, word in enumerate([-1, *line])}
        yield [(tags[word], places[parents[word]]) for word in line]
