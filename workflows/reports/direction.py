"""Text in scripts that are written from right to left, such as Arabic and Hebrew."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

_ISOLATE, _END_ISOLATE = "\u2066", "\u2069"


def direction_of(words: Iterable[str]) -> str:
    """HTML's `rtl` if at least half of the words that have letters are in such a script, and else `ltr`."""
    votes = Counter("rtl" if _has(word, "R", "AL") else "ltr" for word in words if any(map(str.isalpha, word)))
    return "rtl" if votes["rtl"] and votes["rtl"] >= votes["ltr"] else "ltr"


def isolated(name: str) -> str:
    """A name that keeps its place in a line of English, where a browser would swap it with its neighbours."""
    return f"{_ISOLATE}{name}{_END_ISOLATE}" if _has(name, "R", "AL", "AN") else name


def _has(text: str, *kinds: str) -> bool:
    """In Unicode's terms, R and AL are letters that run from the right, and AN are Arabic digits."""
    return any(unicodedata.bidirectional(letter) in kinds for letter in text)
