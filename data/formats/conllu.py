"""CoNLL-U and CoNLL-X: ten columns a token, and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat
from math import isnan, nan
from operator import itemgetter
from pathlib import Path

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError, excerpt
from lateen.data.files import Line
from lateen.data.treebank import EMPTY, MAX_TOKENS, Sentence, Treebank, check_length, shared

_CONFIDENCE = "Confidence="
_RANGE = re.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = re.compile(r"(0|[1-9][0-9]{0,8})\.[1-9][0-9]*")
_IDS = list(map(str, range(1, MAX_TOKENS + 1)))
_QUOTED = "quoted, as by a spreadsheet, but CoNLL-U has no quoting"
_STRIDE = 11
_NUMBER, _TEXT = itemgetter(0), itemgetter(1)
_OPENS_A_SENTENCE = ("# sent_id", "# text =")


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
        for start in _OPENS_A_SENTENCE if comments else ():
            if all(any(line.startswith(start) for _, line in part) for part in (comments, block)):
                raise InputError.at(path, comments[0][0], "a sentence with no words")
        if rows := [line for line in block if line[1][0] != "#"]:
            yield _sentence(path, comments + block, rows)
            comments = []
        else:
            comments += block
    if comments:
        raise InputError.at(path, comments[0][0], "comments with no sentence after them")


def _sentence(path: Path, block: list[Line], rows: list[Line]) -> Sentence:
    """`rows` are the block's lines that are not comments."""
    check_length(path, rows[0][0], len(rows))
    fields = _fields(rows)
    ten_columns = len(fields) == _STRIDE * len(rows) and fields[10::_STRIDE].count("\n") == len(rows)
    if not ten_columns or not all(fields) or any(map(str.isspace, fields[1::_STRIDE])):
        for number, text in rows:
            _check_columns(path, number, text.split("\t"))
    if fields[::_STRIDE] != _IDS[: len(rows)]:
        ranges, empty_nodes = _checked_ids(path, [number for number, _ in rows], fields[::_STRIDE])
        block = [line for line in block if line[0] not in empty_nodes] if empty_nodes else block
        rows = [line for line in rows if line[0] not in empty_nodes and line[0] not in ranges]
        fields = _fields(rows)
    forms, upos, xpos, heads, labels = (fields[column::_STRIDE] for column in (1, 3, 4, 6, 7))
    numbers, lines = tuple(map(_NUMBER, rows)), tuple(map(_TEXT, block))
    return Sentence(path, numbers, lines, shared(forms), shared(upos), shared(xpos), tuple(heads), shared(labels))


def _fields(rows: list[Line]) -> list[str]:
    """Each row's columns and a newline, in one list: a sentence is split far faster whole than row by row."""
    return ("\t\n\t".join(map(_TEXT, rows)) + "\t\n").split("\t")


def _check_columns(path: Path, number: int, row: list[str]) -> None:
    if row[0].startswith('"'):
        raise InputError.at(path, number, _QUOTED)
    if len(row) != 10:
        raise InputError.at(path, number, f"expected 10 columns separated by tabs, found {len(row)}")
    if "" in (fields := list(map(str.strip, row))):
        raise InputError.at(path, number, f"column {fields.index('') + 1} is empty; write _ for no value")


def _checked_ids(path: Path, numbers: Sequence[int], ids: list[str]) -> tuple[set[int], set[int]]:
    """The line numbers of the multiword ranges, and of the empty nodes."""
    ranges: set[int] = set()
    empty_nodes: set[int] = set()
    words = range_end = 0
    for number, name in zip(numbers, ids, strict=True):
        if name == _IDS[words]:
            words += 1
        elif (node := _EMPTY_NODE.fullmatch(name)) and int(node[1]) == words:
            empty_nodes.add(number)
        elif (span := _RANGE.fullmatch(name)) and range_end < words + 1 == int(span[1]) < int(span[2]):
            range_end = int(span[2])
            ranges.add(number)
        else:
            hint = {"1": "; is a blank line missing above?", '"1"': f"; {_QUOTED}"}.get(name, "")
            raise InputError.at(path, number, f"expected the id {words + 1}, found {excerpt(name)}{hint}")
    if range_end > words:
        raise InputError.at(path, max(ranges), "the multiword range runs past the end of the sentence")
    if not words:
        raise InputError.at(path, numbers[0], "a sentence with no words")
    return ranges, empty_nodes


def sentence_of(
    path: Path,
    tokens: Sequence[tuple[int, str, str, str]],
    text: str = "",
    joined: Sequence[bool] = (),
    labels: Sequence[str] = (),
) -> Sentence:
    """Give CoNLL-U lines to a sentence of (line number, form, tag, head) from another format."""
    check_length(path, tokens[0][0], len(tokens))
    numbers, forms, tags, heads = zip(*tokens, strict=True)
    blank = (EMPTY,) * len(tokens)
    misc = ["SpaceAfter=No" if no_space else EMPTY for no_space in joined] or repeat(EMPTY)
    lines = [f"# text = {text}"] if text else []
    lines += [
        f"{position}\t{form}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t{last}"
        for position, form, tag, head, label, last in zip(count(1), forms, tags, heads, labels or blank, misc)
    ]
    return Sentence(path, numbers, tuple(lines), shared(forms), blank, shared(tags), shared(heads), labels or blank)


def write(treebank: Treebank, heads: Ints, labels: Sequence[str], confidence: Floats | None = None) -> str:
    """The treebank with new trees and no enhanced graph. Each `confidence` but NaN joins its token's MISC."""
    output: list[str] = []
    head_texts = list(map(str, heads.tolist()))
    token = 0
    for sentence in treebank.sentences:
        for line in sentence.lines:
            if not line.startswith("#"):
                start, _, _, _, last = line.rsplit("\t", 4)
                if "-" not in start[: start.index("\t")]:
                    if confidence is not None or _CONFIDENCE in last:
                        last = _with_confidence(last, nan if confidence is None else confidence[token])
                    line = f"{start}\t{head_texts[token]}\t{labels[token]}\t_\t{last}"
                    token += 1
            output.append(line)
        output.append("")
    return "\n".join([*output, ""])


def _with_confidence(misc: str, confidence: float) -> str:
    """An earlier parse's confidence goes with its tree."""
    kept = [entry for entry in misc.split("|") if entry != EMPTY and not entry.startswith(_CONFIDENCE)]
    return "|".join(kept if isnan(confidence) else [*kept, f"{_CONFIDENCE}{confidence:.3f}"]) or EMPTY
