"""Unlexicalised EM: soft, hard, and the lateen EM that switches between them."""

from collections.abc import Sequence
from dataclasses import replace

from lateen.data.grammar import Counts, Model, View
from lateen.kernels.em import MAX_STEPS, TOLERANCE, Step, climb
from lateen.kernels.grammar.unlexicalised import CategoryChart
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
    chart = CategoryChart(view)

    def evaluate(counts: Counts) -> dict[str, Step]:
        return {
            OBJECTIVES[kind]: chart.soft_step(counts) if kind == "soft" else chart.hard_step(counts, seed)
            for kind in kinds
        }

    return climb(replace(start.with_tables(), model=model), evaluate, monitor, max_steps, tolerance)[0]
