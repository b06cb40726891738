"""Unlexicalised EM: soft, hard, and the lateen EM that switches between them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lateen.data.grammar import Counts, Model, View
from lateen.kernels.chart import Weights
from lateen.kernels.em import MAX_STEPS, TOLERANCE, LazyStep, Step, climb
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

    def evaluate(counts: Counts) -> dict[str, Step | LazyStep]:
        """A cost alone takes a third of the time, so only the objective that led the last step is also counted."""
        weights, costs = weights_of(counts), {"soft": chart.soft_cost, "hard": chart.hard_cost}
        steps = {kind: partial(step, kind, weights, counts.is_empty) for kind in kinds}
        return {
            OBJECTIVES[kind]: steps[kind]() if kind == leading else LazyStep(costs[kind](weights), steps[kind])
            for kind in kinds
        }

    return climb(replace(start.with_tables(), model=model), evaluate, monitor, max_steps, tolerance)[0]
