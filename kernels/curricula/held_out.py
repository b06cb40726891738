"""The held-out text that ends a stage."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import owners
from lateen.data.corpus import Corpus
from lateen.data.grammar import View
from lateen.data.held_out import hold_out_tenths


def tenth_apart(view: View, seed: int) -> tuple[View, View]:
    """Nine tenths of a view's inputs, and the rest."""
    training, dev = (
        replace(view, corpus=view.corpus.subset(part), weights=None if view.weights is None else view.weights[part])
        for part in hold_out_tenths(len(view.corpus), seed)
    )
    return training, dev


def on_the_terms_of(view: View, corpus: Corpus) -> View:
    """Another text in a view's categories, without the sentences that have a word outside them."""
    corpus = corpus.under(view.corpus.categories)
    strange = owners(corpus.offsets)[corpus.tags == len(corpus.categories)]
    return replace(view, corpus=corpus.take(np.setdiff1d(np.arange(len(corpus)), strange)), weights=None)
