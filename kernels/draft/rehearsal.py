"""Supervision to learn the weights from: a donor's variants, put through the same steps as a user's text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.draft.donors import Donor
from lateen.data.draft.inputs import Inputs, Rehearsal, Supervision, Trial
from lateen.data.draft.models import Statistics
from lateen.data.draft.tokens import PUNCT, Tokens
from lateen.data.draft.weights import Net
from lateen.data.heads import NO_HEAD
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels.draft.calibration import knowledge_traits, traits_of, trial_of
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.drafting import learn_text
from lateen.kernels.draft.evidence import first_inputs
from lateen.kernels.draft.knowledge import knowledge_of
from lateen.kernels.draft.mending import mending_inputs
from lateen.kernels.draft.net import new_net
from lateen.kernels.draft.statistics import statistics_of
from lateen.kernels.draft.training import Schedule, trained
from lateen.kernels.draft.variants import excerpt, variant
from lateen.kernels.monitor import Monitor

_KINDS = ("word list", "all tags", "dictionary", "all tags", "word list", "all tags", "some tags", "all tags")
_TOKENS_A_TEXT, _TOKENS_A_TRIAL, _LONGEST_EXAMPLE = 2000, 800, 80
_WIDTH = 128
_GUESSER, _MENDER = ["line", "line", "own"], ["line", "induced", "line", "own", "line"]


class _Text(NamedTuple):
    donor: Donor
    tokens: Tokens
    learned: Tokens
    """The part that the statistics are of. The rest stands for new text."""
    statistics: Statistics
    lexicon: Lexicon
    sample: Ints
    """Sentences to be examples. As many for every donor, so that large ones do not prevail."""


def guesser_examples(donor: Donor, variants: int, seed: int) -> Supervision:
    """The guessers read only the text that they have the statistics of."""
    parts = []
    for text in _texts(donor, variants, seed, new_share=0):
        inputs = first_inputs(text.tokens, text.statistics, text.lexicon).take(text.sample)
        parts.append(examples_of(text.donor.take(text.sample), inputs))
    return Supervision.joined(parts)


def rehearse(donor: Donor, guesser: Net, variants: int, seed: int) -> list[Rehearsal]:
    """The guesser must not have met this donor, or the menders would learn to trust guesses too much."""
    found = []
    for text in _texts(donor, variants, seed, new_share=0.08):
        model = learn_text([guesser], text.learned, text.statistics, text.lexicon)
        sample = text.tokens.take(text.sample)
        examples = examples_of(text.donor.take(text.sample), mending_inputs(model, sample))
        found.append(Rehearsal(sample.unspelled(), examples, knowledge_traits(text.learned, model)))
    return found


def train_guesser(examples: Sequence[Supervision], start: Net | None, seed: int, monitor: Monitor | None = None) -> Net:
    """It sees each example less than once: longer training only teaches it its donors' words."""
    return _trained(examples, start, _GUESSER, 0.7, seed, monitor)


def train_mender(examples: Sequence[Supervision], start: Net | None, seed: int, monitor: Monitor | None = None) -> Net:
    return _trained(examples, start, _MENDER, 1.7, seed, monitor)


def _trained(
    parts: Sequence[Supervision],
    start: Net | None,
    layers: list[str],
    epochs: float,
    seed: int,
    monitor: Monitor | None,
) -> Net:
    examples = Supervision.joined(parts)
    net = start or new_net(examples.inputs.width, _WIDTH, layers, np.random.default_rng(seed))
    return trained(net, examples, Schedule(epochs, rate=0.0005 if start else 0.003), seed, monitor)


def trials_of(mender: Net, rehearsals: Sequence[Rehearsal]) -> list[Trial]:
    """How a mender does on the texts of a donor that it has not met."""
    trials = []
    for one in rehearsals:
        sentences = np.arange(max(1, int(np.searchsorted(one.tokens.offsets[1:], _TOKENS_A_TRIAL))))
        examples = one.examples.take(sentences)
        analysis = analyse([mender], examples.inputs, one.tokens.take(sentences))
        trials.append(trial_of(analysis, examples, traits_of(one.traits, analysis)))
    return trials


def examples_of(donor: Donor, inputs: Inputs) -> Supervision:
    """Where punctuation hangs is a matter of convention, and is not learned."""
    return Supervision(inputs, donor.tags, np.where(donor.tags == PUNCT, NO_HEAD, donor.heads), donor.labels)


def _texts(donor: Donor, variants: int, seed: int, new_share: float) -> Iterator[_Text]:
    """Each variant twice: as bare words, and with something known. Every fifth is the donor as it is."""
    for number in range(variants):
        rng = np.random.default_rng([seed, number])
        made = (variant if number % 5 else excerpt)(donor, rng)
        made = made.take(np.flatnonzero(made.lengths <= max(2 * _LONGEST_EXAMPLE, made.lengths.min())))
        learned = np.arange(len(made) - int(new_share * len(made)))
        statistics = statistics_of(made.tokens(np.zeros(len(made.tags), bool)).take(learned))
        for kind in "nothing", _KINDS[(seed + number) % len(_KINDS)]:
            tagged, lexicon = knowledge_of(made, kind, rng)
            order = rng.permutation(np.flatnonzero(made.lengths <= max(_LONGEST_EXAMPLE, made.lengths.min())))
            sample = order[
                : np.searchsorted(np.cumsum(made.lengths[order]), _TOKENS_A_TEXT * (2.5 if kind == "all tags" else 1))
                + 1
            ]
            tokens = made.tokens(tagged, with_features=rng.random() < 0.6)
            yield _Text(made, tokens, tokens.take(learned), statistics, lexicon, sample)
