"""Text without tags: running text, or tokenised text with a sentence a line."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain, pairwise
from pathlib import Path

from lateen.data.formats.paragraphs import joinable, paragraphs
from lateen.data.formats.splitter import Splitter
from lateen.data.formats.tokens import between_spaces, single_spaced, tokens_of, visible
from lateen.data.sentence import EMPTY, JOINED, Sentence, check_length
from lateen.data.text_files.lines import Line
from lateen.data.treebank import Treebank, composed

_CHARACTERS_TO_LEARN_FROM = 1_000_000
_CHUNKS_REMEMBERED = 1 << 14


def read_tokenized(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    for number, line in lines:
        if forms := between_spaces(visible(line)):
            yield Sentence.of(path, [number] * len(forms), forms, text=" ".join(forms))


def read_running(
    path: Path,
    lines: Iterable[Line],
    marks: str | None = None,
    language: str | None = None,
    clitics: Sequence[str] = (),
) -> Iterator[Sentence]:
    """Split paragraphs into sentences and tokens.

    Given `marks`, any other mark is part of a word. `clitics`, such as `n't` and `l'`, are tokens of their own.
    """
    tokenize = lru_cache(_CHUNKS_REMEMBERED)(partial(tokens_of, marks=marks, clitics=clitics))
    later = map(joinable, paragraphs((number, single_spaced(composed(visible(line)))) for number, line in lines))
    first, size = [], 0
    while size < _CHARACTERS_TO_LEARN_FROM and (paragraph := next(later, None)):
        first.append(paragraph)
        size += sum(len(line) for _, line in paragraph)
    splitter = Splitter(list(map(_text_of, first)), marks, language)
    for paragraph in chain(first, later):
        text, line_ends = _text_of(paragraph), list(accumulate(len(line) for _, line in paragraph))
        for start, end in pairwise([0, *splitter.ends(text)]):
            number = paragraph[bisect_right(line_ends, start + (text[start] == " "))][0]
            is_joined = end < len(text) and text[end] != " "
            yield _sentence(path, number, text[start:end].strip(), tokenize, is_joined)


def _text_of(paragraph: list[Line]) -> str:
    return "".join([line for _, line in paragraph])


def _sentence(path: Path, number: int, text: str, tokenize: Callable[[str], list[str]], is_joined: bool) -> Sentence:
    check_length(path, number, text.count(" ") + 1)
    forms: list[str] = []
    misc: list[str] = []
    for chunk in text.split(" "):
        forms += (tokens := tokenize(chunk))
        misc += [JOINED] * (len(tokens) - 1) + [EMPTY]
    misc[-1] = JOINED if is_joined else EMPTY
    return Sentence.of(path, [number] * len(forms), forms, misc=misc, text=text)


def tiny_text() -> Treebank:
    """Something to run kernels on, in order to load them."""
    return Treebank.of(read_tokenized(Path(), [(1, "a b , c .")]))
