"""From a treebank to a corpus: the choices that a grammar remembers, so that it reads new text the same way."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from lateen.data import tagsets
from lateen.data.arrays import Bools, Ints, numbered, offsets_of, owners, positions
from lateen.data.categories import MAX_CATEGORIES, Categories
from lateen.data.corpus import Corpus
from lateen.data.errors import InputError
from lateen.data.records import record
from lateen.data.treebank import EMPTY, NO_HEAD, Treebank, composed, head_indices

TAG_CHOICES = ("auto", "upos", "xpos", "induced")
_FINAL_MARKS_NEEDED = 0.2


@record
class Reading:
    tags: str = "auto"
    """One of TAG_CHOICES. With `induced`, the file's tags are not read at all."""
    marks: str | None = None
    """The only punctuation marks, if the user has named them."""
    all_complete: bool = False
    """Whether sentences are complete without final punctuation, as in a text that hardly has any."""
    tokenized: bool = False
    """Whether the user has said that their text is already split into tokens."""

    @classmethod
    def suited_to(cls, treebank: Treebank, tags: str = "auto", marks: str | None = None) -> "Reading":
        """Settle what `auto` means for a training text, and refuse one that cannot be learned from."""
        if tags not in TAG_CHOICES:
            raise InputError(f"--tags {tags}: expected one of {', '.join(TAG_CHOICES)}")
        if tags != "induced":
            column = tagsets.tag_column(treebank, tags)
            if column.count(EMPTY) == len(column) and tags == "auto":
                tags = "induced"
            elif column.count(EMPTY) > len(column) / 2:
                cause = f"most words have no tag under --tags {tags}; choose another column, or --tags induced"
                raise treebank.error(column.index(EMPTY), cause)
            elif len(distinct := list(dict.fromkeys(column))) > MAX_CATEGORIES:
                cause = f"{len(distinct):,} different tags, and the limit is {MAX_CATEGORIES}; try --tags induced"
                raise treebank.error(column.index(distinct[MAX_CATEGORIES]), cause)
            else:
                _check_every_file_is_tagged(treebank, column)
        reading = cls(tags, marks)
        is_mark = reading.punctuation(treebank)
        if is_mark.all():
            raise treebank.error(0, "the corpus has no words, only punctuation")
        return replace(reading, all_complete=bool(is_mark[treebank.offsets[1:] - 1].mean() < _FINAL_MARKS_NEEDED))

    def punctuation(self, treebank: Treebank) -> Bools:
        if self.tags == "induced" or self.marks is not None:
            return tagsets.punctuation_by_form(treebank.forms, self.marks)
        return tagsets.punctuation(treebank)

    def corpus(self, treebank: Treebank, known_heads: Ints | None = None) -> Corpus:
        """An input for each sentence. `known_heads` has one for each of the treebank's tokens."""
        is_mark = self.punctuation(treebank)
        kept = np.flatnonzero(~is_mark)
        offsets = word_offsets(treebank.offsets, is_mark)
        tags = [EMPTY] * len(is_mark) if self.tags == "induced" else tagsets.tag_column(treebank, self.tags)
        names, tag_numbers = numbered([tags[token] for token in kept.tolist()])
        spellings, words = numbered([treebank.forms[token] for token in kept.tolist()])
        vocabulary, respelled = numbered([composed(spelling) for spelling in spellings])
        heads = np.full(len(is_mark), NO_HEAD) if known_heads is None else known_heads
        return Corpus(
            vocabulary=vocabulary,
            categories=Categories.of_tags(names),
            words=respelled[words],
            tags=tag_numbers,
            after_mark=is_mark[kept - 1] & (positions(offsets) > 0),
            known_heads=heads_among_words(heads, treebank.offsets, is_mark),
            offsets=offsets,
            complete=is_mark[treebank.offsets[1:] - 1] | self.all_complete,
        )


def _check_every_file_is_tagged(treebank: Treebank, tags: list[str]) -> None:
    """A stray text file among treebanks would otherwise be learned from as words with one tag."""
    spans = zip(treebank.sentences, pairwise(treebank.offsets.tolist()), strict=True)
    tagged = {sentence.path for sentence, (start, end) in spans if tags[start:end].count(EMPTY) < end - start}
    for sentence in treebank.sentences:
        if sentence.path not in tagged:
            raise sentence.error(0, "no tags here, though other files have them; leave it out, or give --tags induced")


def word_offsets(offsets: Ints, is_mark: Bools) -> Ints:
    """The sentences' offsets once punctuation is left out."""
    return offsets_of(~is_mark)[offsets]  # type: ignore[arg-type]


def skip_marks(heads: Ints, offsets: Ints, is_mark: Bools) -> Ints:
    """Move each token that hangs on punctuation up to the nearest word, or to the root."""
    while True:
        above = head_indices(heads, offsets)
        hanging = (above >= 0) & is_mark[above]
        if not hanging.any():
            return heads
        heads = np.where(hanging, heads[above], heads)


def heads_among_words(heads: Ints, offsets: Ints, is_mark: Bools) -> Ints:
    """The words' heads, renumbered as in a corpus, which has no punctuation."""
    heads = skip_marks(heads, offsets, is_mark)
    numbers = np.cumsum(~is_mark) - word_offsets(offsets, is_mark)[owners(offsets)]
    return np.where(heads > 0, numbers[head_indices(heads, offsets)], heads)[~is_mark].astype(np.int32)
