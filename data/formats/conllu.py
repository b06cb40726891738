"""CoNLL-U and CoNLL-X: ten columns a token, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lateen.data.arrays import Ints
from lateen.data.errors import InputError, excerpt
from lateen.data.files import Line
from lateen.data.treebank import EMPTY, Sentence, Treebank

_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = re.compile(r"(0|[1-9][0-9]{0,8})\.[1-9][0-9]*")


def blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """The runs of lines between blank ones, without trailing space."""
    block: list[Line] = []
    for number, line in lines:
        if line := line.rstrip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def read(path: Path, lines: Iterable[Line]) -> Iterator[Sentence]:
    comments: list[Line] = []
    for block in blocks(lines):
        if all(line.startswith("#") for _, line in block):
            comments += block
        else:
            yield _sentence(path, comments + block)
            comments = []
    if comments:
        raise InputError.at(path, comments[0][0], "comments with no sentence after them")


def _sentence(path: Path, block: list[Line]) -> Sentence:
    kept: list[str] = []
    rows: list[list[str]] = []
    line_numbers: list[int] = []
    range_end = range_line = 0
    for number, line in block:
        if line.startswith("#"):
            kept.append(line)
            continue
        row = line.split("\t")
        if len(row) != 10:
            raise InputError.at(path, number, f"expected 10 columns separated by tabs, found {len(row)}")
        if "" in row:
            raise InputError.at(path, number, f"column {row.index('') + 1} is empty; write _ for no value")
        expected = len(rows) + 1
        if row[0] == str(expected):
            rows.append(row)
            line_numbers.append(number)
        elif (node := _EMPTY_NODE.fullmatch(row[0])) and int(node[1]) == len(rows):
            continue
        elif (span := _RANGE.fullmatch(row[0])) and range_end < expected == int(span[1]) < int(span[2]):
            range_end, range_line = int(span[2]), number
        else:
            hint = "; is a blank line missing above?" if row[0] == "1" else ""
            raise InputError.at(path, number, f"expected the id {expected}, found {excerpt(row[0])}{hint}")
        kept.append(line)
    if range_end > len(rows):
        raise InputError.at(path, range_line, "the multiword range runs past the end of the sentence")
    if not rows:
        raise InputError.at(path, block[0][0], "a sentence with no words")
    return Sentence.of(path, line_numbers, kept, rows)


def sentence_of(
    path: Path, tokens: Sequence[tuple[int, str, str, str]], text: str = "", joined: Sequence[bool] = ()
) -> Sentence:
    """Give CoNLL-U lines to a sentence of (line number, form, tag, head) from another format."""
    rows = [
        [str(position), form, EMPTY, EMPTY, tag, EMPTY, head, EMPTY, EMPTY, EMPTY]
        for position, (_, form, tag, head) in enumerate(tokens, 1)
    ]
    for row, no_space in zip(rows, joined, strict=False):
        row[9] = "SpaceAfter=No" if no_space else EMPTY
    lines = ([f"# text = {text}"] if text else []) + ["\t".join(row) for row in rows]
    return Sentence.of(path, [token[0] for token in tokens], lines, rows)


def write(treebank: Treebank, heads: Ints, labels: Sequence[str], misc: Sequence[str] | None = None) -> str:
    """The treebank with new trees and no enhanced graph. Each of `misc`, a `Name=value`, joins its token's MISC."""
    output: list[str] = []
    head_texts = list(map(str, heads.tolist()))
    token = 0
    for sentence in treebank.sentences:
        for line in sentence.lines:
            if not line.startswith("#"):
                start, _, _, _, last = line.rsplit("\t", 4)
                if "-" not in start[: start.index("\t")]:
                    last = _with_entry(last, misc[token]) if misc and misc[token] else last
                    line = f"{start}\t{head_texts[token]}\t{labels[token]}\t_\t{last}"
                    token += 1
            output.append(line)
        output.append("")
    return "\n".join([*output, ""])


def _with_entry(misc: str, entry: str) -> str:
    name = entry[: entry.index("=") + 1]
    return "|".join([*(old for old in misc.split("|") if old != EMPTY and not old.startswith(name)), entry])
