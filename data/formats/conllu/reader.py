"""Reading and checking CoNLL-U, thousands of lines at a time."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from lateen.data.arrays import Ints, offsets_of, owners
from lateen.data.column import Column, narrowed
from lateen.data.errors import InputError, excerpt
from lateen.data.formats.conllu.layout import FieldPositions
from lateen.data.formats.conllu.mentions import without_empty_nodes
from lateen.data.formats.conllu.plus import in_standard_columns
from lateen.data.formats.conllu.spans import column_of
from lateen.data.sentence import MAX_TOKENS, TOKEN, check_length
from lateen.data.treebank import Treebank

_BYTES_AT_ONCE = 1 << 21
_BETWEEN_TABS = {"words": (0, 5), "heads": (5, 6), "labels": (6, 7), "misc": (8, 9)}
_ID = re.compile(r"(0|[1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8})|(\.[1-9][0-9]*))?")
_WORD, _RANGE, _EMPTY_NODE, _NO_ID = range(4)
_QUOTED = "quoted, as by a spreadsheet, but CoNLL-U has no quoting"
_OPENS_A_SENTENCE = (b"# sent_id", b"# text =")
_END = b"\xff"


def read(path: Path, batches: Iterable[bytes]) -> Iterator[Treebank]:
    """The sentences of a file, given as `read_batches` gives it, in parts."""
    held, line, room = [], 1, _BYTES_AT_ONCE
    for batch in chain(in_standard_columns(path, batches), [b""]):
        held.append(batch or b"\n")
        if batch and (room := room - len(batch)) > 0:
            continue
        layout = FieldPositions(b"".join(held), path, line)
        if layout.lines_used:
            yield _treebank(layout)
        for row in layout.open_rows[:1]:
            check_length(path, line + int(row), len(layout.open_rows))
        held, line = [layout.text[layout.starts[layout.lines_used] :]], line + layout.lines_used
        room = max(_BYTES_AT_ONCE, len(held[0]))
    for comment in layout.comments[layout.comments >= layout.lines_used][:1]:
        raise layout.error(comment, "comments with no sentence after them")


def _treebank(layout: FieldPositions) -> Treebank:
    rows, text = layout.rows, layout.text
    _check_comments(layout)
    for sentence in np.flatnonzero(np.diff(layout.offsets) > MAX_TOKENS)[:1]:
        start, end = layout.offsets[sentence : sentence + 2]
        check_length(layout.path, layout.first_line + int(rows[start]), end - start)
    _check_columns(layout)
    kinds = _checked_ids(layout, column_of(text, layout.starts[rows], layout.tab(0)))
    tokens = np.flatnonzero(kinds == _WORD)
    offsets, lines = np.searchsorted(tokens, layout.offsets), rows[tokens]
    first_lines = lines[offsets[:-1]]
    tabs = {number: layout.tab(number)[tokens] for number in (0, 5, 6, 7, 8)} | {9: layout.ends[lines]}
    columns = {name: column_of(text, tabs[before] + 1, tabs[after]) for name, (before, after) in _BETWEEN_TABS.items()}
    if (kinds == _EMPTY_NODE).any() and b"Entity=" in text:
        columns["misc"] = _with_mentions_mended(layout, kinds, offsets, columns["misc"])
    return Treebank(
        offsets,
        columns,
        narrowed(lines - np.repeat(first_lines, np.diff(offsets))),
        first_lines + layout.first_line,
        Column.filled(str(layout.path), len(first_lines)),
        _frames(layout, lines, rows[kinds == _RANGE]),
    )


def _with_mentions_mended(layout: FieldPositions, kinds: Ints, offsets: Ints, misc: Column) -> Column:
    fields = misc.strings()
    for sentence in np.unique(owners(layout.offsets)[kinds == _EMPTY_NODE]):
        rows = np.arange(*layout.offsets[sentence : sentence + 2])
        nodes = rows[kinds[rows] != _RANGE]
        given = [line.rpartition(b"\t")[2].decode() for line in layout.at(layout.rows[nodes])]
        fields[offsets[sentence] : offsets[sentence + 1]] = without_empty_nodes(given, (kinds[nodes] == _WORD).tolist())
    return Column.of(fields)


def _frames(layout: FieldPositions, tokens: Ints, ranges: Ints) -> list[bytes]:
    """From the lines of the tokens and of the multiword ranges. Empty nodes are left out."""
    kept = np.sort(np.concatenate([layout.comments[layout.comments < layout.lines_used], ranges, layout.closings]))
    tokens_above = np.diff(np.searchsorted(tokens, kept), prepend=0).tolist()
    lines = zip(tokens_above, layout.at(kept), strict=True)
    return b"".join([TOKEN * above + (line + b"\n" if line else _END) for above, line in lines]).split(_END)[:-1]


def _check_comments(layout: FieldPositions) -> None:
    """Refuse comments that name a sentence above a blank line, if the next lines name another."""
    comments = layout.comments[layout.comments < layout.lines_used]
    sentences, blocks = np.searchsorted(layout.closings, comments), np.searchsorted(layout.blanks, comments)
    parted = np.isin(sentences, sentences[layout.blanks[blocks] < layout.closings[sentences]])
    for opening in _OPENS_A_SENTENCE:
        naming = np.flatnonzero(parted)[[line.startswith(opening) for line in layout.at(comments[parted])]]
        for sentence in sentences[naming[1:]][(np.diff(sentences[naming]) == 0) & (np.diff(blocks[naming]) > 0)][:1]:
            raise layout.error(comments[np.searchsorted(sentences, sentence)], "a sentence with no words")


def _check_columns(layout: FieldPositions) -> None:
    for line in layout.misshapen()[:1]:
        text = layout.at(np.array([line]))[0].decode()
        fields = [field.strip() for field in text.split("\t")]
        if text.startswith('"'):
            raise layout.error(line, _QUOTED)
        if len(fields) != 10:
            raise layout.error(line, f"expected 10 columns separated by tabs, found {len(fields)}")
        raise layout.error(line, f"column {fields.index('') + 1} is empty; write _ for no value")


@lru_cache(1 << 12)
def _meaning(name: str) -> tuple[int, int, int]:
    """An id's kind, how many words must come before it, and the last word of a range."""
    if not (found := _ID.fullmatch(name)):
        return _NO_ID, -1, 0
    if found[3]:
        return _EMPTY_NODE, int(found[1]), 0
    return _RANGE if found[2] else _WORD, int(found[1]) - 1, int(found[2] or 0)


