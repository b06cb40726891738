"""A text with the trees that a model gave it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of, offsets_of
from lateen.data.column import Column
from lateen.data.errors import counted
from lateen.data.formats import conllu
from lateen.data.heads import NO_HEAD, head_indices
from lateen.data.parser import LabelledTrees
from lateen.data.reading import Reading
from lateen.data.same_words import check_same_words
from lateen.data.tags import tagsets
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import Gold, has_labels
from lateen.workflows.reports.trees import Tree

_TREES_DRAWN, _TREES_AT_ONCE = 5, 1000


@dataclass(frozen=True, repr=False)
class ParsedText:
    """Indexing gives a sentence's Tree, beside the gold one if the text came with it."""

    treebank: Treebank
    heads: Ints
    """For every token: from 1 within its sentence, and 0 for the root."""
    labels: Column
    confidence: Floats
    """The posterior of each token's arc; NaN for punctuation, and where the model has none."""
    tagged: Treebank
    """The text with the tags that the model read or predicted."""
    tags: str = "auto"
    """The column of tags to show."""

    @classmethod
    def of(
        cls,
        treebank: Treebank,
        reading: Reading,
        word_heads: Ints,
        confidence: Floats,
        known: Ints | None = None,
    ) -> "ParsedText":
        """From a parse of the words alone. `known` heads of punctuation are kept where they are words."""
        from lateen.kernels.trees import plain_labels, with_punctuation

        is_mark = reading.punctuation(treebank)
        heads = with_punctuation(word_heads, treebank.offsets, is_mark)
        if known is not None:
            heads = np.where(is_mark & (known > 0) & ~is_mark[head_indices(known, treebank.offsets)], known, heads)
        posteriors = np.full(len(heads), np.nan)
        posteriors[~is_mark] = confidence
        return cls(
            treebank,
            heads,
            plain_labels(heads, is_mark),
            posteriors,
            treebank,
            "auto" if reading.tags == "induced" else reading.tags,
        )

    @classmethod
    def of_tokens(cls, treebank: Treebank, trees: LabelledTrees, tagged: Treebank) -> "ParsedText":
        """From a parse of all the tokens, punctuation included."""
        return cls(treebank, trees.heads, trees.labels, np.full(len(trees.heads), np.nan), tagged)

    def __len__(self) -> int:
        return len(self.treebank)

    def __iter__(self) -> Iterator[Tree]:
        for first in range(0, len(self), _TREES_AT_ONCE):
            yield from self[first : first + _TREES_AT_ONCE]

    @overload
    def __getitem__(self, number: int) -> Tree: ...
    @overload
    def __getitem__(self, number: slice) -> list[Tree]: ...
    def __getitem__(self, number: int | slice) -> Tree | list[Tree]:
        chosen = range(len(self))[number]
        trees = _trees(self.tagged, [chosen] if isinstance(chosen, int) else chosen, self.tags, *self._drawn)
        return trees[0] if isinstance(chosen, int) else trees

    def __repr__(self) -> str:
        return f"<ParsedText of {counted(len(self), 'sentence')}>"

    def _repr_html_(self) -> str:
        trees = "".join(tree._repr_html_() for tree in self[:_TREES_DRAWN])
        return trees + (f"<p>… and {len(self) - _TREES_DRAWN:,} more</p>" if len(self) > _TREES_DRAWN else "")

    @cached_property
    def _drawn(self) -> tuple[Ints, Ints | None, Column | None]:
        """Heads, gold heads and labels. Punctuation is not scored, so it gets no arcs."""
        text = self.treebank
        is_hung = tagsets.punctuation(self.tagged) & np.isnan(self.confidence)
        gold = _scored_heads(text) if text.has_trees else None
        return np.where(is_hung, NO_HEAD, self.heads), gold, self.labels if has_labels(self.labels) else None

    def conllu(self, confidence: bool = False) -> str:
        return self.encoded(confidence).decode()

    def encoded(self, confidence: bool = False, first: int = 1) -> bytes:
        """`conllu()` in UTF-8. Sentences with no id are numbered from `first`."""
        shown = self.confidence if confidence else None
        return conllu.write(conllu.with_trees(conllu.completed(self.tagged, first), self.heads, self.labels, shown))


def given_trees(treebank: Treebank, gold: Treebank | None = None, sentences: slice = slice(None)) -> list[Tree]:
    """The trees that a file holds, with their labels, and beside those of `gold`."""
    if gold:
        check_same_words(gold, treebank)
    chosen, gold_heads = range(len(treebank))[sentences], _scored_heads(gold) if gold else None
    return _trees(treebank, chosen, "auto", treebank.heads, gold_heads, treebank.column("labels"))


def _trees(
    text: Treebank, sentences: Sequence[int], tags: str, heads: Ints, gold: Ints | None, labels: Column | None = None
) -> list[Tree]:
    """`heads`, `gold` and `labels` are for all the text's tokens."""
    chosen = np.array(sentences, int)
    tokens, offsets = items_of(text.offsets, chosen), offsets_of(text.lengths[chosen])
    columns: list[list[Any]] = [
        text.column("forms").strings(tokens),
        tagsets.tag_column(text, tags).strings(tokens),
        heads[tokens].tolist(),
        [] if gold is None else gold[tokens].tolist(),
        [] if labels is None else labels.strings(tokens),
    ]
    trees = []
    for start, end in pairwise(offsets.tolist()):
        words, own_tags, own_heads, gold_heads, own_labels = [column[start:end] for column in columns]
        has_gold = gold_heads.count(NO_HEAD) < len(gold_heads)
        trees.append(Tree(words, own_tags, own_heads, gold_heads if has_gold else None, own_labels or None))
    return trees


def _scored_heads(treebank: Treebank) -> Ints:
    gold = Gold(treebank)
    return np.where(gold.scored, gold.heads, NO_HEAD)
