from dataclasses import replace

import numpy as np
import pytest

from lateen.data.grammar import DBM3, Counts, Grammar, View
from lateen.data.grammar.prior import read_prior
from lateen.data.reading import Reading
from lateen.data.records import fingerprint
from lateen.kernels import grammar
from lateen.kernels.monitor import Monitor
from support import corpus_of


@pytest.fixture(scope="module")
def corpus():
    sample = corpus_of()
    return sample.take(np.random.default_rng(0).integers(len(sample), size=8 * len(sample)))


def in_one_shard(corpus):
    whole = replace(corpus)
    vars(whole)["shard_offsets"] = [0, len(whole)]
    return whole


@pytest.mark.parametrize("kind", ["raw", "short", "simple", "split"])
def test_a_view_made_in_shards_is_that_of_the_whole(corpus, kind):
    view = corpus.view(kind, 4)
    assert len(view.shards) == 2 and all(view.shards)
    assert fingerprint(view) == fingerprint(getattr(corpus, kind)(4))


def test_a_subset_has_the_inputs_of_take(corpus):
    inputs = np.arange(0, len(corpus), 7)
    assert fingerprint(corpus.subset(inputs)) == fingerprint(corpus.take(inputs))


def test_shards_change_no_tree(corpus):
    def learn(text):
        view = View(text.view("split", 9), read_prior().suited_to(text))
        view = replace(view, weights=np.arange(len(view.corpus)) % 3 + 0.5)
        drawn = grammar.decode(Counts.empty(text.categories), view, 1)
        counts = grammar.fit_model(drawn, view, DBM3, ["soft", "hard"], 4, seed=2)
        solution = grammar.LexicalisedParsing(view).optimize(counts, 3, Monitor())
        learned = Grammar([counts], Reading(), view.prior)
        costs = [solution.tree_cross_entropy, *grammar.cross_entropies(learned, text).values()]
        return drawn.child, counts.child, solution.trees, costs, *grammar.parse(learned, text)

    for sharded, whole in zip(learn(corpus), learn(in_one_shard(corpus)), strict=True):
        np.testing.assert_allclose(sharded, whole, rtol=1e-9, atol=1e-9)
