"""The M-step: from counts to a model's probabilities."""

from math import prod
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered
from lateen.data.grammar import Counts, Model
from lateen.kernels.jit import kernel

# The axes of the tables of `Counts`.
_ROOT_COMPLETE, _ROOT = range(2)
_HEAD, _SIDE, _ACROSS, _CHILD, _VALENCE = range(5)
_COMPLETE, _EDGE, _DECISION = range(2, 5)


class Tables(NamedTuple):
    """Weights, which broadcast to the shapes of the tables of `Counts`."""

    root: Floats
    child: Floats
    stop: Floats


def estimate(counts: Counts, model: Model | None = None) -> Tables:
    """The probabilities of `model`, by default the counts' own."""
    model = model or counts.model  # type: ignore[assignment]
    assert isinstance(model, Model), "an open model has tables of its own"
    root = _pooled(counts.root, {_ROOT_COMPLETE: model.complete or model.uniform_fragment_root})
    if model.uniform_fragment_root:
        root = root * [[0], [1]]
    child = _pooled(counts.child, {_ACROSS: model.across, _VALENCE: model.valence})
    stop = _pooled(counts.stop, {_COMPLETE: model.complete})
    if model.back_off:
        return _backed_off(Tables(root, child, stop), counts, model)
    stop = _stop_contexts(stop, model.stop_by)
    outcomes = (root, _ROOT), (child, _CHILD), (stop, _DECISION)
    return Tables(*(_normalised(table + model.smoothing, axis) for table, axis in outcomes))


def log_prior(tables: Tables, model: Model) -> float:
    """Adding a count to every rule maximises the log likelihood plus this. Backing off maximises nothing, and has 0."""
    if model.back_off or not model.smoothing:
        return 0.0
    # The stops of halves with a child repeat along the axis that the model ignores.
    later = tables.stop[:, :, :, :-1]
    later = {"head": later[:, :, :, :1], "edge": later[:1], "both": later}[model.stop_by]
    rules = tables.root, tables.child, tables.stop[:, :, :, -1], later
    return model.smoothing * float(sum(np.log(part).sum() for part in rules))


def _pooled(table: Floats, kept: dict[int, bool]) -> Floats:
    for axis in (axis for axis, keep in kept.items() if not keep):
        before = (slice(None),) * axis
        table = table[(*before, slice(1))] + table[(*before, slice(1, 2))]
    return table


def _normalised(table: Floats, axis: int) -> Floats:
    """A context with no counts at all gets the uniform distribution."""
    shares = np.array(table, np.float64, order="C")
    _normalise(shares.reshape(prod(table.shape[:axis]), table.shape[axis], prod(table.shape[axis + 1 :])))
    return shares


@kernel
def _normalise(table: Floats) -> None:
    """Along the middle axis, which is too short for numpy to be quick on."""
    for before in range(len(table)):
        for after in range(table.shape[2]):
            total = 0.0
            for outcome in range(table.shape[1]):
                total += table[before, outcome, after]
            for outcome in range(table.shape[1]):
                count = table[before, outcome, after]
                table[before, outcome, after] = count / total if total > 0 else 1 / table.shape[1]


def _stop_contexts(stop: Floats, stop_by: str) -> Floats:
    """Pool the counts of halves that have a child, over the heads or the edges that the model ignores."""
    if stop_by == "both":
        return stop
    pooled = stop.copy()
    pooled[:, :, :, :-1] = stop[:, :, :, :-1].sum(_EDGE if stop_by == "head" else _HEAD, keepdims=True)
    return pooled


def _backed_off(fine: Tables, counts: Counts, model: Model) -> Tables:
    """Each distribution is its own counts plus `back_off` counts from the next coarser one, down to tags alone."""
    tags = numbered(counts.categories.tags)[1]
    edge_tags = np.append(tags, tags.max() + 1)

    def leaning(table: Floats, coarser: Floats, axis: int) -> Floats:
        return (table + model.back_off * coarser) / (table.sum(axis, keepdims=True) + model.back_off)

    # A child is a tag given its head, and then a category given that tag and its head's tag.
    by_head = _by_tag(fine.child, tags, _CHILD)
    by_head_tag = _by_tag(by_head, tags, _HEAD)
    coarsest = _normalised(by_head_tag.sum((_ACROSS, _VALENCE), keepdims=True) + model.smoothing, _CHILD)
    tag = leaning(by_head, leaning(by_head_tag, coarsest, _CHILD)[tags], _CHILD)
    chosen = _by_tag(fine.child.sum((_ACROSS, _VALENCE)), tags, _HEAD)
    overall = chosen.sum((_HEAD, _SIDE)) + fine.root.sum(_ROOT_COMPLETE) + model.smoothing
    overall /= np.bincount(tags, overall)[tags]
    category = (chosen + model.back_off * overall) / (_by_tag(chosen, tags, -1)[..., tags] + model.back_off)
    child = tag[:, :, :, tags] * category[tags][:, :, None, :, None]
    root_tag = _normalised(_by_tag(fine.root, tags, _ROOT) + model.smoothing, _ROOT)
    root = leaning(fine.root, root_tag[:, tags] * overall, _ROOT)

    # A half with a child is known by its edge's category, and one without by its head's.
    by_edge = _by_tag(fine.stop, tags, _HEAD)
    by_tags = _by_tag(by_edge, edge_tags, _EDGE)
    coarsest = _normalised(_stop_contexts(by_tags.sum(_COMPLETE, keepdims=True), "head") + model.smoothing, _DECISION)
    coarse = leaning(_stop_contexts(by_tags, model.stop_by), coarsest, _DECISION)[:, :, :, edge_tags]
    stop = leaning(_stop_contexts(by_edge, model.stop_by), coarse, _DECISION)[tags]
    stop[:, :, :, -1] = leaning(fine.stop[:, :, :, -1], coarse[tags, :, :, -1], -1)
    return Tables(root, child, stop)


def _by_tag(table: Floats, tags: Ints, axis: int) -> Floats:
    """Sum the categories of each tag along an axis."""
    if np.array_equal(tags, np.arange(len(tags))):
        return table
    order = np.argsort(tags, kind="stable")
    return np.add.reduceat(table.take(order, axis), np.searchsorted(tags[order], np.arange(tags.max() + 1)), axis)
