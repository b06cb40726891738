"""Reading the two sides of a parallel text, so that sentence k of one stays beside sentence k of the other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from lateen.data.arrays import owners
from lateen.data.errors import InputError
from lateen.data.files import Line, find_files, read_lines
from lateen.data.formats import Files, conllu, penn, tagged, text
from lateen.data.formats.detection import detect_format
from lateen.data.treebank import EMPTY, Sentence, Treebank, rootless

_NAMES_A_SENTENCE = re.compile(r"#\s*(sent_id|text)\b")
_NO_TEXT = re.compile(r"#\s*text\s*=")


def read_bitext(
    source: Files, target: Files, format: str = "auto", encoding: str = "utf-8"
) -> tuple[Treebank, Treebank]:
    """Treebank files or tokenised lines on either side, with equally many sentences."""
    sides = [read_side(files, format, encoding).sentences for files in (source, target)]
    pairs = min(map(len, sides))
    if any(sentence.forms for side in sides for sentence in side[pairs:]):
        first, second = (f"{_name(side)} has {len(side):,}" for side in sides)
        raise InputError(f"the sides have different numbers of sentences: {first} and {second}")
    return Treebank(sides[0][:pairs]), Treebank(sides[1][:pairs])


def read_side(files: Files, format: str = "auto", encoding: str = "utf-8") -> Treebank:
    """A blank line among lines, or a CoNLL-U sentence with only its comments, is a sentence with no tokens."""
    return Treebank([sentence for path in paths_of(files) for sentence in _sentences(path, format, encoding)])


def without_cycles(treebank: Treebank) -> Treebank:
    """The same sentences, of which those with a cycle have no heads."""
    sentences = list(treebank.sentences)
    for number in np.unique(owners(treebank.offsets)[rootless(treebank.given_heads, treebank.offsets)]):
        sentences[number] = replace(sentences[number], heads=[EMPTY] * len(sentences[number].forms))
    return Treebank(sentences)


def paths_of(files: Files) -> list[Path]:
    return find_files(files) if isinstance(files, str | PathLike) else list(files)


def _name(side: Sequence[Sentence]) -> str:
    return ", ".join(dict.fromkeys(str(sentence.path) for sentence in side))


def _sentences(path: Path, format: str, encoding: str) -> Iterator[Sentence]:
    lines = list(read_lines(path, encoding))
    start = list(islice((line for line in lines if line[1].strip()), 400))
    if not start:
        raise InputError.at(path, 1, "the file is empty")
    name = format if format != "auto" else "tokenized" if _are_phrases(lines) else detect_format(path, start)
    if name == "conllu":
        yield from _conllu_sentences(path, lines)
    elif name in ("columns", "penn"):
        yield from (penn.read if name == "penn" else tagged.read_columns)(path, lines)
    else:
        # Links count the tokens between spaces, so lines are never split again as running text is.
        found = (tagged.read_slashed if name == "slashed" else text.read_tokenized)(path, lines)
        yield from (next(found) if line.strip() else _empty(path, number) for number, line in lines)


def _conllu_sentences(path: Path, lines: list[Line]) -> Iterator[Sentence]:
    """A sentence is empty if its text is, or if the next one is named, or the file ends, before it has a token."""
    waiting: list[Line] = []
    for block in conllu.blocks(lines):
        if (_is_named(waiting) and _is_named(block)) or any(_NO_TEXT.fullmatch(line) for _, line in waiting):
            yield _empty(path, waiting[0][0])
            waiting = []
        waiting += block
        if not all(line.startswith("#") for _, line in block):
            yield from conllu.read(path, waiting)
            waiting = []
    yield from [_empty(path, waiting[0][0])] if _is_named(waiting) else conllu.read(path, waiting)


def _is_named(lines: list[Line]) -> bool:
    return any(_NAMES_A_SENTENCE.match(line) for _, line in lines)


def _are_phrases(lines: list[Line]) -> bool:
    """Short lines might be a word and its tag, but a side without blank lines would then be a single sentence."""
    return all(0 < len(line.split()) <= 3 and not set(line) & set("\t/(") for _, line in lines)


def _empty(path: Path, line: int) -> Sentence:
    return Sentence(path, [line], [], (), (), (), (), ())
