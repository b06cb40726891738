"""The M-step: from counts to a model's probabilities."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.grammar import Counts, Model


class Tables(NamedTuple):
    """Weights, which broadcast to the shapes of the tables of `Counts`."""

    root: Floats
    child: Floats
    stop: Floats


def estimate(counts: Counts, model: Model | None = None) -> Tables:
    """The probabilities of `model`, by default the counts' own."""
    model = model or counts.model
    root = _pooled(counts.root, {0: model.complete or model.uniform_fragment_root})
    if model.uniform_fragment_root:
        root = root * [[0], [1]]
    child = _pooled(counts.child, {2: model.across, 4: model.valence})
    stop = _pooled(counts.stop, {2: model.complete})
    if model.back_off:
        return _backed_off(Tables(root, child, stop), counts, model)
    stop = _stop_contexts(stop, model.stop_by)
    return Tables(*(_normalised(table + model.smoothing, axis) for table, axis in [(root, 1), (child, 3), (stop, 4)]))


def _pooled(table: Floats, kept: dict[int, bool]) -> Floats:
    for axis in (axis for axis, keep in kept.items() if not keep):
        table = table.take([0], axis) + table.take([1], axis)
    return table


def _normalised(table: Floats, axis: int) -> Floats:
    """A context with no counts at all gets the uniform distribution."""
    totals = table.sum(axis, keepdims=True)
    return np.divide(table, totals, out=np.full(table.shape, 1 / table.shape[axis]), where=totals > 0)


def _stop_contexts(stop: Floats, stop_by: str) -> Floats:
    """Pool the counts of halves that have a child, over the heads or the edges that the model ignores."""
    if stop_by == "both":
        return stop
    pooled = stop.copy()
    pooled[:, :, :, :-1] = stop[:, :, :, :-1].sum(3 if stop_by == "head" else 0, keepdims=True)
    return pooled


def _backed_off(fine: Tables, counts: Counts, model: Model) -> Tables:
    raise NotImplementedError
