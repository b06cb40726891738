"""Choosing tags and labels that keep UD's guidelines, as level 3 of its validator checks them."""

from collections.abc import Iterator, Sequence

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.data.draft.tokens import TAGS

_WORD_TAGS = set(TAGS) - {"PUNCT"}
_NOMINAL_TAGS = {"NOUN", "PROPN", "PRON"}
_TAGS_OF = {
    "advmod": {"ADV", "ADJ", "CCONJ", "DET", "PART", "SYM"},
    "aux": {"AUX"},
    "case": _WORD_TAGS - {"PROPN", "ADJ", "PRON", "DET", "NUM", "AUX"},
    "cc": {"ADP", "ADV", "CCONJ", "PART", "SCONJ", "SYM", "X"},
    "cop": {"AUX", "PRON", "DET", "SYM"},
    "det": {"DET", "PRON"},
    "expl": {"PRON", "DET", "PART"},
    "fixed": _WORD_TAGS - {"PROPN"},
    "goeswith": set(),  # It needs features and spacing that a draft cannot supply.
    "mark": {"ADP", "ADV", "CCONJ", "PART", "SCONJ", "SYM", "VERB", "X"},
    "nummod": {"NUM", "NOUN", "SYM"},
    "punct": {"PUNCT"},
    "root": set(TAGS),
}
_UNDER_ANY = {"goeswith", "reparandum", "conj", "punct"}
_UNDER_CASE = _UNDER_ANY | {"fixed", "cc", "advmod", "obl"}
_CHILDREN_OF = {
    "aux": _UNDER_ANY | {"fixed", "cc"},
    "case": _UNDER_CASE,
    "cc": _UNDER_ANY | {"fixed"},
    "clf": _UNDER_CASE,
    "cop": _UNDER_ANY | {"fixed", "cc"},
    "det": _UNDER_CASE | {"det", "case", "clf", "flat", "compound", "discourse", "parataxis"},
    "fixed": _UNDER_ANY,
    "mark": _UNDER_CASE,
}
_AFTER_THEIR_HEADS = {"appos", "conj", "fixed", "flat"}
_NOMINAL_LABELS = {"nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod"}
_BANNED = np.float32(-1e4)


def tags_and_labels(tag_logs: Floats, label_logs: Floats, parents: Ints, names: Sequence[str]) -> tuple[Ints, Ints]:
    """The likeliest pair for each token; where pairs clash, the label that is cheaper to give up is banned.

    Logs are [token, tag] and [token, label], with -inf for all but a given one. `parents` are indices, -1 for a root.
    """
    kinds = [name.partition(":")[0] for name in names]
    fits = np.array([[tag in _TAGS_OF.get(kind, _WORD_TAGS) for tag in TAGS] for kind in kinds])
    patterns, pattern_of = np.unique(fits, axis=0, return_inverse=True)
    tag_for = np.column_stack([(tag_logs + _BANNED * ~pattern).argmax(1) for pattern in patterns])
    best = np.take_along_axis(tag_logs, tag_for, 1) + _BANNED * ~patterns[np.arange(len(patterns)), tag_for]
    scores = label_logs + best[:, pattern_of.ravel()]
    tokens = np.arange(len(parents))
    scores += 2 * _BANNED * ((parents < 0)[:, None] != np.isin(kinds, "root"))
    scores += _BANNED * ((tokens < parents)[:, None] & np.isin(kinds, [*_AFTER_THEIR_HEADS]))
    while True:
        labels = scores.argmax(1)
        tags = tag_for[tokens, pattern_of.ravel()[labels]]
        regrets = -np.diff(-np.partition(-scores, 1, axis=1)[:, :2], axis=1)[:, 0]
        losers = np.concatenate(list(_clashes(tags, labels, parents, regrets, names)))
        if not len(losers := losers[regrets[losers] < -_BANNED / 2]):
            return tags, labels
        scores[losers, labels[losers]] = -np.inf


def _clashes(tags: Ints, labels: Ints, parents: Ints, regrets: Floats, names: Sequence[str]) -> Iterator[Ints]:
    """Tokens that should take another label. `regrets` are what the next best would cost each."""
    kinds = [name.partition(":")[0] for name in names]

    def labelled(*wanted: str) -> Bools:
        return np.isin(kinds, wanted)[labels] & (parents >= 0)

    def above(flags: Bools) -> Bools:
        return flags[parents] & (parents >= 0)

    allowed = np.array([[child in _CHILDREN_OF.get(kind, kinds) for child in kinds] for kind in kinds])
    children = np.flatnonzero((parents >= 0) & ~allowed[labels[parents], labels])
    may_change = (regrets[children] < regrets[parents[children]]) & ~labelled("dep")[children]
    yield np.where(may_change, children, parents[children])

    for role in labelled("nsubj", "csubj") & ~np.char.endswith(np.array(names), ":outer")[labels], labelled("obj"):
        rivals = np.flatnonzero(role)
        rivals = rivals[np.lexsort([-regrets[rivals], parents[rivals]])]
        yield rivals[1:][np.diff(parents[rivals]) == 0]

    is_clause = np.bincount(parents[labelled("cop", "nsubj", "csubj")], minlength=len(tags)) > 0
    is_nominal = np.isin(TAGS, [*_NOMINAL_TAGS])[tags] & labelled(*_NOMINAL_LABELS) & ~is_clause
    yield np.flatnonzero(labelled("obl") & above(is_nominal))
    yield np.flatnonzero(labelled("fixed") & above(tags == TAGS.index("PROPN")))
