"""The operators of learned reordering."""

from dataclasses import replace

from lateen.data.alignment import Links, Side
from lateen.data.arrays import Ints
from lateen.data.categories import Categories
from lateen.data.permutation.reorderer import Examples, Reorderer, Tagging
from lateen.kernels import permutation
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, optimizer, transform


@transform
def target_order(text: Side, links: Links, pairs: Ints) -> Examples:
    """The source sentences in the order of their translations."""
    return Examples.of(text, links, pairs)


@inline
def with_classes(tagging: Tagging, classes: Categories) -> Tagging:
    return replace(tagging, classes=classes)


@optimizer
def pair_learner(
    training: Examples, dev: Examples, tagging: Tagging, learner: str, features: str, epochs: int,
    *, seed: int, monitor: Monitor,
) -> Reorderer:  # fmt: skip
    return permutation.learn_reorderer(training, dev, tagging, learner, features, epochs, seed, monitor)


@transform
def apply_reorderer(model: Reorderer, examples: Examples) -> Ints:
    return permutation.reorder(model, examples.text)
