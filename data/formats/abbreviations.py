"""Telling from a text itself which of its full stops end abbreviations, after Kiss and Strunk (2006)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import regex

_LONGEST = 5
_STOPPED = regex.compile(
    r"(?r)(?<![\w.,:/'’-])(?P<word>[\p{L}\p{M}.]{1,30}|\d{1,2})\.(?=(?P<comma>,)| X?(?P<next>\w+)|$)"
)
_WORD = re.compile(r"\w+\.?")
_INITIALS = regex.compile(r"\p{Lu}|(\p{L}{1,2}\.)+\p{L}{1,2}")
_NO_BEGINNING = regex.compile(r"[\p{Ll}\d]")
_NUMBER = "0"


class Abbreviations:
    """An abbreviation is short, seldom lacks its stop, and is seldom followed by a word that begins sentences.

    Small numbers count as one word, since many languages write ordinals with a stop.
    """

    def __init__(self, paragraphs: Iterable[str]) -> None:
        self._counts: Counter[str] = Counter()
        stops: list[regex.Match[str]] = []
        for paragraph in paragraphs:
            self._counts.update(_WORD.findall(paragraph))
            stops += _STOPPED.finditer(paragraph)
        following = defaultdict(list)
        for stop in stops:
            following[_kind(stop["word"])].append(stop)
        followed = [stop for stop in stops if stop["next"]]
        # Without capitals this is 0, and nothing shows where a sentence begins.
        self._usual_endings = sum(map(self._ends_a_sentence, followed)) / max(len(followed), 1)
        self._learned = {word for word, found in following.items() if self._is_abbreviation(word, found)}

    def _is_abbreviation(self, word: str, stops: list[regex.Match[str]]) -> bool:
        if len(word) > _LONGEST or (word != _NUMBER and len(stops) <= 2 * self._counts[word]):
            return False
        endings, expected = sum(map(self._ends_a_sentence, stops)), self._usual_endings * len(stops)
        # Short verbs have a stop as often where they end every sentence, but it is never followed by lower case.
        within = sum(bool(stop["comma"]) or bool(_NO_BEGINNING.match(stop["next"] or "")) for stop in stops)
        is_odd = (len(word) <= 3 and expected >= 2) or (2 * within >= len(stops) and self._usual_endings > 0.3)
        return (is_odd and 3 * endings <= expected) or (len(word) == 1 and len(stops) > 1 and not endings)

    def settled(self, text: str) -> str:
        """The text for a splitter to see: an abbreviation's stop is a letter, unless a sentence seems to follow.

        After an ordinary word of this text it is `!`, since the splitter's own list may hold that word.
        """

        def shown(stop: regex.Match[str]) -> str:
            word = stop["word"]
            if _kind(word) in self._learned or _INITIALS.fullmatch(word):
                return stop[0] if self._ends_a_sentence(stop) else f"{word}x"
            begins = (stop["next"] or "x")[0]
            is_ordinary = self._counts[word] > self._counts[f"{word}."] and begins.isupper()
            return f"{word}!" if is_ordinary or (len(word) > 7 and not begins.islower() and word.isalpha()) else stop[0]

        return _STOPPED.sub(shown, text)

    def _ends_a_sentence(self, stop: regex.Match[str]) -> bool:
        """Whether nothing follows, or a word with a capital that it has only at the start of sentences."""
        if (word := stop["next"]) is None:
            return not stop["comma"]
        in_lower_case = self._counts[word.lower()] + self._counts[f"{word.lower()}."]
        return word[0].isupper() and 4 * in_lower_case > self._counts[word]


def _kind(word: str) -> str:
    return _NUMBER if word.isdecimal() else word
