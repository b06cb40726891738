"""A text with the trees that a grammar gave it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.formats import conllu
from lateen.data.grammar import Grammar
from lateen.data.reading import Reading
from lateen.data.treebank import EMPTY, Treebank, head_indices
from lateen.kernels import grammar as kernels


@dataclass(frozen=True)
class ParsedText:
    treebank: Treebank
    heads: Ints
    """For every token: from 1 within its sentence, and 0 for the root."""
    labels: list[str]
    confidence: Floats
    """The posterior of each token's arc; NaN for punctuation."""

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
        return cls(treebank, heads, plain_labels(heads, is_mark), posteriors)

    def conllu(self, confidence: bool = False) -> str:
        return conllu.write(self.treebank, self.heads, self.labels, self._confidences if confidence else None)

    @cached_property
    def _confidences(self) -> list[str]:
        return [
            f"Confidence={posterior:.3f}" if posterior == posterior else "" for posterior in self.confidence.tolist()
        ]


def parse_text(grammar: Grammar, treebank: Treebank, known: Ints | None = None, viterbi: bool = False) -> ParsedText:
    """Parse a text. `known` has a head or NO_HEAD for each of its tokens."""
    corpus = grammar.reading.corpus(treebank, known)
    check_tags(grammar.members[0].categories, corpus, treebank)
    return ParsedText.of(treebank, grammar.reading, *kernels.parse(grammar, corpus, viterbi), known)


def check_tags(categories: Categories, corpus: Corpus, treebank: Treebank) -> None:
    """Refuse a text whose tags are mostly not those of a grammar, unless it is too short to tell."""
    names = corpus.categories.names
    unseen = np.array([categories.number("", tag) == len(categories) for tag in names], bool)
    if 2 * unseen[corpus.tags].sum() <= len(corpus.tags) or (len(corpus.tags) < 3 and names != [EMPTY]):
        return
    if names == [EMPTY]:
        raise treebank.error(0, "no tags here, but the grammar reads tags; for plain text, learn with --tags induced")
    theirs = ", ".join(name for name, is_unseen in zip(names, unseen, strict=True) if is_unseen)
    ours = ", ".join(dict.fromkeys(categories.tags))
    raise treebank.error(0, f"most tags here ({theirs[:40]}…) are not among the grammar's ({ours[:40]}…)")
