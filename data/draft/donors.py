"""A donor: a treebank of another language, from which the weights learn what a word's statistics mean."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Bools, Ints, any_in, offsets_of, owners, positions
from lateen.data.column import Column
from lateen.data.draft.features import feature_bits
from lateen.data.draft.tokens import NO_TAG, PUNCT, Tokens, tag_numbers
from lateen.data.heads import NO_HEAD, head_indices
from lateen.data.ragged import Ragged
from lateen.data.records import record
from lateen.data.tags import tagsets
from lateen.data.treebank import EMPTY, Treebank, composed

LABELS = tuple(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl "  # noqa: SIM905
    "fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root vocative "
    "xcomp".split()
)
NO_LABEL = -1
_LABEL_NUMBERS = {label: number for number, label in enumerate(LABELS)}


def universal_kinds(labels: Sequence[str]) -> list[int]:
    """Each label's number among LABELS, less its subtype. One that UD lacks counts as `dep`."""
    return [_LABEL_NUMBERS.get(label.partition(":")[0], _LABEL_NUMBERS["dep"]) for label in labels]


@record
class Donor(Ragged):
    """Tags and labels are numbers among TAGS and LABELS."""

    forms: Column
    lemmas: Column
    """The form, where the treebank has no lemma."""
    features: Column
    tags: Ints
    heads: Ints
    labels: Ints
    is_mark: Bools
    offsets: Ints

    by_token = ("forms", "lemmas", "features", "tags", "heads", "labels", "is_mark")

    @classmethod
    def of(cls, treebank: Treebank) -> "Donor":
        """The sentences that have a universal tag and a head for every token. Subtypes of labels are dropped."""
        words, tags = treebank.column("words"), tag_numbers(tagsets.tag_column(treebank, "upos"))
        lemmas = Column([_lemma(*word.split("\t")[:2]) for word in words.names], words.numbers)
        labels = treebank.column("labels")
        numbers = [_LABEL_NUMBERS.get(label.partition(":")[0], NO_LABEL) for label in labels.names]
        whole = ~any_in(treebank.offsets, (tags == NO_TAG) | (treebank.heads == NO_HEAD)) & (treebank.lengths > 0)
        if not whole.any():
            raise treebank.error(0, "a donor needs sentences with a universal tag and a head for every word")
        return cls(
            treebank.column("forms").map(composed),
            lemmas.map(composed),
            treebank.column("features").map(str),
            tags,
            treebank.heads,
            np.array(numbers, np.int8)[labels.numbers],
            tagsets.punctuation_by_form(treebank) | (tags == PUNCT),
            treebank.offsets,
        ).take(np.flatnonzero(whole))

    @property
    def parents(self) -> Ints:
        """Each token's head as an index among all the tokens, or -1."""
        return head_indices(self.heads, self.offsets)

    def tokens(self, tagged: Bools, with_features: bool = False) -> Tokens:
        """The text as a user would have it, with the tags of these tokens."""
        is_mark = np.where(tagged, self.tags == PUNCT, self.is_mark)
        features = feature_bits(self.features) if with_features else np.zeros(len(tagged), np.int32)
        return Tokens(self.forms, self.offsets, is_mark, self.tags, features).untagged(~tagged)

    def has_label(self, *labels: str) -> Bools:
        return np.isin(self.labels, [LABELS.index(label) for label in labels])

    def arranged(self, order: Ints) -> "Donor":
        """These tokens, in this order, each in its own sentence and with its head among them.

        A token that is named twice is copied, and its children hang on the last copy.
        """
        lengths = np.bincount(owners(self.offsets)[order])
        offsets = offsets_of(lengths[lengths > 0])
        places = np.zeros(len(self.tags) + 1, np.int32)
        places[order] = positions(offsets) + 1
        moved = self._taken(self.by_token, order)
        moved["heads"] = places[self.parents[order]]
        return replace(self, offsets=offsets, **moved)


def _lemma(form: str, lemma: str) -> str:
    return form if lemma == EMPTY else lemma
