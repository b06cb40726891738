"""Where the sentences of a paragraph end."""

import re
from collections.abc import Iterator

import regex
import sentencex

from lateen.data.formats.abbreviations import Abbreviations
from lateen.data.formats.tokens import ADDRESS, masked
from lateen.data.languages import language_code

_OPENING = regex.compile(r"(?<!\S)\p{Quotation_Mark}(?=\S)|\p{Ps}")
_CLOSING = regex.compile(r"[\p{Quotation_Mark}\p{Pe}]")
_NOTES = r"(?:\[[^\[\]]{1,20}\]|[⁰¹²³⁴-⁹]+)+"
_CITATION = regex.compile(rf"(?<=\p{{Sentence_Terminal}}[\p{{Quotation_Mark}}\p{{Pe}}]?){_NOTES}")
_CLOSERS = regex.compile(
    rf"[\p{{Quotation_Mark}}\p{{Pe}}]*{_NOTES}|(?:[\p{{Quotation_Mark}}\p{{Pe}}]+| \p{{Pf}})(?!\S)|[\p{{Pe}}\p{{Pf}}]+"
)
# In text with capitals, a sentence goes on in lower case after an abbreviation, an exclamation or a quotation.
_GOES_ON = regex.compile(r"(?<=\b\w{1,4}\.|\.\.|[^.]) ?(\p{Pd}+ )?\p{Ll}")
_CANNOT_BEGIN = regex.compile(r" ?[,;:]")
_ITEM_NUMBER = regex.compile(r" ?(\d{1,3}\.|[IVX]+\.)+")
# sentencex lacks the stops of Tibetan and Khmer, and takes the rest for brackets, or the Armenian mark for a stop.
_STAND_INS = str.maketrans("།។`-<>՜", "。。X~~~x")
_MAY_HOLD_AN_ADDRESS = re.compile(r"\.[A-Za-z]")
_GREEK = re.compile("[α-ω]")
_WINDOW = 2000


class Splitter:
    def __init__(self, paragraphs: list[str], marks: str | None = None, language: str | None = None) -> None:
        """Learns from some paragraphs of the text."""
        self._marks, self._language = marks, language and language_code(language)
        self._abbreviations = Abbreviations(paragraphs)
        sample = " ".join(paragraphs[:100])[:100_000]
        self._is_greek = 4 * len(_GREEK.findall(sample)) > len(sample)

    def ends(self, paragraph: str) -> Iterator[int]:
        """sentencex sees a window at a time, since its time is quadratic in some scripts."""
        text = masked(paragraph, self._marks)
        shown, start, end = self._shown(text), 0, 0
        while start < len(text):
            window, position = shown[start : start + _WINDOW], 0
            pieces = [piece for piece in map(str.strip, sentencex.segment(self._language or "en", window)) if piece]
            for piece in pieces[:-1]:
                position = window.index(piece, position) + len(piece)
                closers = _CLOSERS.match(text, start + position)
                cut = closers.end() if closers else start + position
                if end < cut < len(text) and not _goes_on(text, end, cut):
                    yield (end := cut)
            start = max(end, start + _WINDOW // 2) if start + _WINDOW < len(text) else len(text)
        yield len(text)

    def _shown(self, text: str) -> str:
        """The text, character for character, without what would mislead sentencex."""
        if _MAY_HOLD_AN_ADDRESS.search(text):
            text = ADDRESS.sub(lambda address: address[0][0] + "x" * (len(address[0]) - 1), text)
        text = _CITATION.sub(lambda notes: " " * len(notes[0]), text)
        # It never cuts inside quotes or brackets, which one stray apostrophe can stretch over a page.
        text = _CLOSING.sub(")", _OPENING.sub("X", text)).translate(_STAND_INS)
        text = text.replace(";", "?") if self._is_greek else text
        return self._abbreviations.settled(text)


def _goes_on(text: str, start: int, cut: int) -> bool:
    """Whether the sentence that begins at `start` runs past this cut."""
    is_capitalised = not text[start : start + 2].lstrip()[:1].islower()
    is_number = _ITEM_NUMBER.fullmatch(text, start, cut)
    return bool(is_number or _CANNOT_BEGIN.match(text, cut) or (is_capitalised and _GOES_ON.match(text, cut)))
