"""What drafting sees of a text: every token, marks included, with the universal tags that some may have."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from lateen.data.arrays import Bools, Ints, any_in, offsets_of, positions
from lateen.data.column import Column
from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.draft.features import feature_bits
from lateen.data.heads import heads_in_pieces
from lateen.data.ragged import Ragged
from lateen.data.reading import corpus_of
from lateen.data.records import record
from lateen.data.tags import tagsets
from lateen.data.treebank import EMPTY, Treebank, composed

TAGS = tuple(sorted(tagsets.UPOS - {"CONJ"}))
PUNCT, NO_TAG = TAGS.index("PUNCT"), -1
TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)} | {"CONJ": TAGS.index("CCONJ")}
FEWEST_WORDS = 2000
"""Below this, the statistics of most words are guesswork."""
_PIECE = 100


@record
class Tokens(Ragged):
    """Sentences as the user's file splits them."""

    forms: Column
    offsets: Ints
    is_mark: Bools
    tags: Ints
    """Each token's given tag as a number among TAGS, or NO_TAG."""
    features: Ints
    """Each token's `feature_bits`, and 0 where it has no tag."""

    by_token = ("forms", "is_mark", "tags", "features")

    @classmethod
    def of(cls, treebank: Treebank, tagged: bool = True, marks: str | None = None) -> "Tokens":
        """Tags that are not universal are left out, and so are all if most are not, or unless `tagged`."""
        tags = tag_numbers(column := tagsets.tag_column(treebank, "upos"))
        is_universal = 2 * np.count_nonzero(tags != NO_TAG) > np.count_nonzero(column.test(EMPTY.__ne__))
        tags = tags if tagged and is_universal else np.full_like(tags, NO_TAG)
        is_mark = np.where(tags == NO_TAG, tagsets.punctuation_by_form(treebank, marks), tags == PUNCT)
        features = feature_bits(treebank.column("features")) * (tags != NO_TAG)
        return cls(treebank.column("forms").take(slice(None)).map(composed), treebank.offsets, is_mark, tags, features)

    @cached_property
    def types(self) -> Column:
        """The forms in lower case, with sorted names."""
        return self.forms.map(str.lower)

    def sentences_with(self, tokens: Bools) -> Bools:
        return any_in(self.offsets, tokens)

    def untagged(self, hidden: Bools | bool = True) -> "Tokens":
        """Without the tags and the features of these tokens."""
        tags, features = np.where(hidden, np.int8(NO_TAG), self.tags), np.where(hidden, np.int32(0), self.features)
        return replace(self, tags=tags, features=features)

    def unspelled(self) -> "Tokens":
        return replace(self, forms=Column.filled(EMPTY, len(self.tags)))

    def in_pieces(self) -> "Tokens":
        """With each sentence that is too long to parse cut into pieces of one length."""
        counts = np.where(self.lengths > MAX_WORDS, -(-self.lengths // _PIECE), 1)
        ends = (positions(offsets_of(counts)) + 1) * np.repeat(self.lengths, counts) // np.repeat(counts, counts)
        return replace(self, offsets=np.append(0, np.repeat(self.offsets[:-1], counts) + ends))

    def heads_in_pieces(self, heads: Ints) -> Ints:
        """Renumbered for `in_pieces`. A head in another piece is forgotten."""
        return heads_in_pieces(heads, self.offsets, self.in_pieces().offsets)

    def sample(self, size: int, run: int = 1) -> "Tokens":
        """About so many tokens at most, in runs of sentences from all over the text."""
        return self.take(self.sampled(size, run))

    def sampled(self, size: int, run: int = 1) -> Ints:
        """The sentences of that sample."""
        runs, share = np.arange(len(self)) // run, min(size / max(len(self.tags), 1), 1)
        return np.flatnonzero(np.ceil((runs + 1) * share) > np.ceil(runs * share))

    def corpus(self, tags: Ints, all_complete: bool) -> Corpus:
        """The words under these tags, one for each token, as grammar induction takes them."""
        named = Column(list(TAGS), tags[~self.is_mark].astype(np.int32))
        return corpus_of(Column.filled(EMPTY, len(named.numbers)), named, self.offsets, self.is_mark, all_complete)


def tag_numbers(tags: Column) -> Ints:
    return np.array([TAG_NUMBERS.get(tag, NO_TAG) for tag in tags.names], np.int8)[tags.numbers]
