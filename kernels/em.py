"""The one EM loop. With two objectives it is lateen EM (Spitkovsky, Alshawi and Jurafsky 2011)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import Any, NamedTuple, TypeVar

from lateen.kernels.monitor import Monitor

S = TypeVar("S")

TOLERANCE = 2.0**-20
MAX_STEPS = 1000


class Step(NamedTuple):
    """What one objective makes of some counts."""

    cost: float
    counts: Any
    """The counts that a step on this objective leads to."""


@dataclass
class LazyStep:
    """A Step that is taken only if its counts are wanted."""

    cost: float
    take: Callable[[], Any]

    @cached_property
    def counts(self) -> Any:
        return self.take()


Steps = Mapping[str, Step | LazyStep]


def run_em(
    start: S,
    evaluate: Callable[[S], Steps],
    monitor: Monitor | None = None,
    max_steps: int = MAX_STEPS,
    tolerance: float | None = TOLERANCE,
) -> tuple[S, Steps]:
    """Step on the first objective until a step fails to lower it, or raises another; drop that step and switch.

    Stops when all objectives fail in a row. With no tolerance, takes exactly `max_steps` steps on the first.
    Gives the last counts that were kept, and their evaluation.
    """
    monitor = monitor or Monitor()
    resumed = monitor.resume()
    current, taken, active, failures = resumed or (start, 0, 0, 0)
    steps = evaluate(current)
    names = list(steps)
    if not resumed:
        monitor.step(0.0, **_costs(steps))
    while failures < len(names) and taken < max_steps:
        candidate = steps[names[active]].counts
        outcome = evaluate(candidate)
        gains = [steps[name].cost - outcome[name].cost for name in names]
        if tolerance is None or (gains[active] > tolerance and min(gains) >= 0):
            current, steps, taken, failures = candidate, outcome, taken + 1, 0
            monitor.step(_share_done(taken, max_steps, gains[active], tolerance), **_costs(steps))
        else:
            active, failures = (active + 1) % len(names), failures + 1
        monitor.checkpoint([current, taken, active, failures])
    monitor.note(**_costs(steps))
    return current, steps


climb = run_em
"""The name under which 0.2.0 documents it."""


def _costs(steps: Steps) -> dict[str, float]:
    return {name: step.cost for name, step in steps.items()}


def _share_done(taken: int, max_steps: int, gain: float, tolerance: float | None) -> float:
    """An estimate: gains shrink about geometrically, from 1 to the tolerance."""
    return max(taken / max_steps, min(1.0, log(gain) / log(tolerance)) if tolerance and tolerance < 1 else 0.0)
