"""The net: a tagger, an arc scorer and a labeller over one stack of layers. `autograd` differentiates this code.

A layer adds to each token's state what it makes of that state and of two summaries of other tokens: those on its left
and right, or its head and its children.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd.extend import defvjp, primitive
from autograd.tracer import getval

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.donors import LABELS
from lateen.data.draft.tokens import TAGS
from lateen.data.draft.weights import Net
from lateen.kernels.draft.batches import Batch
from lateen.kernels.draft.memory import remembered

Weights = Mapping[str, Floats]
Dropout = Callable[[Floats, float], Floats]

_EDGES = np.array([0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 22])
_DISTANCES = 2 * len(_EDGES) - 1
_ARC_WIDTH = 64
_NEVER = np.float32(-1e4)


class Scores(NamedTuple):
    """Logs of probabilities."""

    states: Floats
    tags: Floats
    """[sentence * place, tag]"""
    arcs: list[Floats]
    """[sentence, child, head], with the root on the diagonal: before each `own` layer, and at the end."""


def new_net(columns: int, width: int, layers: list[str], rng: np.random.Generator) -> Net:
    weights: dict[str, Floats] = {}

    def linear(name: str, inputs: int, outputs: int, scale: float = 1) -> None:
        weights[name] = rng.standard_normal((inputs + 1, outputs), np.float32) * np.float32(scale / np.sqrt(inputs))

    linear("input", columns, width)
    for number, layer in enumerate(layers):
        for part in ("gates", "values") if layer == "line" else ("head", "children"):
            linear(f"{number} {part}", width, width if layer == "line" else width // 2)
        linear(f"{number} hidden", 2 * width, 3 * width // 2)
        linear(f"{number} output", 3 * width // 2, width, 0.5)
        if layer == "line":  # Some channels hold the last token, and some the last dozen.
            weights[f"{number} gates"][-1] += np.tile(np.linspace(-2, 2, width // 2, dtype=np.float32), 2)
    for name in [*(str(number) for number, layer in enumerate(layers) if layer == "own"), "last"]:
        for end in "child", "head":
            linear(f"{name} as {end}", width, _ARC_WIDTH, 0.35)
            linear(f"{name} {end}'s distances", width, _DISTANCES, 0.1)
        linear(f"{name} trust", width, 1, 0.1)
    linear("tags", width, len(TAGS), 0.1)
    linear("pair", 2 * width + _DISTANCES, width)
    linear("labels", width, len(LABELS), 0.1)
    return Net.of(layers, weights)


def no_dropout(values: Floats, _: float) -> Floats:
    return values


def scores(layers: list[str], weights: Weights, batch: Batch, dropout: Dropout = no_dropout) -> Scores:
    states, arcs = _linear(weights, "input", dropout(batch.features, 1.5)), []
    for number, layer in enumerate(layers):
        seen = _normalised(states)
        if layer == "line":
            gates, values = (_linear(weights, f"{number} {part}", seen) for part in ("gates", "values"))
            others = [remembered(gates, values, batch.lengths)]
        else:
            if layer == "own":
                arcs.append(_arcs(weights, str(number), seen, batch))
            links = np.exp(getval(arcs[-1])) if layer == "own" else np.asarray(batch.induced)
            others = _along_arcs(weights, number, seen, links * batch.is_pair)
        hidden = _rectified(_linear(weights, f"{number} hidden", anp.concatenate([seen, *others], axis=1)))
        states = states + _linear(weights, f"{number} output", dropout(hidden, 1))
    states = dropout(_normalised(states), 0.5)
    return Scores(
        states, _log_softmax(_linear(weights, "tags", states)), [*arcs, _arcs(weights, "last", states, batch)]
    )


def label_scores(weights: Weights, states: Floats, heads: Ints) -> Floats:
    """[sentence * place, label] for these heads, which are [sentence, place] from 0, and a root's own place."""
    length = heads.shape[1]
    above = (np.eye(length, dtype=np.float32)[heads] @ states.reshape(*heads.shape, -1)).reshape(heads.size, -1)
    distances = np.eye(_DISTANCES, dtype=np.float32)[_distance_classes(heads - np.arange(length))]
    pairs = anp.concatenate([states, above, 3 * distances.reshape(heads.size, -1)], axis=1)
    return _log_softmax(_linear(weights, "labels", _rectified(_linear(weights, "pair", pairs))))


def _arcs(weights: Weights, name: str, states: Floats, batch: Batch) -> Floats:
    """How well the two ends fit, what each expects of the distance, and how far the child trusts the induced arcs."""
    length = batch.tokens.shape[1]

    def read(part: str) -> Floats:
        return _linear(weights, f"{name} {part}", states).reshape(*batch.tokens.shape, -1)

    def by_distance(end: str) -> Floats:
        return anp.swapaxes(anp.swapaxes(read(f"{end}'s distances"), 0, 1) @ _distance_table(length), 0, 1)

    total = read("as child") @ anp.swapaxes(read("as head"), 1, 2)
    total = total + by_distance("child") + anp.swapaxes(by_distance("head"), 1, 2)
    if batch.induced is not None:
        total = total + read("trust") * np.log(batch.induced + np.float32(0.05))
    return _log_softmax(total + _NEVER * ~batch.is_token[:, None, :])


def _along_arcs(weights: Weights, number: int, states: Floats, links: Floats) -> list[Floats]:
    """Each token's expected head, and the sum of its expected children."""
    links = links * (1 - np.eye(links.shape[1], dtype=np.float32))
    found: list[Floats] = []
    for part, matrix in ("head", links), ("children", links.swapaxes(1, 2) / 2):
        values = _linear(weights, f"{number} {part}", states).reshape(*links.shape[:2], -1)
        found.append((matrix @ values).reshape(len(states), -1))
    return found


def _distance_classes(steps: Ints) -> Ints:
    return len(_EDGES) - 1 + np.sign(steps) * (np.searchsorted(_EDGES, np.abs(steps), side="right") - 1)


@cache
def _whole_distance_table(length: int) -> Floats:
    classes = _distance_classes(np.arange(length) - np.arange(length)[:, None])
    return (classes[:, None, :] == np.arange(_DISTANCES)[:, None]).astype(np.float32)


def _distance_table(length: int) -> Floats:
    """[token, class of distance, other token]"""
    return _whole_distance_table(1 << length.bit_length())[:length, :, :length]


def _linear(weights: Weights, name: str, values: Floats) -> Floats:
    return _affine(values, weights[name])


@primitive
def _affine(values: Floats, matrix: Floats) -> Floats:
    """The matrix's last row is the bias."""
    product = values @ matrix[:-1]
    product += matrix[-1]
    return product


defvjp(
    _affine,
    lambda _, values, matrix: lambda slopes: slopes @ matrix[:-1].T,
    lambda _, values, matrix: (
        lambda slopes: np.vstack([values.T @ slopes, np.ones(len(slopes), slopes.dtype) @ slopes])
    ),
)


def _rectified(values: Floats) -> Floats:
    return values * (getval(values) > 0)


def _normalised(values: Floats) -> Floats:
    mean = np.full((values.shape[1], 1), 1 / values.shape[1], np.float32)
    return values * (1 / anp.sqrt((values * values) @ mean + 1e-5))


def _log_softmax(values: Floats) -> Floats:
    values = values - getval(values).max(-1, keepdims=True)
    return values - anp.log(anp.sum(anp.exp(values), axis=-1, keepdims=True))
