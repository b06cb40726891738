"""Trees for one side of a parallel text: from its file, from a model that the user names, or induced."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import sound_heads
from lateen.data.arrays import Bools, Ints, owners
from lateen.data.corpus import Corpus
from lateen.data.grammar import Grammar
from lateen.data.parser import Pipeline, Sentences
from lateen.data.reading import Reading
from lateen.data.treebank import NO_HEAD, Treebank
from lateen.workflows.grammar.induce import induce
from lateen.workflows.grammar.operators import consensus, parse
from lateen.workflows.grammar.parsed_text import check_tags
from lateen.workflows.grammar.text import Text
from lateen.workflows.parser.operators import annotate
from lateen.workflows.stages import Stage, inline, source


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
        lacking, unsound = (
            np.bincount(sentences[column == NO_HEAD], minlength=len(treebank)) > 0
            for column in (treebank.given_heads, heads)
        )
        stage = source(heads, "heads")
        if lacking.any():
            stage = merged_heads(stage, lacking[sentences], fill(treebank.take(np.flatnonzero(lacking))))
        return cls(stage, unsound & ~lacking, {"given": int((~lacking).sum()), origin: int(lacking.sum())})


@inline
def merged_heads(given: Ints, lacking: Bools, found: Ints) -> Ints:
    heads = given.copy()
    heads[lacking] = found
    return heads


@inline
def token_heads(parsed: list, offsets: Ints, is_mark: Bools) -> Ints:
    from lateen.kernels.trees import with_punctuation

    return with_punctuation(parsed[0], offsets, is_mark)


@inline
def drafted_heads(parsed: Sentences) -> Ints:
    return parsed.drafted.heads.astype(np.int32)


def parsed_heads(model: Grammar | Pipeline, treebank: Treebank) -> Stage:
    """The heads that `lateen parse` would give."""
    if isinstance(model, Grammar):
        corpus = model.reading.corpus(treebank)
        check_tags(model.members[0].categories, corpus, treebank)
        return _heads_by(source(model, "grammar"), model.reading, corpus, treebank)
    if model.tagger:
        model.columns.check_tags(model.tagger.names, treebank, "give this side as tokenised lines")
    return drafted_heads(annotate(model, model.columns.read(treebank), model.columns.given(treebank)).named("parse"))


def induced_heads(text: Text, reading: Reading, treebank: Treebank) -> Stage:
    """The heads of a treebank's tokens under the grammar that `Induce` learns from a text."""
    grammar = consensus(induce(text), reading, text.prior).named("grammar")
    return _heads_by(grammar, reading, reading.corpus(treebank), treebank)


def _heads_by(grammar: Stage, reading: Reading, corpus: Corpus, treebank: Treebank) -> Stage:
    return token_heads(parse(grammar, corpus, False), treebank.offsets, reading.punctuation(treebank))
