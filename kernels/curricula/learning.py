"""One stage of a curriculum: weighted EM, guarded against over-fitting."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.curricula import Guard
from lateen.data.errors import InputError
from lateen.data.grammar import AnyModel, Counts, View
from lateen.kernels.curricula.weightings import Lesson, Weighting
from lateen.kernels.em import MAX_STEPS, Step, run_em
from lateen.kernels.grammar.unlexicalised import CategoryChart, read_as
from lateen.kernels.grammar.view_chart import cross_entropy
from lateen.kernels.monitor import Monitor

TOLERANCE = 1e-5
"""A stage ends when a step gains less than this, in bits per word."""
_NEGLIGIBLE = 1e-4


def learn_lesson(
    counts: Counts, view: View, dev: View | None, model: AnyModel, guard: Guard,
    weighting: Weighting, length: int, decay: float, monitor: Monitor | None = None,
) -> Counts:  # fmt: skip
    """A stage before the last. The held-out text, if there is any, is weighted as the training text is."""
    if not len(view.corpus):
        return counts
    # Unsmoothed counts could make a sentence impossible, and so infinitely hard.
    fallback = replace(model, smoothing=guard.first_smoothing)
    smoothed = counts if counts.model.smoothing else read_as(counts, fallback, view)

    def weights_of(text: View) -> Floats:
        weights = np.asarray(weighting(Lesson(text.corpus, length, decay, smoothed)), float)
        if weights.shape != (len(text.corpus),) or not ((weights >= 0) & (weights <= 1)).all():
            raise InputError(f"the weighting {weighting.__name__} must give each sentence one weight from 0 to 1")
        return weights

    due = weighted(dev, weights_of(dev)) if dev and len(dev.corpus) else None
    return learn_weighted(counts, view, weights_of(view), due, model, guard, monitor)


def learn_weighted(
    counts: Counts, view: View, weights: Floats, dev: View | None, model: AnyModel, guard: Guard,
    monitor: Monitor | None = None,
) -> Counts:  # fmt: skip
    """A few steps on weighted sentences, with smoothing that is the heavier the fewer words have come in."""
    share = float(np.average(weights, weights=view.corpus.lengths))
    smoothing = guard.last_smoothing + (guard.first_smoothing - guard.last_smoothing) * (1 - share)
    if monitor:
        monitor.note(share=share, smoothing=smoothing)
    return _em_with_held_out(
        counts, weighted(view, weights), dev, replace(model, smoothing=smoothing), guard.steps, monitor
    )


def learn_everything(
    counts: Counts, view: View, dev: View | None, model: AnyModel, smoothing: float, monitor: Monitor | None = None
) -> Counts:
    """The last stage, where all sentences count alike. With no stage before it, this is plain EM."""
    if monitor:
        monitor.note(share=1.0, smoothing=smoothing)
    return _em_with_held_out(counts, view, dev, replace(model, smoothing=smoothing), MAX_STEPS, monitor)


def held_out_cross_entropy(counts: Counts, dev: View) -> float:
    """In bits per word, of all the held-out text and without the prior, so that any two stages can be compared."""
    chart = CategoryChart(replace(dev, prior=None))
    return cross_entropy(chart.log_likelihoods(counts), dev)


def weighted(view: View, weights: Floats) -> View:
    """The view under further weights, without the sentences that hardly count."""
    kept = np.flatnonzero(weights >= _NEGLIGIBLE)
    product = weights if view.weights is None else weights * view.weights
    return replace(view, corpus=view.corpus.subset(kept), weights=product[kept])


def _em_with_held_out(
    counts: Counts, view: View, dev: View | None, model: AnyModel, steps: int, monitor: Monitor | None
) -> Counts:
    """Soft EM until the held-out text, or without one the training text, gets no likelier."""
    start, chart = read_as(counts, model, view), CategoryChart(view)
    if not len(view.corpus):
        return start
    held_out = CategoryChart(dev) if dev and len(dev.corpus) else None

    def evaluate(counts: Counts) -> dict[str, Step]:
        step = chart.soft_step(counts)
        if held_out:
            step = Step(cross_entropy(held_out.log_likelihoods(counts), held_out.view), step.counts)
        return {"cross_entropy": step}

    return run_em(start, evaluate, monitor, steps, TOLERANCE)[0]
