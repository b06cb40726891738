"""An M-step for locally normalised log-linear rules (Berg-Kirkpatrick, Bouchard-Côté, DeNero and Klein 2010)."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats, offsets_of
from lateen.data.grammar import Estimate
from lateen.kernels.open_models.estimation import RuleCounts

FIRST_STEPS, LATER_STEPS = 100, 5
"""Of L-BFGS: from zero, and from the last M-step's weights. EM needs a gain from each, not the optimum."""


def log_linear(counts: RuleCounts, templates: Sequence[str]) -> Estimate:
    """Each template, such as `head_group child side`, has a feature for every combination of its names' values.

    Raises the counts' log likelihood, less the model's `smoothing` times the sum of the squared feature weights.
    """
    from scipy import optimize

    shape, penalty = counts.values.shape, counts.model.smoothing
    features, size = _features(counts, templates)
    drawn = counts.model.parsed[counts.kind][0].outcomes
    outcomes = tuple(place for place, axis in enumerate(counts.axes) if axis in drawn)
    seen = counts.values.sum(outcomes, keepdims=True)

    def log_probabilities(weights: Floats) -> Floats:
        scores = weights[features].sum(0).reshape(shape)
        scores -= scores.max(outcomes, keepdims=True)
        return scores - np.log(np.exp(scores).sum(outcomes, keepdims=True))

    def by_feature(values: Floats) -> np.ndarray:
        return np.bincount(features.ravel(), np.tile(values.ravel(), len(features)), size)

    # Features differ in frequency by thousands, and so in curvature. Scaling evens that out.
    scale = 1 / np.sqrt(by_feature(counts.values) + 2 * penalty + 1e-3)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        logs = log_probabilities(weights := scaled * scale)
        gradient = by_feature(seen * np.exp(logs) - counts.values) + 2 * penalty * weights
        return penalty * (weights**2).sum() - (counts.values * logs).sum(), gradient * scale

    start, steps = (np.zeros(size), FIRST_STEPS) if counts.state is None else (counts.state, LATER_STEPS)
    options = {"maxiter": steps, "maxcor": 5}
    weights = scale * optimize.minimize(loss, start / scale, jac=True, method="L-BFGS-B", options=options).x
    return Estimate(np.exp(log_probabilities(weights)), -penalty * float((weights**2).sum()), weights)


def _features(counts: RuleCounts, templates: Sequence[str]) -> tuple[np.ndarray, int]:
    """[template, cell]: the number of the feature that fires; and how many features there are."""
    shapes = [counts.pooled(template).shape for template in templates]
    firsts = offsets_of([int(np.prod(shape)) for shape in shapes])
    numbers = [
        counts.spread(np.arange(first, end).reshape(shape), template)
        for template, shape, first, end in zip(templates, shapes, firsts, firsts[1:], strict=False)
    ]
    return np.stack([np.broadcast_to(each, counts.values.shape).ravel() for each in numbers]), int(firsts[-1])
