"""The M-step of an open model: smoothed relative frequencies, or the model's own function."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.errors import InputError
from lateen.data.grammar import Estimate, OpenModel, Table
from lateen.data.grammar.open_counts import Grid
from lateen.data.grammar.open_model import Distribution


@dataclass(frozen=True)
class RuleCounts(Table):
    """What an M-step is given: the counts of one kind of rule."""

    kind: str = field(kw_only=True)
    """`root`, `child` or `stop`."""
    model: OpenModel = field(kw_only=True)
    state: Any = field(kw_only=True, default=None)
    """That of the last step's Estimate, if there was one."""


MStep = Callable[[RuleCounts], Estimate | Floats]


def declared_estimates(grid: Grid, own: dict[str, Floats]) -> dict[str, Estimate]:
    """The usual M-step, for `root`, `child` and `stop`, from counts of the grid's shapes. It runs no user's code."""
    return {kind: relative_frequencies(_rule_counts(grid, kind, values)) for kind, values in own.items()}


def own_estimates(grid: Grid, own: dict[str, Floats], last: dict[str, Estimate] | None) -> dict[str, Estimate]:
    """The same, by the model's own M-step."""
    m_step: MStep = pkgutil.resolve_name(grid.model.m_step)
    estimates = {}
    for kind, values in own.items():
        found = m_step(_rule_counts(grid, kind, values, last[kind].state if last else None))
        estimates[kind] = found if isinstance(found, Estimate) else Estimate(np.asarray(found, float))
        _check(estimates[kind].weights, values.shape, f"the M-step of {grid.model.name}, for {kind}")
    return estimates


def _rule_counts(grid: Grid, kind: str, values: Floats, state: Any = None) -> RuleCounts:
    table = grid.table(kind, values)
    return RuleCounts(table.axes, values, table.coarser, kind=kind, model=grid.model, state=state)


def relative_frequencies(counts: RuleCounts) -> Estimate:
    """The product of the declared distributions."""
    parts = [_conditional(counts, distribution) for distribution in counts.model.parsed[counts.kind]]
    weights = parts[0].weights
    for part in parts[1:]:
        weights = weights * part.weights
    return Estimate(weights, sum(part.log_prior for part in parts))


def _conditional(counts: RuleCounts, distribution: Distribution) -> Estimate:
    outcomes, (*finer, last) = distribution
    smoothing, back_off, choices = counts.model.smoothing, counts.model.back_off, counts.choices(outcomes, last)
    seen = counts.total(*last) + smoothing * choices
    shares = np.where(seen > 0, (counts.total(*outcomes, *last) + smoothing) / np.where(seen > 0, seen, 1), 1 / choices)
    if not finer:
        return Estimate(shares, smoothing and smoothing * _sum_once(counts, np.log(shares), distribution.names))
    for context in reversed(finer):
        shares = (counts.total(*outcomes, *context) + back_off * shares) / (counts.total(*context) + back_off)
    return Estimate(shares)  # Backing off maximises no objective of its own.


def _sum_once(table: Table, values: Floats, names: list[str]) -> float:
    """The sum of values that repeat over the entries of a group, with each group taken once."""
    sums, repeats = (replace(table, values=each).pooled(*names) for each in (values, np.ones_like(values)))
    return float((sums / repeats).sum())


def _check(weights: Floats, shape: tuple[int, ...], whose: str) -> None:
    fits = weights.ndim == len(shape) and all(own in (1, size) for own, size in zip(weights.shape, shape, strict=True))
    if not fits:
        raise InputError(f"{whose}: gave weights of shape {weights.shape}, which do not broadcast with {shape}")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"{whose}: gave a weight that is negative, infinite or NaN")
