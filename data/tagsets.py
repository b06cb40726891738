"""Which column holds the tags, and which tokens are punctuation."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from lateen.data.arrays import Bools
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


def tag_column(treebank: Treebank, column: str = "auto") -> list[str]:
    """Each token's tag, from `upos` or `xpos`. `auto` takes XPOS in sentences with no UPOS."""
    tags: list[str] = []
    for sentence in treebank.sentences:
        has_upos = sentence.upos.count(EMPTY) < len(sentence.upos)
        tags += sentence.upos if column == "upos" or (column == "auto" and has_upos) else sentence.xpos
    spellings = {tag: composed(tag.strip()) for tag in set(tags)}
    if _mostly_in(UPOS, Counter(tags), str.upper):
        spellings = {tag: spelling.upper() for tag, spelling in spellings.items()}
    return list(map(spellings.__getitem__, tags))


def _mostly_in(tagset: frozenset[str], counts: Counter[str], spell: Callable[[str], str] = str) -> bool:
    known = sum(count for tag, count in counts.items() if spell(tag.strip()) in tagset)
    return known > 0.9 * (counts.total() - counts[EMPTY])


def _each(test: Callable[[str], bool], items: Sequence[str]) -> Bools:
    passing = set(filter(test, set(items)))
    return np.fromiter(map(passing.__contains__, items), np.bool_, len(items))


def punctuation_by_form(forms: Sequence[str], marks: str | None = None) -> Bools:
    """Which tokens consist of `marks`, or by default of Unicode's punctuation."""
    if marks is not None:
        return _each(lambda form: not form.strip(marks), forms)
    return _each(
        lambda form: form in _ESCAPED_MARKS or all(unicodedata.category(c)[0] == "P" or c == "`" for c in form),
        forms,
    )


def punctuation(treebank: Treebank) -> Bools:
    """Which tokens are punctuation: by their tags where the tag set is known, and otherwise by Unicode."""
    tags = tag_column(treebank)
    counts = Counter(tags)
    by_tag = _each(_PUNCTUATION_TAGS.__contains__, tags)
    known = any(_mostly_in(tagset, counts) for tagset in (UPOS, _COARSE, _PENN))
    if known and not counts[EMPTY]:
        return by_tag
    undecided = _each(EMPTY.__eq__, tags) if known else True
    return by_tag | (undecided & punctuation_by_form(treebank.forms))
