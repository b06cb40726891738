"""Which column holds the tags, and which tokens are punctuation."""

import unicodedata
from collections import Counter
from collections.abc import Callable

import numpy as np

from lateen.data.arrays import Bools
from lateen.data.column import Column
from lateen.data.treebank import EMPTY, Treebank, composed


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


UPOS = _names("ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
_COARSE = _names("ADJ ADP ADV CONJ DET NOUN NUM PRON PRT VERB X .")
_PENN_MARKS = _names(", . : `` '' -LRB- -RRB- HYPH NFP")
_PENN = _PENN_MARKS | _names(
    "# $ ADD AFX CC CD DT EX FW GW IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH "
    "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX"
)
_PUNCTUATION_TAGS = _PENN_MARKS | _names("PUNCT PUNC PUNT XP $, $. $(")
_ESCAPED_MARKS = _names("-LRB- -RRB- -LCB- -RCB- -LSB- -RSB- &quot; &apos; &#91; &#93;")


def is_penn(tag: str) -> bool:
    """Whether a tag is one of the Penn Treebank's."""
    return tag in _PENN


def is_familiar(tag: str) -> bool:
    """Whether a tag is a universal or a Penn one."""
    return tag in UPOS or tag in _COARSE or tag in _PENN


def tag_column(treebank: Treebank, column: str = "auto") -> Column:
    """Each token's tag, from `upos` or `xpos`, with sorted names. `auto` takes XPOS in sentences with no UPOS."""
    if ("tags", column) not in treebank.derived:
        treebank.derived["tags", column] = _tags(treebank, column)
    return treebank.derived["tags", column]


def _tags(treebank: Treebank, column: str) -> Column:
    upos = treebank.column("upos")
    has_upos = treebank.sentences_with(upos.test(EMPTY.__ne__)) & (column != "xpos")
    tags = upos if has_upos.all() else upos.where(np.repeat(has_upos, treebank.lengths), treebank.column("xpos"))
    universal = _mostly_in(UPOS, tags.counts(), str.upper)
    # A format with one tag column puts it in XPOS, where it may be universal all the same.
    if column == "upos" and not universal:
        tags = upos
        universal = _mostly_in(UPOS, tags.counts(), str.upper)
    return tags.map(lambda tag: composed(tag.upper() if universal else tag).strip() or EMPTY)


def _mostly_in(tagset: frozenset[str], counts: Counter[str], spell: Callable[[str], str] = str) -> bool:
    known = sum(count for tag, count in counts.items() if spell(tag.strip()) in tagset)
    return known > 0.9 * (counts.total() - counts[EMPTY])


def punctuation_by_form(treebank: Treebank, marks: str | None = None) -> Bools:
    """Which tokens consist of `marks`, or by default of Unicode's punctuation."""
    if ("marks", marks) not in treebank.derived:
        is_mark = _is_a_mark if marks is None else lambda form: not composed(form).strip(composed(marks))
        treebank.derived["marks", marks] = treebank.column("forms").test(is_mark)
    return treebank.derived["marks", marks]


def _is_a_mark(form: str) -> bool:
    if form.isalnum():
        return False
    return form in _ESCAPED_MARKS or all(unicodedata.category(c)[0] == "P" or c == "`" for c in form)


def punctuation(treebank: Treebank) -> Bools:
    """Which tokens are punctuation: by their tags where the tag set is known, and otherwise by Unicode."""
    tags = tag_column(treebank)
    counts, by_tag = tags.counts(), tags.test(_PUNCTUATION_TAGS.__contains__)
    known = any(_mostly_in(tagset, counts) for tagset in (UPOS, _COARSE, _PENN))
    if known and not counts[EMPTY]:
        return by_tag
    by_form = punctuation_by_form(treebank)
    # Another tag set is trusted too if it gives nearly every mark a tag such as PUNT.
    if known or np.count_nonzero(by_tag & by_form) > 0.9 * np.count_nonzero(by_form):
        by_form = by_form & tags.test(EMPTY.__eq__)
    return by_tag | by_form
