"""Tuning the menders on the sentences that a person has checked.

The sentences are dealt into a fold for each mender. A fold's inputs come from a draft that did not know its tags, as
those of unchecked text do. Each mender is tuned on the other folds and tested on its own.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.donors import LABELS, universal_kinds
from lateen.data.draft.inputs import Corrections, Supervision, Trial
from lateen.data.draft.models import Drafter, Statistics, TextModel, quantised
from lateen.data.draft.tokens import NO_TAG, PUNCT, Tokens
from lateen.data.draft.weights import Net
from lateen.data.heads import NO_HEAD
from lateen.kernels.draft.calibration import STEEPER_JOINED, TUNED, calibration_on, trial_of
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.drafting import calibration_over, learn_text
from lateen.kernels.draft.mending import mending_inputs
from lateen.kernels.draft.serial import one_blas_thread
from lateen.kernels.draft.training import Schedule, trained
from lateen.kernels.parallel.threads import in_threads

_COMMON_WORDS, _COMMON_AFFIXES = 120, 40
_MOST_EPOCHS, _TOKENS_SEEN = 18, 60_000
_WORDS_FOR_HALF_BELIEF = 300
"""Cross-validation on so many words counts as much as the usual calibration."""


@one_blas_thread
def tune(
    drafter: Drafter,
    guessers: Sequence[Net],
    tokens: Tokens,
    statistics: Statistics,
    corrections: Corrections,
    seed: int,
) -> tuple[Drafter, Trial]:
    """The tuned drafter, and how it did under cross-validation. `corrections` are in step with the tokens."""
    begun = np.flatnonzero(tokens.sentences_with(corrections.heads != NO_HEAD))
    begun = np.random.default_rng(seed).permutation(begun)
    count = len(drafter.menders)
    folds = [fold for fold in (begun[number::count] for number in range(count)) if len(fold)]
    lexical = _lexical_columns(statistics)

    def examples_of(number: int) -> tuple[Tokens, Supervision]:
        chosen = tokens.tokens_of(folds[number])
        hidden = np.isin(np.arange(len(tokens.tags)), chosen)
        text = tokens if corrections.keeps_tags else tokens.untagged(hidden)
        model = learn_text([guessers[number % len(guessers)]], text, statistics, drafter.text.lexicon)
        tags, own = tokens.tags[chosen], text.take(folds[number])
        heads = np.where((tags == PUNCT) | ((tags == NO_TAG) & own.is_mark), NO_HEAD, corrections.heads[chosen])
        return own, Supervision(mending_inputs(_widened(model, lexical), own), tags, heads, corrections.labels[chosen])

    texts, parts = zip(*in_threads(examples_of, range(len(folds))), strict=True)

    def tuned(number: int) -> Net:
        examples = Supervision.joined([part for other, part in enumerate(parts) if other != number] or parts)
        net = _adapted(drafter.menders[number], examples.inputs.width, corrections.label_names)
        return trained(net, examples, schedule_for(len(examples.tags)), seed + number)

    menders, trials = in_threads(tuned, range(count)), []
    for mender, text, part in zip(menders, texts, parts, strict=False):
        analysis = analyse([mender], part.inputs, text, corrections.label_names)
        kinds = _kinds(corrections, analysis.labels), _kinds(corrections, part.labels)
        trials.append(trial_of(replace(analysis, labels=kinds[0]), replace(part, labels=kinds[1]), np.zeros(0)))
    trial = Trial.joined(trials if len(folds) > 1 else [])
    model = _widened(drafter.text, lexical)
    drafter = replace(drafter, text=model, menders=menders, labels=corrections.label_names, calibration=TUNED)
    if not len(unchecked := np.setdiff1d(np.arange(len(tokens)), begun)):
        return drafter, trial
    of_one = calibration_on(trial)
    steeper = replace(drafter, calibration=STEEPER_JOINED * of_one)
    found = calibration_over(steeper, tokens.take(unchecked), lambda _: of_one)
    belief = len(trial.right) / (len(trial.right) + _WORDS_FOR_HALF_BELIEF)
    return replace(drafter, calibration=belief * found + (1 - belief) * TUNED), trial


def schedule_for(tokens: int) -> Schedule:
    """Few examples are seen many times in small steps, and many only a few times."""
    epochs = float(np.clip(_TOKENS_SEEN / tokens, 5, _MOST_EPOCHS))
    rate = float(np.clip(0.000035 * np.sqrt(tokens), 0.0005, 0.002))
    return Schedule(epochs, rate, batch=int(np.clip(tokens // 8, 100, 500)), dropout=0.2)


def _kinds(corrections: Corrections, labels: Ints) -> Ints:
    """Labels without their subtypes. One that UD lacks keeps its number."""
    names = corrections.label_names
    kinds = [LABELS.index(kind) if (kind := name.partition(":")[0]) in LABELS else n for n, name in enumerate(names)]
    return np.array([*kinds, -1])[labels]


def _lexical_columns(statistics: Statistics) -> Ints:
    """What has no meaning across languages: each word's vector, and which common word, ending or beginning it is."""
    counts, affixes = statistics.vocabulary.counts, statistics.likeness.affixes
    columns = [4 * statistics.vocabulary.vectors, 3 * _among_commonest(np.arange(len(counts)), counts, _COMMON_WORDS)]
    columns += [2 * _among_commonest(affix, np.bincount(affix), _COMMON_AFFIXES) for affix in affixes[:4]]
    return quantised(np.hstack(columns, dtype=np.float32))


def _among_commonest(numbers: Ints, counts: Ints, width: int) -> Floats:
    return np.eye(width + 1, width, dtype=np.float32)[
        np.argsort(np.argsort(-counts, kind="stable")).clip(max=width)[numbers]
    ]


def _widened(model: TextModel, columns: Ints) -> TextModel:
    return replace(model, table=np.hstack([model.table, columns]))


def _adapted(net: Net, width: int, labels: Sequence[str]) -> Net:
    """New inputs start with no weight, and a new label as its universal kind, or else as `dep`."""
    first = net.weights["input"]
    last = net.weights["labels"][:, universal_kinds(labels)]
    last[-1, len(LABELS) :] -= 1
    widened = np.insert(first, [len(first) - 1] * (width + 1 - len(first)), 0, axis=0)
    return Net.of(net.layers, net.weights | {"input": widened, "labels": last})
