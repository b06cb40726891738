"""The hasher against features that are spelled out as tuples."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.kernels.features.hashing import hashed, new_weights
from lateen.kernels.features.pairs import WORD_PAIR_TEMPLATES, PairFeatures, add_pairs, pair_scores

TEMPLATES = (*WORD_PAIR_TEMPLATES, "h.word b.tag", "h.tag p.hint", "p.hint m.word+2")
LENGTHS = [1, 13, 2, 6]
OFFSETS, PAIR_OFFSETS = offsets_of(LENGTHS), offsets_of(np.square(LENGTHS))
RANDOM = np.random.default_rng(0)
COLUMNS = {
    name: RANDOM.choice(list(values), OFFSETS[-1]).tolist() for name, values in (("word", "abcd"), ("tag", "XYZ"))
}
HINTS = RANDOM.integers(3, size=PAIR_OFFSETS[-1])
PAIRS = [(s, m, h) for s, n in enumerate(LENGTHS) for m, h in product(range(n), repeat=2)]


def spelled_out(sentence, modifier, head):
    start, n = OFFSETS[sentence], LENGTHS[sentence]

    def values(part):
        end, name = part.split(".")
        if end == "p":
            return [HINTS[PAIR_OFFSETS[sentence] + modifier * n + head]]
        if end == "b":
            return set(COLUMNS[name][start + min(head, modifier) + 1 : start + max(head, modifier)])
        if end == "h" and head == modifier:
            return ["root"]
        column = name.rstrip("+-12")
        place = (head if end == "h" else modifier) + int(name.removeprefix(column) or 0)
        return [COLUMNS[column][start + place] if 0 <= place < n else "outside"]

    length = abs(head - modifier) or modifier + 1
    size = length if length <= 5 else "6 to 10" if length <= 10 else "more"
    return Counter(
        (template, parts, np.sign(head - modifier), joined)
        for template in TEMPLATES
        for parts in product(*map(values, template.split()))
        for joined in (None, size)
    )


@pytest.fixture(scope="module")
def features():
    columns = {name: hashed(column) for name, column in COLUMNS.items()}
    return PairFeatures.of(TEMPLATES, columns, OFFSETS, {"hint": HINTS})


@pytest.mark.parametrize("pair", [(0, 0, 0), (1, 0, 12), (1, 9, 2), (1, 4, 4), (3, 2, 3)])
def test_a_score_counts_the_features_that_two_pairs_share(features, pair):
    sentence, modifier, head = pair
    weights, amounts = new_weights(24), np.zeros((LENGTHS[sentence],) * 2)
    amounts[modifier, head] = 1
    add_pairs(features, weights, sentence, amounts)
    shared = [(spelled_out(*pair) & spelled_out(*other)).total() for other in PAIRS]
    assert pair_scores(features, weights, np.arange(len(LENGTHS)), False).tolist() == shared


def test_rightward_scores_are_the_lower_triangle(features):
    weights = RANDOM.random(len(new_weights(10)), np.float32)
    whole, half = (pair_scores(features, weights, np.array([1]), only).reshape(13, 13) for only in (False, True))
    assert np.array_equal(half, np.tril(whole, -1))


def test_a_bad_template_is_refused():
    with pytest.raises(ValueError, match="not a template"):
        PairFeatures.of(["x.tag"], {}, OFFSETS)
