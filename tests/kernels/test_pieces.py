import numpy as np

from lateen.data.arrays import offsets_of
from lateen.data.corpus import MAX_WORDS
from lateen.kernels.pieces import groups_of, piece_starts


def test_only_a_long_sentence_is_cut_and_at_a_mark_if_one_is_near():
    offsets = offsets_of([MAX_WORDS, 401])
    after_mark = np.isin(np.arange(offsets[-1]) - MAX_WORDS, [-5, 30, 70])
    assert (np.flatnonzero(piece_starts(offsets)) - MAX_WORDS).tolist() == [100, 200, 300, 400]
    assert (np.flatnonzero(piece_starts(offsets, after_mark)) - MAX_WORDS).tolist() == [70, 170, 270, 370]


def test_groups_hold_every_sentence_once_and_about_so_many_pairs():
    lengths = np.random.default_rng(0).integers(1, 30, 200)
    groups = groups_of(lengths, 2000)
    assert np.concatenate(groups).tolist() == list(range(200))
    assert all((lengths[group[:-1]] ** 2).sum() < 2000 for group in groups)
    assert len(groups) <= 1 + (lengths**2).sum() // 2000
    assert groups_of(lengths[:0], 2000) == []
