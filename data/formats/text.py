"""Text without tags: running text, or tokenised text with a sentence a line."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

import regex
import sentencex

from lateen.data.formats.paragraphs import paragraphs
from lateen.data.lines import Line
from lateen.data.sentence import EMPTY, Sentence, check_length
from lateen.data.treebank import Treebank, composed

# A run of one mark, such as "...", or else what lies between Unicode's language-neutral word boundaries.
_TOKEN = regex.compile(r"(\p{P})\1+\b|.+?(?:\b|$)", regex.WORD)
_MARK_OR_SYMBOL = regex.compile(r"[\p{P}\p{Sm}\p{Sk}\p{Sc}]")
_OPENING = regex.compile(r"(?<!\S)\p{Quotation_Mark}(?=\S)|\p{Ps}")
_CLOSING = regex.compile(r"[\p{Quotation_Mark}\p{Pe}]")
_CLOSERS = regex.compile(r"(?:[\p{Quotation_Mark}\p{Pe}]+| \p{Pf})(?!\S)|[\p{Pe}\p{Pf}]+")
# In text with capitals, a sentence goes on in lower case after an abbreviation, in any language, or a quotation.
_GOES_ON = regex.compile(r"(?<=\b\w{1,4}\.|[\p{Quotation_Mark}\p{Pe}]) ?\p{Ll}")
_WINDOW = 2000
_JOINED = "SpaceAfter=No"


def read_tokenized(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    for number, line in lines:
        if forms := line.split():
            yield Sentence.of(path, [number] * len(forms), forms, text=" ".join(forms))


def read_running(path: Path, lines: Iterable[Line], marks: str | None = None) -> Iterator[Sentence]:
    """Split paragraphs into sentences and tokens. Given `marks`, any other mark is part of a word."""
    # A zero-width space parts words in scripts that show no spaces.
    tidy = ((number, " ".join(composed(line).replace("\u200b", " ").split())) for number, line in lines)
    for paragraph in paragraphs(tidy):
        text = " ".join(line for _, line in paragraph)
        line_ends = list(accumulate(len(line) + 1 for _, line in paragraph))
        for start, end in pairwise([0, *_sentence_ends(_masked(text, marks))]):
            number = paragraph[bisect_right(line_ends, start + (text[start] == " "))][0]
            sentence = text[start:end].strip()
            check_length(path, number, sentence.count(" ") + 1)
            chunks = [_tokens(chunk, marks) for chunk in sentence.split()]
            forms = [form for tokens, _ in chunks for form in tokens]
            misc = [entry for _, entries in chunks for entry in entries]
            misc[-1] = _JOINED if end < len(text) and text[end] != " " else EMPTY
            yield Sentence.of(path, [number] * len(forms), forms, misc=misc, text=sentence)


def _masked(text: str, marks: str | None) -> str:
    """The text with a letter for each mark that the user has not named."""
    return text if marks is None else _MARK_OR_SYMBOL.sub(lambda mark: mark[0] if mark[0] in marks else "x", text)


@lru_cache(1 << 14)
def _tokens(chunk: str, marks: str | None) -> tuple[list[str], list[str]]:
    """The tokens of a run of text without spaces, and the MISC of each."""
    forms = [chunk[token.start() : token.end()] for token in _TOKEN.finditer(_masked(chunk, marks))]
    return forms, [_JOINED] * (len(forms) - 1) + [EMPTY]


def _sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence ends. The splitter sees a window at a time, since its time is quadratic in some scripts."""
    # It never cuts inside quotes or brackets, which one stray apostrophe can stretch over a page, so it sees no pairs.
    shown = _CLOSING.sub(")", _OPENING.sub("X", text))
    # It does not know the Tibetan and Khmer full stops.
    shown = shown.replace("།", "。").replace("។", "。")
    start = end = 0
    while start < len(text):
        window, position = shown[start : start + _WINDOW], 0
        for piece in [piece for piece in map(str.strip, sentencex.segment("en", window)) if piece][:-1]:
            position = window.index(piece, position) + len(piece)
            closers = _CLOSERS.match(text, start + position)
            cut = closers.end() if closers else start + position
            capitalised = not text[end : end + 2].lstrip()[:1].islower()
            if end < cut < len(text) and not (capitalised and _GOES_ON.match(text, cut)):
                yield (end := cut)
        start = max(end, start + _WINDOW // 2) if start + _WINDOW < len(text) else len(text)
    yield len(text)


def tiny_text() -> Treebank:
    """Something to run kernels on, in order to load them."""
    return Treebank.of(read_tokenized(Path(), [(1, "a b , c .")]))
