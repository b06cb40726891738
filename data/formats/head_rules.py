"""Which child heads a phrase of the Penn Treebank, after the rules of Magerman (1995) and Collins (1999)."""

import re
from collections.abc import Sequence
from functools import cache

_FIRST, _LAST = 1, -1
# For each phrase: the end to search from, and the labels to search for, one after another.
_RULES = {
    "ADJP": (_FIRST, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (_LAST, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (_LAST, "CC RB IN"),
    "FRAG": (_LAST, ""),
    "INTJ": (_FIRST, ""),
    "LST": (_LAST, "LS :"),
    "NAC": (_FIRST, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (_LAST, "IN TO VBG VBN RP FW"),
    "PRN": (_FIRST, ""),
    "PRT": (_LAST, "RP"),
    "QP": (_FIRST, "$ IN NNS NN JJ RB DT CD QP JJR JJS"),
    "RRC": (_LAST, "VP NP ADVP ADJP PP"),
    "S": (_FIRST, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (_FIRST, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (_FIRST, "SQ S SINV SBARQ FRAG"),
    "SINV": (_FIRST, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (_FIRST, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": (_LAST, ""),
    "VP": (_FIRST, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": (_FIRST, "CC WRB JJ ADJP"),
    "WHADVP": (_LAST, "CC WRB"),
    "WHNP": (_FIRST, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (_LAST, "IN TO FW"),
    "X": (_LAST, ""),
}
# A noun phrase searches for any label of a set at once.
_NOMINAL = [
    (_LAST, "NN NNP NNPS NNS NX POS JJR"),
    (_FIRST, "NP"),
    (_LAST, "$ ADJP PRN"),
    (_LAST, "CD"),
    (_LAST, "JJ JJS RB QP"),
    (_LAST, ""),
]
_SEARCHES = {
    **{phrase: [(end, {label}) for label in [*labels.split(), ""]] for phrase, (end, labels) in _RULES.items()},
    **{phrase: [(end, set(labels.split(" "))) for end, labels in _NOMINAL] for phrase in ("NP", "NX", "NML")},
}
_MARKS = {",", ".", ":", "``", "''", "-LRB-", "-RRB-"}
_WRAPPERS = ("", "ROOT", "TOP", "S1")


@cache
def bare(label: str) -> str:
    """Without function tags, indices or a second choice: NP for NP-SBJ-1."""
    return re.split(r"(?<=[A-Z])[-=|]", label)[0] if label[:1] != "-" else label


def head_child(phrase: str, children: Sequence[str]) -> int | None:
    """The place of the head among a phrase's children, by their bare labels. None if the phrase is not Penn's.

    Punctuation heads only a phrase that has nothing else, and of two conjuncts the first is the head.
    """
    if phrase not in _SEARCHES:
        return head_child("S", children) if phrase in _WRAPPERS else None
    words = [place for place, label in enumerate(children) if label not in _MARKS] or list(range(len(children)))
    found = next(
        place
        for end, labels in _SEARCHES[phrase]
        for place in words[::end]
        if labels == {""} or children[place] in labels
    )
    before = words[: words.index(found)]
    return before[-2] if len(before) > 1 and children[before[-1]] == "CC" else found