def _checked_ids(layout: FieldPositions, ids: Column) -> Ints:
    """The kind of each row."""
    kinds, expected, lasts = np.array(list(map(_meaning, ids.names))).T.take(ids.numbers, axis=1)
    sentences, so_far = owners(layout.offsets), offsets_of(kinds == _WORD)
    words = np.diff(so_far[layout.offsets])
    before = so_far[:-1] - so_far[layout.offsets][sentences]
    faulty, ranges = before != expected, np.flatnonzero(kinds == _RANGE)
    faulty[ranges] |= lasts[ranges] <= before[ranges] + 1
    faulty[ranges[1:]] |= (np.diff(sentences[ranges]) == 0) & (lasts[ranges[:-1]] > before[ranges[1:]])
    for row in np.flatnonzero(faulty)[:1]:
        raise _wrong_id(layout, row, ids[row], before[row] + 1)
    for row in ranges[lasts[ranges] > words[sentences[ranges]]][:1]:
        raise layout.error(layout.rows[row], "the multiword range runs past the end of the sentence")
    for row in layout.offsets[:-1][words == 0][:1]:
        raise layout.error(layout.rows[row], "a sentence with no words")
    return kinds


def _wrong_id(layout: FieldPositions, row: int, found: str, wanted: int) -> InputError:
    hint = {"1": "; is a blank line missing above?", '"1"': f"; {_QUOTED}"}.get(found, "")
    return layout.error(layout.rows[row], f"expected the id {wanted}, found {excerpt(found)}{hint}")
