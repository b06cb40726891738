"""The networks that align a parallel text, and that project a grammar over it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lateen.data.alignment import CONFIGURATIONS, Bitext
from lateen.data.corpus import MAX_WORDS
from lateen.data.grammar import RICH
from lateen.workflows.alignment.operators import (
    beliefs,
    guide,
    guided_em,
    model_1,
    projected_arcs,
    swapped,
    symmetrise_links,
    tree_aligner,
    word_aligner,
)
from lateen.workflows.grammar.operators import soft_em
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, source

_IMPUTING_STEPS = 10


class Alignment(NamedTuple):
    links: Stage
    directions: list[Stage]


def model_1_senses(bitext: Stage) -> list[Stage]:
    return [model_1(bitext).named("forward Model 1"), model_1(swapped(bitext)).named("backward Model 1")]


def word_senses(bitext: Stage, jump_power: float = 1.0) -> Stage:
    """The senses of both directions, from words and tags alone."""
    return word_aligner(bitext, model_1_senses(bitext), jump_power)


def word_links(bitext: Bitext | Stage, jump_power: float = 1.0) -> Stage:
    """The `Links` of a parallel text, with no need of trees."""
    text = bitext if isinstance(bitext, Stage) else source(bitext, "bitext")
    return symmetrise_links(text, beliefs(word_senses(text, jump_power))).named("word links")


def tree_links(
    bitext: Stage, senses: Stage, heads: Sequence[Stage], allowed: Sequence[str] = CONFIGURATIONS
) -> Alignment:
    """Fork the word aligner's senses into a quasi-synchronous model for each direction, and join their links."""
    directions = [
        tree_aligner(bitext, heads, senses, name == "backward", allowed).named(f"{name} EM")
        for name in ("forward", "backward")
    ]
    return Alignment(symmetrise_links(bitext, directions).named("links"), directions)


@dataclass(frozen=True)
class Projection:
    """Ways to learn counts for the target from a parsed source."""

    bitext: Stage
    senses: Stage
    source_heads: Stage
    words: Stage
    """Which of the bitext's target tokens are the words of `text`."""
    text: Text

    def quasi_synchronous(self, allowed: Sequence[str] = CONFIGURATIONS) -> Stage:
        guidance = guide(self.bitext, self.source_heads, self.senses, self.words)
        return guided_em(self.text.raw(MAX_WORDS), guidance, RICH, allowed).named("guided EM")

    def hard(self, whole_trees: bool) -> Stage:
        """Count the trees that links fix entirely; or keep every projected arc, and let EM impute the others."""
        links = symmetrise_links(self.bitext, beliefs(self.senses)).named("word links")
        view = projected_arcs(self.text.raw(MAX_WORDS), self.bitext, self.source_heads, links, self.words, whole_trees)
        return soft_em(self.text.nothing, view, RICH, 1 if whole_trees else _IMPUTING_STEPS, None)
