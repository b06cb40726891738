"""A donor with the word order of another kind of language, after Wang and Eisner's (2016) galactic treebanks."""

import numpy as np

from lateen.data.arrays import Floats, Ints, owners
from lateen.data.draft.donors import Donor
from lateen.kernels.jit import kernel

# Labels that move together; the rough chance that they precede their head in a language whose objects precede the
# verb, and in one whose objects follow it; and how far out among the head's children they land.
_GROUPS = [
    (("obj", "iobj"), 1.0, 0.0, 0.5),
    (("obl",), 0.8, 0.03, 1.7),
    (("xcomp",), 0.7, 0.02, 0.7),
    (("ccomp",), 0.5, 0.02, 4.5),
    (("nsubj", "csubj"), 0.97, 0.75, 2.5),
    (("aux", "cop"), 0.2, 0.92, 0.3),
    (("case",), 0.08, 0.85, 50),
    (("mark",), 0.4, 0.97, 50),
    (("nmod",), 0.88, 0.25, 1.5),
    (("amod",), 0.55, 0.35, 0.4),
    (("nummod",), 0.6, 0.65, 0.8),
    (("det",), 0.7, 0.6, 2.5),
    (("acl",), 0.5, 0.03, 4.5),
]
_OUTERMOST = 100


def reordered(donor: Donor, rng: np.random.Generator) -> Donor:
    """Draw a side for each group of labels, and mirror the groups that mostly stand on the other."""
    parents = donor.parents
    distances = np.arange(len(parents)) - parents
    keys = np.sign(distances) * _ranks(parents, distances)
    outer = donor.has_label("punct", "cc", "conj", "parataxis", "appos", "discourse", "vocative")
    keys += np.sign(keys) * _OUTERMOST * _is_beyond(outer, parents, keys)
    object_first = rng.random() < 0.45
    for labels, if_object_first, otherwise, reach in _GROUPS:
        group = donor.has_label(*labels) & (parents >= 0)
        precedes = rng.random() < (if_object_first if object_first else otherwise)
        if group.any() and precedes != ((keys[group] < 0).mean() > 0.5):
            keys[group] = -np.sign(keys[group]) * (reach + np.abs(keys[group]) / 10)
    return donor.arranged(np.lexsort([_places(parents, keys), owners(donor.offsets)]))


def _ranks(parents: Ints, distances: Ints) -> Floats:
    """Each token's place among its head's children on its side, from 1 for the nearest."""
    sides = 2 * parents + (distances > 0)
    order = np.lexsort([np.abs(distances), sides])
    ranks = np.empty(len(order))
    ranks[order] = 1 + np.arange(len(order)) - np.searchsorted(sides[order], sides[order])
    return ranks


def _is_beyond(chosen: np.ndarray, parents: Ints, keys: Floats) -> np.ndarray:
    """Which chosen tokens stand outside all their other siblings on that side."""
    sides, furthest = 2 * parents + (keys > 0), np.zeros(2 * len(parents) + 2)
    np.maximum.at(furthest, sides[~chosen], np.abs(keys[~chosen]))
    return chosen & (np.abs(keys) > furthest[sides])


def _places(parents: Ints, keys: Floats) -> Ints:
    """Each token's place when every head's children are laid out by their keys, the negative ones before it."""
    order = np.lexsort([keys, parents])
    return _walk(order, np.searchsorted(parents[order], np.arange(-1, len(parents) + 1)), keys)


@kernel
def _walk(children: Ints, starts: Ints, keys: Floats) -> Ints:
    """Token t's children are `children[starts[t + 1] : starts[t + 2]]`. On the stack, ~t means that t comes next."""
    places, placed = np.empty(len(keys), np.int64), 0
    stack = list(children[: starts[1]])
    while stack:
        token = stack.pop()
        if token < 0:
            places[~token], placed = placed, placed + 1
            continue
        own = children[starts[token + 1] : starts[token + 2]][::-1]
        stack.extend([child for child in own if keys[child] > 0])
        stack.append(~token)
        stack.extend([child for child in own if keys[child] <= 0])
    return places
