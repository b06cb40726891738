"""Text without tags: running text, or tokenised text with a sentence a line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex
import sentencex

from lateen.data.files import Line
from lateen.data.formats.conllu import blocks, sentence_of
from lateen.data.treebank import EMPTY, Sentence

# WORD makes \b follow Unicode's language-neutral word boundaries.
_TOKEN = regex.compile(r"\S+?(?:\b|(?!\S))", regex.WORD)
_MARK = regex.compile(r"\p{P}")


def read_tokenized(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    for number, line in lines:
        if forms := line.split():
            yield sentence_of(path, [(number, form, EMPTY, EMPTY) for form in forms], " ".join(forms))


def read_running(path: Path, lines: Iterable[Line], marks: str | None = None) -> Iterator[Sentence]:
    """Split paragraphs into sentences and tokens. Given `marks`, any other mark is part of a word."""
    for block in blocks(lines):
        paragraph = " ".join(word for _, line in block for word in line.split())
        masked = paragraph if marks is None else _MARK.sub(lambda mark: mark[0] if mark[0] in marks else "x", paragraph)
        end = 0
        for piece in filter(None, map(str.strip, sentencex.segment("en", masked))):
            start, end = end, masked.index(piece, end) + len(piece)
            spans = [token.span() for token in _TOKEN.finditer(masked, start, end)]
            tokens = [(block[0][0], paragraph[left:right], EMPTY, EMPTY) for left, right in spans]
            joined = [paragraph[right : right + 1].strip() != "" for _, right in spans]
            yield sentence_of(path, tokens, paragraph[start:end].strip(), joined)
