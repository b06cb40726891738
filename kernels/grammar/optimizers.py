"""Unlexicalised EM: soft, hard, and the lateen EM that switches between them."""

from collections.abc import Sequence

from lateen.data.grammar import AnyModel, Counts, View
from lateen.kernels.chart import Weights
from lateen.kernels.em import MAX_STEPS, TOLERANCE, LazyStep, Step, Steps, run_alternating_em, run_em
from lateen.kernels.grammar.unlexicalised import CategoryChart, grid_of, read_as, weights_of
from lateen.kernels.monitor import Monitor

OBJECTIVES = {"soft": "cross_entropy", "hard": "tree_cross_entropy"}


def fit_model(
    start: Counts,
    view: View,
    model: AnyModel,
    kinds: Sequence[str] = ("soft",),
    max_steps: int = MAX_STEPS,
    tolerance: float | None = TOLERANCE,
    seed: int = 0,
    monitor: Monitor | None = None,
    alternating: bool = False,
) -> Counts:
    """EM on the first of `kinds`, and on the other whenever a step fails; or if `alternating`, when it is stuck."""
    categories, leading = CategoryChart(view), kinds[0]

    def step(kind: str, counts: Counts, weights: Weights) -> Step:
        nonlocal leading
        leading = kind
        return categories.soft_step(counts, weights) if kind == "soft" else categories.hard_step(counts, seed, weights)

    def step_or_cost(kind: str, counts: Counts, weights: Weights) -> Step | LazyStep:
        """A cost alone takes a third of the time, so only the objective that led the last step is also counted."""
        if kind == leading:
            return step(kind, counts, weights)
        chart = categories.chart_over(grid_of(counts))
        cost = chart.cost_of(chart.soft_sum(weights) if kind == "soft" else chart.hard_sum(weights))
        return LazyStep(cost, lambda: step(kind, counts, weights).counts, chart.cost_of(weights.log_prior))

    def evaluate(counts: Counts) -> Steps:
        weights = weights_of(counts)
        return {OBJECTIVES[kind]: step_or_cost(kind, counts, weights) for kind in kinds}

    start = read_as(start, model, view)
    if alternating:
        return run_alternating_em(start, evaluate, monitor, max_steps, tolerance or 0.0)[0]
    return run_em(start, evaluate, monitor, max_steps, tolerance)[0]
