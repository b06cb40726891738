"""The EM loop. With two objectives it is lateen EM (Spitkovsky, Alshawi and Jurafsky 2011)."""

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
    penalty: float = 0.0
    """What a smoothed M-step lowers together with the cost, in the same units. The stopping test reads their sum."""


@dataclass
class LazyStep:
    """A Step that is taken only if its counts are wanted."""

    cost: float
    take: Callable[[], Any]
    penalty: float = 0.0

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

    Stops when all objectives fail in a row. With no tolerance it takes exactly `max_steps` steps, and so keeps the
    last of such a row. Gives the last counts that were kept, and their evaluation.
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
        gains = [_objective(steps[name]) - _objective(outcome[name]) for name in names]
        is_forced = tolerance is None and failures == len(names) - 1
        if is_forced or (gains[active] > (tolerance or 0) and min(gains) >= 0):
            current, steps, taken, failures = candidate, outcome, taken + 1, 0
            monitor.step(_share_done(taken, max_steps, gains[active], tolerance), **_costs(steps))
        else:
            active, failures = (active + 1) % len(names), failures + 1
        monitor.checkpoint([current, taken, active, failures])
    monitor.note(**_costs(steps))
    return current, steps


climb = run_em
"""The name under which 0.2.0 documents it."""


def run_alternating_em(
    start: S,
    evaluate: Callable[[S], Steps],
    monitor: Monitor | None = None,
    max_steps: int = MAX_STEPS,
    tolerance: float = TOLERANCE,
) -> tuple[S, Steps]:
    """Step on the first of two objectives until it is stuck, then on the second until that is, and so on.

    Stops when the first is stuck no lower than the last time. Gives the best counts by it, and their evaluation.
    """
    monitor = monitor or Monitor()
    resumed = monitor.resume()
    current, taken, active, best, lowest = resumed or (start, 0, 0, None, None)
    steps = evaluate(current)
    names = list(steps)
    if not resumed:
        monitor.step(0.0, **_costs(steps))
    while taken < max_steps:
        candidate = steps[names[active]].counts
        outcome = evaluate(candidate)
        if _objective(steps[names[active]]) - _objective(outcome[names[active]]) > tolerance:
            current, steps, taken = candidate, outcome, taken + 1
            monitor.step(taken / max_steps, **_costs(steps))
        elif active:
            active = 0
        elif lowest is None or _objective(steps[names[0]]) < lowest - tolerance:
            active, best, lowest = 1, current, _objective(steps[names[0]])
        else:
            break
        monitor.checkpoint([current, taken, active, best, lowest])
    if best is not None and lowest is not None and lowest < _objective(steps[names[0]]):
        current, steps = best, evaluate(best)
    monitor.note(**_costs(steps))
    return current, steps


def _objective(step: Step | LazyStep) -> float:
    return step.cost + step.penalty


def _costs(steps: Steps) -> dict[str, float]:
    return {name: step.cost for name, step in steps.items()}


def _share_done(taken: int, max_steps: int, gain: float, tolerance: float | None) -> float:
    """An estimate: gains shrink about geometrically, from 1 to the tolerance."""
    return max(taken / max_steps, min(1.0, log(gain) / log(tolerance)) if tolerance and tolerance < 1 else 0.0)
