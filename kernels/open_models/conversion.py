"""Counts pass between an open model and the built-in tables by their axes' names.

What one side lacks is summed out, and what the other side adds shares each count evenly.
"""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.grammar import Counts, Estimate, OpenCounts, Table
from lateen.data.grammar.counts import DISTRIBUTIONS
from lateen.data.grammar.open_counts import Grid
from lateen.kernels.open_models.estimation import own_estimates

_STOP_AXES = ("head", "side", "complete", "valence", "edge", "decision")


def open_counts(
    grid: Grid, own: dict[str, Floats], plain: Counts | None = None, last: dict[str, Estimate] | None = None
) -> OpenCounts:
    """From the model's `own` tables. `plain` has the built-in ones, if those were counted too."""
    plain = plain or _lowered(grid, own)
    estimates = own_estimates(grid, own, last) if grid.model.m_step else None
    tables = plain.root, plain.child, plain.stop
    return OpenCounts(grid.categories, *tables, grid.model, grid=grid, own=own, estimates=estimates)


def lifted(counts: Counts, grid: Grid) -> OpenCounts:
    """Any counts, as the start of an open model."""
    if isinstance(counts, OpenCounts) and counts.grid.key == grid.key:
        ours, theirs = ((model.m_step, model.groups) for model in (grid.model, counts.grid.model))
        return open_counts(grid, counts.own, counts, counts.estimates if ours == theirs else None)
    n, later = len(counts.categories), counts.stop[:, :, :, :-1]
    first = counts.stop[:, :, :, -1:] * np.eye(n)[:, None, None, :, None]
    sources = {kind: counts.table(kind) for kind in DISTRIBUTIONS}
    sources["stop"] = Table(_STOP_AXES, np.stack([first, later], axis=3))
    own = {kind: _recast(sources[kind], grid.table(kind, np.zeros(grid.shape(kind)))) for kind in DISTRIBUTIONS}
    return open_counts(grid, own, counts)


def _lowered(grid: Grid, own: dict[str, Floats]) -> Counts:
    plain, n = Counts.empty(grid.categories), len(grid.categories)
    root, child = (_recast(grid.table(kind, own[kind]), plain.table(kind)) for kind in ("root", "child"))
    stop = _recast(grid.table("stop", own["stop"]), Table(_STOP_AXES, np.zeros((n, 2, 2, 2, n, 2))))
    # A half with no child is its own edge.
    first = stop[:, :, :, 0] if "head" in grid.model.roles("stop") else stop[:, :, :, 0].swapaxes(0, 3)
    return replace(
        plain, root=root, child=child, stop=np.concatenate([stop[:, :, :, 1], first.sum(3, keepdims=True)], 3)
    )


def _recast(source: Table, target: Table) -> Floats:
    """The source's counts in the target's shape."""
    shared = [role for role in _roles(target) if role in _roles(source)]
    cells = replace(target, values=np.ones_like(target.values)).pooled(*shared)
    shares = target.spread(source.by(*shared).reshape(cells.shape) / cells, *shared)
    return np.broadcast_to(shares, target.values.shape).copy()


def _roles(table: Table) -> list[str]:
    return [axis.removesuffix("_word") for axis, size in zip(table.axes, table.values.shape, strict=True) if size > 1]
