"""A curriculum as a chain of stages, which can stand wherever an optimizer does."""

from dataclasses import dataclass, field

from lateen.data.curricula import Guard
from lateen.data.grammar import DMV, AnyModel
from lateen.kernels.curricula.weightings import Weighting, length_binary
from lateen.kernels.em import MAX_STEPS
from lateen.workflows.curricula.operators import last_lesson, lesson, part_of
from lateen.workflows.stages import Stage


@dataclass(frozen=True)
class Syllabus:
    """A stage for each length from the first to the last, where every sentence counts alike."""

    weighting: Weighting = length_binary
    first_length: int = 3
    last_length: int = 30
    decay: float = 2.0
    guard: Guard = field(default_factory=Guard)


# Spitkovsky, Alshawi and Jurafsky (2010): add-one smoothing, and every stage runs until it converges.
_UNGUARDED = Guard(first_smoothing=1.0, last_smoothing=1.0, steps=MAX_STEPS)
BABY_STEPS = Syllabus(first_length=1, last_length=45, guard=_UNGUARDED)
LESS_IS_MORE = Syllabus(first_length=15, last_length=15, guard=_UNGUARDED)


def lessons(
    counts: Stage, view: Stage, syllabus: Syllabus, model: AnyModel = DMV, dev: Stage | None = None
) -> list[Stage]:
    """Every stage, in order. Each stops by the likelihood of the view `dev`, or without one by that of `view`."""
    stages = []
    for length in range(syllabus.first_length, syllabus.last_length):
        counts = lesson(counts, view, dev, model, syllabus.guard, syllabus.weighting, length, syllabus.decay)
        stages.append(counts := counts.named(f"length {length}"))
    return [*stages, last_lesson(counts, view, dev, model, syllabus.guard.last_smoothing).named("all sentences")]


def curriculum(
    counts: Stage, view: Stage, syllabus: Syllabus, model: AnyModel = DMV, dev: Stage | None = None
) -> Stage:
    """The counts that a curriculum ends with."""
    return lessons(counts, view, syllabus, model, dev)[-1]


def hold_out(view: Stage, seed: int = 0) -> tuple[Stage, Stage]:
    """Nine tenths of a view to learn from, and a tenth for `dev`."""
    return part_of(view, False, seed).named("training part"), part_of(view, True, seed).named("held-out part")
