import numpy as np
import pytest

from lateen.data.curricula import Trees
from lateen.data.held_out import hold_out_tenths


def test_sentences_and_tokens_are_taken_with_all_their_fields():
    trees = Trees(["a"], np.arange(6), 10 + np.arange(6), np.array([0, 2, 2, 6]))
    taken = trees.take(np.array([2, 1, 0]))
    assert (taken.lengths.tolist(), taken.heads.tolist()) == ([4, 0, 2], [12, 13, 14, 15, 10, 11])
    odd = trees.only(trees.tags % 2 == 1)
    assert (len(odd), odd.lengths.tolist(), odd.heads.tolist()) == (3, [1, 0, 2], [11, 13, 15])


@pytest.mark.parametrize(
    ("count", "most", "sizes"), [(100, None, [80, 10, 10]), (100, 3, [94, 3, 3]), (5, 9, [3, 1, 1])]
)
def test_held_out_tenths_are_apart_from_the_rest(count, most, sizes):
    parts = hold_out_tenths(count, 0, 2, most)
    assert list(map(len, parts)) == sizes
    assert sorted(np.concatenate(parts)) == list(range(count))
