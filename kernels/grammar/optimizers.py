"""Unlexicalised EM: soft, hard, and the lateen EM that switches between them."""

from collections.abc import Sequence
from dataclasses import replace

from lateen.data.grammar import Counts, Model, View
from lateen.kernels.chart import Weights
from lateen.kernels.em import MAX_STEPS, TOLERANCE, LazyStep, Step, Steps, climb
from lateen.kernels.grammar.unlexicalised import CategoryChart, weights_of
from lateen.kernels.monitor import Monitor

OBJECTIVES = {"soft": "cross_entropy", "hard": "tree_cross_entropy"}


def run_em(
    start: Counts,
    view: View,
    model: Model,
    kinds: Sequence[str] = ("soft",),
    max_steps: int = MAX_STEPS,
    tolerance: float | None = TOLERANCE,
    seed: int = 0,
    monitor: Monitor | None = None,
) -> Counts:
    """EM on the first of `kinds`, switching to the other, if there is one, whenever a step fails."""
    categories, leading = CategoryChart(view), kinds[0]
    chart = categories.chart

    def step(kind: str, weights: Weights, draw: bool) -> Step:
        nonlocal leading
        leading = kind
        cost, rules = chart.soft_step(weights) if kind == "soft" else chart.hard_step(weights, seed, draw)
        return Step(cost, categories.counts(rules, model))

    def judge(kind: str, weights: Weights, draw: bool) -> Step | LazyStep:
        """A cost alone takes a third of the time, so only the objective that led the last step is also counted."""
        if kind == leading:
            return step(kind, weights, draw)
        cost = chart.soft_cost(weights) if kind == "soft" else chart.hard_cost(weights)
        return LazyStep(cost, lambda: step(kind, weights, draw).counts)

    def evaluate(counts: Counts) -> Steps:
        weights = weights_of(counts)
        return {OBJECTIVES[kind]: judge(kind, weights, counts.is_empty) for kind in kinds}

    return climb(replace(start.with_tables(), model=model), evaluate, monitor, max_steps, tolerance)[0]
