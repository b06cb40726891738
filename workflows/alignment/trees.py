"""Trees for one side of a parallel text: from its file, from a model that the user names, or induced."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import sound_heads
from lateen.data.arrays import Bools, Ints, owners
from lateen.data.column import Column
from lateen.data.heads import NO_HEAD
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.workflows import models
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.operators import consensus
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, inline, source, transform


class SideTrees(NamedTuple):
    heads: Stage
    """For every token; NO_HEAD throughout a sentence with a cycle."""
    cyclic: Bools
    origins: dict[str, int]
    """How many sentences have their tree from where."""

    @classmethod
    def of(cls, treebank: Treebank, fill: Callable[[Treebank], Stage], origin: str) -> "SideTrees":
        """`fill` gives the heads of the sentences in which some token has none."""
        sentences, heads = owners(treebank.offsets), sound_heads(treebank)
        lacking, unsound = (treebank.sentences_with(column == NO_HEAD) for column in (treebank.given_heads, heads))
        stage = source(heads, "heads")
        if lacking.any():
            stage = merged_heads(stage, lacking[sentences], fill(treebank.take(np.flatnonzero(lacking))))
        return cls(stage, unsound & ~lacking, {"given": int((~lacking).sum()), origin: int(lacking.sum())})


@inline
def merged_heads(given: Ints, lacking: Bools, found: Ints) -> Ints:
    heads = given.copy()
    heads[lacking] = found
    return heads


@transform
def parse_heads(model: models.ParsingModel, words: Column, offsets: Ints) -> Ints:
    """The heads that `lateen parse` would give the tokens of `Treebank.of_words`."""
    return models.parse(model, Treebank.of_words(words, offsets)).heads.astype(np.int32)


def parsed_heads(model: models.ParsingModel, treebank: Treebank) -> Stage:
    """The heads of a treebank's tokens under a model that the user names."""
    models.check_text(model, treebank)
    return _heads_by(source(model, "model"), treebank)


def induced_heads(text: Text, reading: Reading, treebank: Treebank) -> Stage:
    """The heads of a treebank's tokens under the grammar that `Induce` learns from a text."""
    return _heads_by(consensus(induce(text), reading, text.prior).named("grammar"), treebank)


def _heads_by(model: Stage, treebank: Treebank) -> Stage:
    return parse_heads(model, treebank.column("words").map(str), treebank.offsets).named("parse")
