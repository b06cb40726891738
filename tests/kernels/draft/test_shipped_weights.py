"""The shipped weights were learned from inputs that this code makes, with `universal.prior` and `RICH`.

If a test here fails, the weights are being given something that they did not learn from. Undo the change; or rebuild
them as the model card says, and run this file as a script to record the new inputs.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lateen.data import records
from lateen.data.draft.donors import Donor
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.reading import Reading
from lateen.kernels import draft
from lateen.kernels.draft.evidence import first_inputs
from lateen.kernels.draft.induction import induced_arcs
from lateen.kernels.draft.knowledge import word_list
from lateen.kernels.draft.mending import mending_inputs

RECORDED = Path(__file__).with_name("shipped_inputs.npz")


def profile(inputs):
    """The mean and the deviation of each column, in steps of 1/32."""
    return np.hstack([[part.mean(0), part.std(0)] for part in (inputs.columns, inputs.table)])


@cache
def measured():
    donor = Donor.of(read_treebank(SAMPLE)).take(np.arange(120))
    tokens, lexicon = donor.tokens(np.arange(len(donor.tags)) < 400, with_features=True), word_list(donor, 20, True)
    statistics, guessers = draft.statistics_of(tokens), records.load(SHIPPED_WEIGHTS, DonorWeights).guessers
    tagged = donor.tokens(np.ones(len(donor.tags), bool))  # So no net's rounding can change the grammar.
    guesses = draft.guess(guessers[:1], tokens, statistics, lexicon)
    grammar = draft.induce(tagged, guesses, Reading("induced"))
    model = draft.text_model(tokens, statistics, lexicon, guesses, grammar)
    return {
        "guessers": profile(first_inputs(tokens, statistics, lexicon)),
        "menders": profile(mending_inputs(model, tokens)),
        "arcs": induced_arcs(grammar, tagged, tagged.tags),
    }


@pytest.mark.parametrize("nets", ["guessers", "menders"])
def test_each_column_is_as_the_nets_knew_it(nets):
    changes = np.abs(measured()[nets] - np.load(RECORDED)[nets]).max(0)
    assert np.flatnonzero(changes > 0.5).tolist() == []


def test_the_induced_posteriors_are_as_the_menders_knew_them():
    assert np.abs(measured()["arcs"].astype(int) - np.load(RECORDED)["arcs"]).max() <= 3


if __name__ == "__main__":
    np.savez_compressed(RECORDED, **{name: array.astype(np.float16) for name, array in measured().items()})
