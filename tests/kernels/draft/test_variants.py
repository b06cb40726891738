from collections import Counter

import numpy as np
import pytest

from lateen.data.arrays import owners
from lateen.data.draft.donors import Donor
from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.heads import rootless
from lateen.kernels.draft.reordering import reordered
from lateen.kernels.draft.variants import variant


@pytest.fixture(scope="module")
def donor():
    return Donor.of(read_treebank(SAMPLE)).take(np.arange(80))


def arcs_of(donor):
    forms = [*donor.forms.strings(), "root"]
    return Counter(zip(owners(donor.offsets), forms, [forms[up] for up in donor.parents], donor.labels, strict=False))


def test_every_variant_is_a_treebank(donor):
    made = [variant(donor, np.random.default_rng(seed)) for seed in range(40)]
    for one in made:
        assert not rootless(one.heads, one.offsets).any()
        assert np.array_equal(owners(one.offsets)[one.heads == 0], np.arange(len(one)))
    assert len({tuple(one.forms.strings()) for one in made}) > 30
    assert any(not one.is_mark.any() for one in made)


def test_reordering_keeps_every_arc_and_gives_both_orders_of_verb_and_object(donor):
    objects_first = []
    for seed in range(8):
        made = reordered(donor, np.random.default_rng(seed))
        assert arcs_of(made) == arcs_of(donor)
        assert made.is_mark[made.offsets[1:] - 1].mean() > 0.9
        objects_first.append((np.arange(len(made.heads)) < made.parents)[made.has_label("obj")].mean())
    assert min(objects_first) < 0.1 and max(objects_first) > 0.9
