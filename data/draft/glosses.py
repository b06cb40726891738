"""What glosses say of the words above them: `bark-PST` is a verb, and `1SG` a pronoun."""

import re
from collections import Counter, defaultdict

import numpy as np

from lateen.data.column import Column
from lateen.data.tags.lexicon import tags_named
from lateen.data.treebank import Treebank, composed

_GLOSS = re.compile(r"(?:^|\|)Gloss=([^|]*)")
_PART = re.compile(r"[^\W_]+")
_LATER_LABEL = re.compile(r"(?<=[^A-Z]\.)[A-Z][a-z]+")
"""Some write labels with one capital, as in `3Sg.Perf.Rel`."""
_PERSON = re.compile(r"[1-4](?:(?:s|p|d|min|aug|m|f)\w*)?|(?:sg|pl|du)[1-4]", re.IGNORECASE)
_VERBAL = re.compile(
    r"PST|PAST|PRS|PRES|FUT|PFV|IPFV|IMPF|PRF|PERF|AOR|PROG|HAB|IMP|HORT|JUSS|OPT|SBJV|IND|IRR|RL|REAL|COND|INF|CVB|"
    r"PTCP|CAUS|PASS|APPL|ANTIP|MID|INC|CPL|COMPL"
)
_CASE = re.compile(r"NOM|ACC|GEN|DAT|ERG|ABS|LOC|ABL|ALL|INS|INSTR|OBL|ESS|INESS|ELAT|ILL|BEN")
_ALONE = {
    "ADP": "adp prep postp in on at to from with of for by into under about en de con para por sin",
    "AUX": "cop aux",
    "CCONJ": "conj and or but y pero",
    "DET": "det art def indf indef the",
    "DET PRON": "dem prox dist this these those este ese",
    "INTJ": "intj interj excl yes oh",
    "NUM": "num two three four five ten dos tres",
    "PART": "neg q top foc emph ptcl prt part not",
    "PRON": "pro pron i you he she it we they me him us them who what yo él ella nosotros ellos",
    "SCONJ": "comp sub subr subord rel if because porque",
}
"""Labels of the Leipzig Glossing Rules, and English and Spanish glosses, that make a function word."""
_TAGS_ALONE = {gloss: tags.split() for tags, glosses in _ALONE.items() for gloss in glosses.split()}
_LEAST_SHARE = 0.25


def glosses_of(treebank: Treebank) -> Column:
    """Each token's `Gloss` in MISC, or an empty string."""
    return treebank.column("misc").map(lambda misc: found[1] if (found := _GLOSS.search(misc)) else "")


def meaning_of(gloss: str) -> str:
    """The first word in it that is no grammatical label, in lower case; or an empty string."""
    return next((part.lower() for part in _parts(gloss) if not _is_label(part)), "")


def glossed_lexicon(treebank: Treebank, reads_tags: bool = True) -> dict[str, list[str]]:
    """The tags that each word's glosses often point to, if most of them tell. A part of speech outranks a gloss."""
    glosses = glosses_of(treebank)
    chosen = np.flatnonzero(glosses.test(bool) & treebank.column("forms").test(_PART.search))
    if not len(chosen):
        return {}
    columns = treebank.column("forms").map(composed).map(str.lower), glosses, treebank.column("xpos")
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    margins: Counter[str] = Counter()
    for (word, gloss, xpos), count in Counter(zip(*(one.strings(chosen) for one in columns), strict=True)).items():
        tags = (reads_tags and _tags_in_tier(xpos)) or tags_of_gloss(gloss)
        votes[word].update(dict.fromkeys(tags, count))
        margins[word] += count if tags else -count
    return {
        word: [tag for tag, count in own.most_common() if count >= _LEAST_SHARE * max(own.values())]
        for word, own in votes.items()
        if margins[word] > 0
    }


def tags_of_gloss(gloss: str) -> list[str]:
    """None, if it does not tell."""
    parts = _parts(gloss)
    labels = [part.upper() for part in parts if _is_label(part)]
    words = [part.lower() for part in parts if not _is_label(part)]
    is_verbal, has_case = (any(map(kind.fullmatch, labels)) for kind in (_VERBAL, _CASE))
    if words and "NMLZ" not in labels and is_verbal:
        return ["VERB", "AUX"] if words == ["be"] else ["VERB"]
    if words and all(word in _TAGS_ALONE for word in words):
        return _TAGS_ALONE[words[0]]
    if words:
        return ["PROPN" if gloss[0].isupper() and gloss[1:2].islower() else "NOUN"] if has_case else []
    if is_verbal:
        return ["AUX"]
    if any(map(_PERSON.fullmatch, labels)) and not gloss.isdigit():
        return ["PRON"]
    return next((_TAGS_ALONE[one.lower()] for one in labels if one.lower() in _TAGS_ALONE), ["ADP"] if has_case else [])


def _parts(gloss: str) -> list[str]:
    return _PART.findall(_LATER_LABEL.sub(lambda label: label[0].upper(), gloss))


def _is_label(part: str) -> bool:
    """In capitals, or a common one in any case."""
    is_common = bool(_PERSON.fullmatch(part)) or part.lower() in ("sg", "pl", "nom", "acc", "gen", "dat", "erg", "abs")
    is_common = is_common or (part.istitle() and bool(_VERBAL.fullmatch(part.upper())))
    return is_common or (part.isupper() and part != "I")


def _tags_in_tier(cell: str) -> list[str]:
    """A cell has a part of speech for each morpheme, and the word's is its stem's."""
    tags = [tag for part in re.split("[-=:]", cell) for tag in tags_named({"S": "n"}.get(part, part))]
    return ([tag for tag in tags if tag in ("NOUN", "VERB", "ADJ")] or [tag for tag in tags if tag != "PUNCT"])[:1]
