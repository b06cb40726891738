"""How far to trust a draft: from the nets' own confidence to the chance of being right."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit

from lateen.data.arrays import Bools, Floats
from lateen.data.draft.inputs import Analysis, Supervision, Trial
from lateen.data.draft.models import TextModel
from lateen.data.draft.tokens import NO_TAG, PUNCT, Tokens
from lateen.data.draft.weights import Trust
from lateen.kernels.draft.serial import one_blas_thread

_NEWTON_STEPS = 12

# These are from drafts of Basque, Greek and Swedish, which are not donors.
UNTUNED = np.array([[0.75, 0.8, 0.75], [0, 0, -0.15]])
TUNED = np.array([[0.7, 0.55, 0.62], [-0.15, -0.17, -0.4]])
"""The usual calibration of the menders' mean, without tuning and after it."""
STEEPER_JOINED = 1.25
"""The slope that suits the mean of tuned menders, over that of one."""
_GAIN_OF_JOINING = 0.1
"""In log odds of being right, over one mender alone."""


def knowledge_traits(tokens: Tokens, model: TextModel) -> Floats:
    """A text's size, and the shares of its words that are tagged and that are listed."""
    is_word = ~tokens.is_mark
    shares = [(tokens.tags != NO_TAG)[is_word].sum(), tokens.types.test(model.lexicon.__contains__)[is_word].sum()]
    return np.array([np.log(len(is_word) / 15_000), *(np.array(shares) / max(is_word.sum(), 1))])


def traits_of(knowledge: Floats, analysis: Analysis) -> Floats:
    """Those, how sure the nets are of the text as a whole, and a constant."""
    sure = analysis.confidence[analysis.tags != PUNCT]
    return np.array([*knowledge, *(sure.sum(0) / max(len(sure), 1)), 1])


def trial_of(analysis: Analysis, examples: Supervision, traits: Floats) -> Trial:
    """On the words whose head is known."""
    heads = analysis.heads == examples.heads
    right = np.column_stack([analysis.tags == examples.tags, heads, heads & (analysis.labels == examples.labels)])
    return Trial(traits, analysis.confidence[examples.heads >= 0], right[examples.heads >= 0])


@one_blas_thread
def fit_trust(trials: Sequence[Trial]) -> Trust:
    """From drafts of texts whose languages the nets had not met."""
    trials = [trial for trial in trials if len(trial.right)]
    traits = np.repeat([trial.traits for trial in trials], [len(trial.right) for trial in trials], axis=0)
    confidence, right = (np.concatenate([getattr(one, name) for one in trials]) for name in ("confidence", "right"))
    coefficients = np.array([_fitted(*measure, traits, 1) for measure in zip(confidence.T, right.T, strict=True)])
    unsure = Trust(coefficients, np.zeros(3))
    errors = [calibrated(t.confidence, calibration_for(unsure, t.traits)).mean(0) - t.right.mean(0) for t in trials]
    return Trust(coefficients, np.quantile(np.abs(errors), 0.8, axis=0))


def calibration_for(trust: Trust, traits: Floats) -> Floats:
    """Of one mender alone, as a slope and a shift for each measure."""
    return np.array([trust.coefficients[:, 0], trust.coefficients[:, 1:] @ traits])


def calibration_on(trial: Trial) -> Floats:
    """From the user's own checked sentences, each drafted by a net that had not seen it."""
    constant = np.ones((len(trial.right), 1))
    return np.array(
        [_fitted(*measure, constant, 4) for measure in zip(trial.confidence.T, trial.right.T, strict=True)]
    ).T


def calibration_of_mean(together: Floats, alone: Floats, usual: Floats) -> Floats:
    """Only single menders can be tested, and their mean is less sure of itself, though more often right.

    So the usual slopes get the shifts at which the mean's confidences, `together`, expect a little more to be right
    than the calibrated ones of the menders `alone` do.
    """
    found = usual.copy()
    for measure, (joined, single) in enumerate(zip(together.T, alone.T, strict=True)):
        if (joined < 1).any() and (single < 1).any():
            expected = expit(_log_odds(single[single < 1].mean()) + _GAIN_OF_JOINING)
            odds = usual[0, measure] * _log_odds(joined[joined < 1])
            found[1, measure] = brentq(_excess, -30, 30, (odds, expected))
    return found


def _excess(shift: float, odds: Floats, expected: float) -> float:
    return float(expit(odds + shift).mean() - expected)


def calibrated(confidence: Floats, calibration: Floats) -> Floats:
    """[token, measure]. What was given stays certain."""
    return np.where(confidence == 1, 1, expit(calibration[0] * _log_odds(confidence) + calibration[1]))


def _log_odds(confidence: Floats) -> Floats:
    return logit(np.clip(confidence.astype(float), 1e-4, 1 - 1e-4))


def _fitted(confidence: Floats, right: Bools, traits: Floats, stiffness: float) -> Floats:
    """Logistic regression by Newton's method, drawn towards taking the confidence at two thirds of its log odds."""
    open_ = confidence < 1
    columns, right = np.column_stack([_log_odds(confidence), traits])[open_], right[open_]
    expected = np.eye(columns.shape[1])[0] * 2 / 3
    found = np.zeros(len(expected))
    for _ in range(_NEWTON_STEPS):
        chances = expit(columns @ found)
        curvature = (columns.T * (chances * (1 - chances))) @ columns + stiffness * np.eye(len(found))
        found += np.linalg.solve(curvature, columns.T @ (right - chances) + stiffness * (expected - found))
    return found
