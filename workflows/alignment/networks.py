"""The networks that align a parallel text."""

from lateen.data.alignment import Bitext
from lateen.workflows.alignment.operators import model_1, swapped, symmetrise_links, word_aligner
from lateen.workflows.stages import Stage, source


def model_1_senses(bitext: Stage) -> list[Stage]:
    return [model_1(bitext).named("forward Model 1"), model_1(swapped(bitext)).named("backward Model 1")]


def word_senses(bitext: Stage) -> Stage:
    """The senses of both directions, from words and tags alone."""
    return word_aligner(bitext, model_1_senses(bitext))


def word_links(bitext: Bitext) -> Stage:
    """The `Links` of a parallel text, with no need of trees."""
    text = source(bitext, "bitext")
    return symmetrise_links(text, word_senses(text)).named("word links")
