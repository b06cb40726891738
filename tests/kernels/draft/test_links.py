import numpy as np
import pytest

from lateen.data.alignment import Beliefs, Bitext, Side
from lateen.data.arrays import numbered, offsets_of, positions
from lateen.kernels.draft.links import trusted_links


def side(sentences):
    names, words = numbered([word for sentence in sentences for word in sentence.split()])
    return Side(names, words, ["ADJ"], 0 * words, offsets_of([len(sentence.split()) for sentence in sentences]))


def weights_of_sure_links(pairs):
    """Each token is linked to the one in the same place."""
    bitext = Bitext(*map(side, zip(*pairs, strict=True)))
    places = positions(bitext.source.offsets)
    sure = Beliefs(np.arange(len(places)), places, np.ones(len(places)))
    return trusted_links(bitext, sure, sure).diagonal()


def test_links_between_words_that_are_seen_once_are_not_trusted():
    assert not weights_of_sure_links([(f"a{n}", f"b{n}") for n in range(50)]).any()


def test_nor_are_links_between_words_that_are_in_every_sentence():
    assert not weights_of_sure_links([("the", "ka")] * 50).any()


def test_other_links_are_trusted_as_far_as_the_share_that_is_attested():
    weights = weights_of_sure_links([("dog", "ŋoo")] * 4 + [("ana", "ana")] + [(f"a{n}", f"b{n}") for n in range(15)])
    assert weights == pytest.approx([1] * 5 + [0.25] * 15)
