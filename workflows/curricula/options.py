"""The options that curriculum tasks share. Each is called with the task's own default."""

from functools import partial
from typing import Any

from lateen.data.corpus import MAX_WORDS
from lateen.workflows.curricula.networks import Syllabus
from lateen.workflows.grammar.starts import STARTS
from lateen.workflows.stages.options import choice_option, number_option

_LEAST_SMOOTHING = 1e-9

first_length = partial(number_option, description="The length that the first stage is about.", least=1, most=MAX_WORDS)
max_length = partial(number_option, description="Use sentences of up to this many words.", least=1, most=MAX_WORDS)
first_smoothing = partial(
    number_option, description="Added to every count at first; it fades as words come in.", least=_LEAST_SMOOTHING
)
last_smoothing = partial(number_option, description="Added to every count in the last stage.", least=_LEAST_SMOOTHING)
steps = partial(number_option, description="The most steps of EM in any stage but the last.", least=1)
stop = partial(choice_option, choices=("dev", "training"), description="The text whose likelihood ends a stage.")
start = partial(
    choice_option,
    choices=STARTS,
    description="Equal probabilities, short arcs, or the counts of random trees.",
)


def unguarded(syllabus: Syllabus) -> tuple[Any, ...]:
    """The lengths, the smoothing, the steps and the stop of a published curriculum, which holds nothing out."""
    guard = syllabus.guard
    lengths = first_length(syllabus.first_length), max_length(syllabus.last_length)
    smoothing = first_smoothing(guard.first_smoothing), last_smoothing(guard.last_smoothing)
    return *lengths, *smoothing, steps(guard.steps), stop("training")
