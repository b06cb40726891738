"""From a treebank to a corpus: the choices that a grammar remembers, so that it reads new text the same way."""

from dataclasses import field, replace
from typing import Any

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.data.categories import MAX_CATEGORIES, Categories
from lateen.data.column import Column
from lateen.data.corpus import Corpus
from lateen.data.errors import InputError
from lateen.data.heads import NO_HEAD, heads_among_words, word_offsets
from lateen.data.records import record
from lateen.data.tags import tagsets
from lateen.data.tags.missing import completed_tags
from lateen.data.treebank import EMPTY, Treebank, composed

TAG_CHOICES = ("auto", "upos", "xpos", "induced")
_FINAL_MARKS_NEEDED = 0.2


@record
class Reading:
    """Which tokens are words, and which tags they have."""

    tags: str = "auto"
    """One of TAG_CHOICES. With `induced`, the file's tags are not read at all."""
    marks: str | None = None
    """The only punctuation marks, if the user has named them."""
    all_complete: bool = False
    """Whether sentences are complete without final punctuation, as in a text that hardly has any."""
    tokenized: bool = False
    """Whether the user has said that their text is already split into tokens."""
    language: str | None = None
    """By whose rules running text is split into sentences, if the user has named it."""
    clitics: list[str] = field(default_factory=list)
    """What the training treebank splits from words, such as `n't`."""

    @property
    def splitting(self) -> dict[str, Any]:
        """The options with which `read_running` splits new text as the training text was."""
        return {"marks": self.marks, "language": self.language, "clitics": self.clitics}

    @classmethod
    def suited_to(cls, treebank: Treebank, tags: str = "auto", marks: str | None = None) -> "Reading":
        """Settle what `auto` means for a training text, and refuse one that cannot be learned from."""
        if tags not in TAG_CHOICES:
            raise InputError(f"--tags {tags}: expected one of {', '.join(TAG_CHOICES)}")
        if tags != "induced":
            column = tagsets.tag_column(treebank, tags)
            if column.names == [EMPTY] and tags == "auto":
                tags = "induced"
            else:
                _check_learnable(treebank, column, tags)
        reading = cls(tags, marks)
        is_mark = reading.punctuation(treebank)
        if is_mark.all():
            raise treebank.error(0, "the corpus has no words, only punctuation")
        return replace(reading, all_complete=not is_punctuated(treebank.offsets, is_mark))

    def punctuation(self, treebank: Treebank) -> Bools:
        if self.tags == "induced" or self.marks is not None:
            return tagsets.punctuation_by_form(treebank, self.marks)
        return tagsets.punctuation(treebank)

    def corpus(self, treebank: Treebank, known_heads: Ints | None = None, spelled: bool = True) -> Corpus:
        """An input for each sentence. `known_heads` has one for each of the treebank's tokens.

        Unless `spelled`, all words are alike, which is quicker, and enough for a grammar over tags.
        """
        is_mark = self.punctuation(treebank)
        blank = Column.filled(EMPTY, len(is_mark))
        if self.tags == "induced":
            _check_words_are_there(treebank)
        tags = (blank if self.tags == "induced" else completed_tags(treebank, self.tags)).take(~is_mark)
        words = (treebank.column("forms") if spelled else blank).take(~is_mark).map(composed)
        corpus = corpus_of(words, tags, treebank.offsets, is_mark, self.all_complete)
        if known_heads is None:
            return corpus
        return replace(corpus, known_heads=heads_among_words(known_heads, treebank.offsets, is_mark))


def corpus_of(words: Column, tags: Column, offsets: Ints, is_mark: Bools, all_complete: bool) -> Corpus:
    """`offsets` and `is_mark` are of all the tokens, and `words` and `tags` of those that are no marks."""
    starts, after_mark = word_offsets(offsets, is_mark), np.roll(is_mark, 1)[~is_mark]
    after_mark[starts[starts < len(after_mark)]] = False
    return Corpus(
        vocabulary=words.names,
        categories=Categories.of_tags(tags.names),
        words=words.numbers,
        tags=tags.numbers,
        after_mark=after_mark,
        known_heads=np.full(len(after_mark), NO_HEAD, np.int32),
        offsets=starts,
        complete=is_mark[offsets[1:] - 1] | all_complete,
    )


def is_punctuated(offsets: Ints, is_mark: Bools) -> bool:
    """Whether sentences tend to end in a mark."""
    return bool(is_mark[offsets[1:] - 1].mean() >= _FINAL_MARKS_NEEDED)


def _check_words_are_there(treebank: Treebank) -> None:
    withheld = tagsets.withheld(treebank)
    if 2 * np.count_nonzero(withheld) > len(withheld):
        cause = "most words are withheld as _, which leaves nothing to tell classes by; put them back, or use tags"
        raise treebank.error(withheld.argmax(), cause)


def _check_learnable(treebank: Treebank, tags: Column, option: str) -> None:
    untagged = tags.test(EMPTY.__eq__)
    if 2 * np.count_nonzero(untagged) > len(untagged):
        cause = f"most words have no tag under --tags {option}; choose another column, or --tags induced"
        raise treebank.error(untagged.argmax(), cause)
    if len(tags.names) > MAX_CATEGORIES:
        cause = f"{len(tags.names):,} different tags, and the limit is {MAX_CATEGORIES}; try --tags induced"
        raise treebank.error(np.sort(np.unique(tags.numbers, return_index=True)[1])[MAX_CATEGORIES], cause)
    # A stray text file among treebanks would otherwise be learned from as words with one tag.
    tagged_files = set(treebank.files.take(treebank.sentences_with(~untagged)).names)
    for number in np.flatnonzero(~treebank.files.test(tagged_files.__contains__))[:1]:
        cause = "no tags here, though other files have them; leave it out, or give --tags induced"
        raise treebank.sentence(number).error(0, cause)
