"""Which line breaks of running text end something, and which only wrap it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from lateen.data.formats.tokens import UNSPACED
from lateen.data.text_files.lines import Line, blocks

_FULL_STOP = regex.compile(r"[\p{Sentence_Terminal}…།។]")
_FINISHED = regex.compile(_FULL_STOP.pattern + r"[\p{Pe}\p{Quotation_Mark} ]*$", regex.REVERSE)
_WIDE = regex.compile(r"[\p{East_Asian_Width=Wide}\p{East_Asian_Width=Fullwidth}]")
_UNSPACED = regex.compile(rf"[{UNSPACED}\u3000-\u303f\uff00-\uff65]")
_WRAP_WIDTHS = range(30, 200)
_NEARLY_FULL = 0.85


def paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Runs of lines that a sentence may cross. A heading, or a sentence on a line of its own, is a run by itself."""
    for block in blocks(lines):
        paragraph = block[:1]
        for line, continues in zip(block[1:], _wraps([text for _, text in block]), strict=True):
            if not continues:
                yield paragraph
                paragraph = []
            paragraph.append(line)
        yield paragraph


def joinable(paragraph: list[Line]) -> list[Line]:
    """Each line with the space that its break stands for, which is none in a script without spaces."""
    spaced = [
        (number, line if _UNSPACED.match(line[-1]) and _UNSPACED.match(below) else f"{line} ")
        for (number, line), (_, below) in pairwise(paragraph)
    ]
    return [*spaced, paragraph[-1]]


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + len(_WIDE.findall(text))


def _first_word(line: str) -> str:
    return line[0] if _UNSPACED.match(line) else line.partition(" ")[0]


def _wraps(lines: list[str]) -> list[bool]:
    """For each break between lines, whether the text runs on across it."""
    # One long line, such as a web address, should not set the width.
    width = sorted(map(_width, lines))[len(lines) * 4 // 5]
    breaks = list(pairwise(lines))
    unfinished = [not _FINISHED.match(line) for line, _ in breaks]
    full = [_width(line) + 1 + _width(_first_word(below)) > _NEARLY_FULL * width for line, below in breaks]
    # Wrapping leaves lines both full and in mid-sentence. A list has only the latter, and long sentences the former.
    both = sum(map(min, unfinished, full))
    not_headings = sum(
        is_unfinished and 2 * _width(line) > width for line, is_unfinished in zip(lines, unfinished, strict=False)
    )
    wrapped = width in _WRAP_WIDTHS and 3 * both >= 2 * not_headings and 2 * both >= sum(full)
    wrapped &= any(map(_FULL_STOP.search, lines))
    capitalised = not lines[0][0].islower()
    return [
        (wrapped and is_full) or (is_unfinished and capitalised and below[0].islower())
        for (_, below), is_unfinished, is_full in zip(breaks, unfinished, full, strict=True)
    ]
