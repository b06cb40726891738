"""Fitting a net to examples."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.inputs import Supervision
from lateen.data.draft.weights import Net
from lateen.kernels.draft.batches import Batch, Batches
from lateen.kernels.draft.net import Dropout, Weights, label_scores, scores
from lateen.kernels.draft.serial import one_blas_thread
from lateen.kernels.monitor import Monitor

_STEPS_A_REPORT = 200


@dataclass(frozen=True)
class Schedule:
    """Of AdamW."""

    epochs: float
    rate: float
    batch: int = 1200
    """In tokens."""
    dropout: float = 0.1
    decay: float = 0.1

    def rate_at(self, step: int, steps: int) -> float:
        """It rises for a twentieth of the steps, and then falls to nothing."""
        return self.rate * min(20 * (step + 1) / steps, (1 - step / steps) / 0.95)


@one_blas_thread
def trained(net: Net, examples: Supervision, schedule: Schedule, seed: int, monitor: Monitor | None = None) -> Net:
    """A net that has gone on from this one. An interrupted run resumes to the same weights."""
    monitor = monitor or Monitor()
    start, weights, means, squares = monitor.resume() or (0, *_fresh_state(net))
    batches, losses = Batches(examples.inputs), []
    steps = int(np.ceil(schedule.epochs * len(batches.groups(schedule.batch))))
    for step, sentences in enumerate(islice(_epochs(batches, schedule.batch, seed), start, steps), start):
        dropout = _dropout(schedule.dropout, np.random.default_rng([seed, 1, step]))
        batch = batches.of(sentences)
        total, slopes = value_and_grad(loss)(weights, net.layers, batch, examples, dropout)
        losses.append(float(total) / batch.lengths.sum())
        for name, slope in slopes.items():
            slope = slope / np.float32(schedule.batch)
            means[name] += 0.1 * (slope - means[name])
            squares[name] += 0.01 * (slope * slope - squares[name])
            change = means[name] / (np.sqrt(squares[name] / (1 - 0.99 ** (step + 1))) + 1e-8)
            weights[name] -= schedule.rate_at(step, steps) * (change + schedule.decay * weights[name])
        if (step + 1) % _STEPS_A_REPORT == 0:
            monitor.step((step + 1) / steps, loss=float(np.mean(losses[-_STEPS_A_REPORT:])))
            monitor.checkpoint([step + 1, weights, means, squares])
    return Net.of(net.layers, weights)


def loss(weights: Weights, layers: list[str], batch: Batch, examples: Supervision, dropout: Dropout) -> Floats:
    """The summed cross-entropy of the tags, the heads and the labels that are known."""
    found, answers = scores(layers, weights, batch, dropout), (examples.tags, examples.heads, examples.labels)
    tags, heads, labels = (np.where(batch.is_token, answer[batch.tokens], -1) for answer in answers)
    places = np.where(heads > 0, heads - 1, np.arange(heads.shape[1]))
    total = _of_answers(found.tags, tags.ravel())
    total += _of_answers(label_scores(weights, found.states, places), np.where(heads < 0, -1, labels).ravel())
    for arcs in found.arcs:
        total += (1 if arcs is found.arcs[-1] else 0.5) * _of_answers(arcs, np.where(heads < 0, -1, places))
    return total


def _of_answers(logs: Floats, answers: Ints) -> Floats:
    return -anp.sum(logs * (answers[..., None] == np.arange(logs.shape[-1])))


def _fresh_state(net: Net) -> list[dict[str, Floats]]:
    return [{name: scale * weight.astype(np.float32) for name, weight in net.weights.items()} for scale in (1, 0, 0)]


def _epochs(batches: Batches, size: int, seed: int) -> Iterator[Ints]:
    for epoch in count():
        yield from batches.groups(size, np.random.default_rng([seed, 0, epoch]))


def _dropout(rate: float, rng: np.random.Generator) -> Dropout:
    def drop(values: Floats, severity: float) -> Floats:
        threshold = round(256 * rate * severity)
        noise = rng.bit_generator.random_raw(values.size // 8 + 1).view(np.uint8)[: values.size]
        return values * ((noise >= threshold) * np.float32(256 / (256 - threshold))).reshape(values.shape)

    return drop
