"""Lemmas and features by analogy: a word gets those of the checked words with its tag that end most as it does."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import field
from os.path import commonprefix

import numpy as np

from lateen.data.column import Column
from lateen.data.draft.splitting import commonest
from lateen.data.records import record
from lateen.data.sentence import EMPTY
from lateen.data.treebank import Treebank

_LONGEST_ENDING = 5
_OF_ONE_TOKEN = re.compile(r"(ExtPos|Typo)=")


@record
class Morphology:
    """Keys are a tag with a word, or with an ending."""

    lemmas: dict[str, str] = field(default_factory=dict)
    """What to take off the word's end and what to add, with a tab between; after `^` if it keeps its capitals."""
    features: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, checked: Treebank) -> "Morphology":
        """Where few words were given a lemma or features, only those very words get them."""
        lemmas: dict[str, Counter[str]] = defaultdict(Counter)
        features: dict[str, Counter[str]] = defaultdict(Counter)
        for word, count in checked.column("words").counts().items():
            form, lemma, tag, _, text = word.split("\t")
            text = "|".join(part for part in text.split("|") if not _OF_ONE_TOKEN.match(part)) or EMPTY
            whole, *endings = _keys(form, tag)
            for tallies, value in (lemmas, _change(form, lemma)), (features, text):
                tallies[whole][value] += count if value != EMPTY else 0
                for ending in endings:
                    tallies[ending][value] += 1
        is_empty = all(tally.keys() == {EMPTY} for tallies in (lemmas, features) for tally in tallies.values())
        return cls() if is_empty else cls(commonest(lemmas), commonest(features))

    def filled_in(self, treebank: Treebank) -> Treebank:
        """A sentence that has features on some words is taken to need none on the others."""
        if not self.lemmas:
            return treebank
        has_features = treebank.sentences_with(treebank.column("features").test(EMPTY.__ne__))
        flags = Column(["", "has features"], np.repeat(has_features.astype(np.int8), treebank.lengths))
        return treebank.with_columns(words=Column.combined(self._filled, treebank.column("words"), flags))

    def _filled(self, word: str, has_features: str) -> str:
        form, lemma, tag, xpos, text = word.split("\t")
        keys = [key for key in _keys(form, tag) if key in self.lemmas]
        if lemma == EMPTY:
            lemma = next(filter(None, (_changed(form, self.lemmas[key]) for key in keys)), EMPTY)
        return "\t".join([form, lemma, tag, xpos, text if has_features or not keys else self.features[keys[0]]])


def _keys(form: str, tag: str) -> Iterator[str]:
    """From the most specific to the least."""
    form = form.lower()
    yield f"{tag} ={form}"
    for length in range(min(len(form) - 1, _LONGEST_ENDING), -1, -1):
        yield f"{tag} -{form[len(form) - length :]}"


def _change(form: str, lemma: str) -> str:
    if lemma == EMPTY:
        return EMPTY
    keeps_capitals = lemma != lemma.lower()
    form = form if keeps_capitals else form.lower()
    stem = len(commonprefix([form, lemma]))  # noqa: RUF071
    return f"{'^' if keeps_capitals else ' '}{form[stem:]}\t{lemma[stem:]}"


def _changed(form: str, change: str) -> str:
    """Empty if the change does not fit the word."""
    if change == EMPTY:
        return EMPTY
    form, (removed, added) = form if change[0] == "^" else form.lower(), change[1:].split("\t")
    return (form.removesuffix(removed) + added).strip() if form.endswith(removed) else ""
