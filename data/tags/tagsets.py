"""Which column holds the tags, and which tokens are punctuation."""

from collections import Counter
from collections.abc import Callable, Collection

import numpy as np
import regex

from lateen.data.arrays import Bools, owners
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
_SYNONYMS = {"CONJ": "CCONJ", "CCONJ": "CONJ", "PRT": "PART", "PART": "PRT", ".": "PUNCT", "PUNCT": "."}
_MARKS = regex.compile(r"[\p{P}\p{Cf}`]+")
_SHARE_OF_A_SLIP = 0.002
_ESCAPED_MARKS = _names("-LRB- -RRB- -LCB- -RCB- -LSB- -RSB- &quot; &apos; &#91; &#93;")


def is_penn(tag: str) -> bool:
    """Whether a tag is one of the Penn Treebank's."""
    return tag in _PENN


def is_familiar(tag: str) -> bool:
    """Whether a tag is a universal or a Penn one."""
    return tag in UPOS or tag in _COARSE or tag in _PENN


def known_as(tag: str, known: Collection[str]) -> str:
    """The tag, or its other name if only that is known."""
    return tag if tag in known or _SYNONYMS.get(tag, tag) not in known else _SYNONYMS[tag]


def is_upos(counts: Counter[str]) -> bool:
    """Whether these are UPOS tags, a few others aside. The older set of twelve, with `.` and `PRT`, is not."""
    return _mostly_in(UPOS, counts) and upos_share(counts) > 0


def upos_share(counts: Counter[str]) -> float:
    """The share of these tags that are UPOS; 0 if they are rather the older set of twelve."""
    upos, coarse = (sum(counts[tag] for tag in tagset) for tagset in (UPOS, _COARSE))
    return upos / (counts.total() - counts[EMPTY]) if upos >= max(coarse, 1) else 0


def tag_column(treebank: Treebank, column: str = "auto") -> Column:
    """Each token's tag, from `upos` or `xpos`, with sorted names. `auto` takes UPOS if most sentences have it.

    Among UPOS tags, a rare one that is not UPOS is a slip, and counts as no tag.
    """
    if ("tags", column) not in treebank.derived:
        treebank.derived["tags", column] = _without_slips(_chosen_column(treebank, column)[1])
    return treebank.derived["tags", column]


def column_in_use(treebank: Treebank, column: str) -> str:
    """Which of `upos` and `xpos` is meant by `auto`."""
    return _chosen_column(treebank, column)[0] if column == "auto" else column


def _chosen_column(treebank: Treebank, column: str) -> tuple[str, Column]:
    upos, xpos = (treebank.column(name).map(lambda tag: composed(tag).strip() or EMPTY) for name in ("upos", "xpos"))
    has_upos, has_xpos = (treebank.sentences_with(tags.test(EMPTY.__ne__)) for tags in (upos, xpos))
    # A format with one tag column puts it in XPOS, where it may be universal all the same.
    lacking = np.repeat(~has_upos, treebank.lengths)
    if column != "xpos" and lacking.any() and _mostly_in(UPOS | _COARSE, xpos.take(lacking).counts(), str.upper):
        upos, has_upos = xpos.where(lacking, upos), has_upos | has_xpos
    is_xpos = column == "xpos" or (column == "auto" and 2 * has_upos.sum() < has_xpos.sum())
    return ("xpos", xpos) if is_xpos else ("upos", upos)


def _without_slips(tags: Column) -> Column:
    if not _mostly_in(UPOS, tags.counts(), str.upper):
        return tags.take(slice(None))
    tags = tags.map(str.upper)
    counts = tags.counts()
    rare = max(2, counts.total() * _SHARE_OF_A_SLIP) if is_upos(counts) else 0
    names = {tag: EMPTY for tag in counts if tag not in UPOS and counts[tag] <= rare}
    names |= {"CONJ": "CCONJ"} if "CCONJ" in counts else {}
    return tags.take(slice(None)).map(lambda tag: names.get(tag, tag))


def _mostly_in(tagset: frozenset[str], counts: Counter[str], spell: Callable[[str], str] = str) -> bool:
    known = sum(count for tag, count in counts.items() if spell(tag.strip()) in tagset)
    tagged = counts.total() - counts[EMPTY]
    return known > 0.9 * tagged or known == tagged - 1 > 1


def punctuation_by_form(treebank: Treebank, marks: str | None = None) -> Bools:
    """Which tokens consist of `marks`, or by default of Unicode's punctuation."""
    if ("marks", marks) not in treebank.derived:
        is_mark = _is_a_mark if marks is None else lambda form: not composed(form).strip(composed(marks))
        treebank.derived["marks", marks] = treebank.column("forms").test(is_mark) & ~withheld(treebank)
    return treebank.derived["marks", marks]


def withheld(treebank: Treebank) -> Bools:
    """Which tokens are `_` in a sentence where most are, as in a treebank whose text may not be passed on."""
    blank = treebank.column("forms").test(EMPTY.__eq__)
    if not blank.any():
        return blank
    counts = np.bincount(owners(treebank.offsets), blank, len(treebank))
    return blank & np.repeat(2 * counts > treebank.lengths, treebank.lengths)


def _is_a_mark(form: str) -> bool:
    if form.isalnum():
        return False
    return form in _ESCAPED_MARKS or bool(_MARKS.fullmatch(form))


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
