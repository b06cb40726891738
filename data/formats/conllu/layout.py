"""Where the lines, fields and sentences lie in a stretch of CoNLL-U."""

from pathlib import Path

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.errors import InputError

_TAB, _LINE_FEED, _SPACE, _HASH = b"\t\n #"
_MAY_BEGIN_A_SPACE = np.isin(np.arange(256), [*range(_SPACE + 1), *b"\xc2\xe1\xe2\xe3"])


class FieldPositions:
    """Lines count from 0 here. A row is a line that is neither blank nor a comment.

    A sentence ends with the first blank line after a row, so comments above a blank line join the next one.
    """

    def __init__(self, text: bytes, path: Path, first_line: int) -> None:
        self.text, self.path, self.first_line = text, path, first_line
        self._bytes = np.frombuffer(text, np.uint8)
        self._breaks = np.flatnonzero(self._bytes - np.uint8(_TAB) <= _LINE_FEED - _TAB)
        line_feeds = np.flatnonzero(self._bytes.take(self._breaks) == _LINE_FEED)
        self.ends = self._breaks[line_feeds]
        """Of each line, less its trailing space."""
        self.starts = np.append(0, self.ends + 1)
        self._trim()

        is_blank, is_comment = self.ends == self.starts[:-1], self._bytes[self.starts[:-1]] == _HASH
        self.blanks, rows = np.flatnonzero(is_blank), np.flatnonzero(~is_blank & ~is_comment)
        rows_before = np.searchsorted(rows, self.blanks)
        closing = np.flatnonzero(np.diff(rows_before, prepend=0))
        self.closings = self.blanks[closing]
        """The blank line that ends each whole sentence."""
        self.offsets = np.append(0, rows_before[closing])
        self.rows, self.comments = rows[: self.offsets[-1]], np.flatnonzero(is_comment)
        self.open_rows = rows[self.offsets[-1] :]
        """Those of a sentence that goes on past this stretch."""
        self.lines_used = int(self.closings[-1]) + 1 if len(closing) else 0
        self._first_breaks = np.append(0, line_feeds + 1)[self.rows]

    def _trim(self) -> None:
        # As signed bytes, all that may end a space in any script are at most an ASCII space.
        doubted = np.flatnonzero((self._bytes[self.ends - 1].view(np.int8) <= _SPACE) & (self.ends > self.starts[:-1]))
        self.ends[doubted] = self.starts[doubted] + [len(line.decode().rstrip().encode()) for line in self.at(doubted)]

    def tab(self, number: int) -> Ints:
        """Where each row has this tab, from 0. For a row with too few, a place at or past its end."""
        return self._breaks.take(self._first_breaks + number, mode="clip")

    def misshapen(self) -> Ints:
        """The rows that do not have ten fields with something in each, or whose form is only space."""
        ends, after_id = self.ends[self.rows], self.tab(0)
        faulty = np.zeros(len(self.ends), bool)
        faulty[self.rows] = (self.tab(8) >= ends) | (self.tab(9) < ends) | (after_id == self.starts[self.rows])

        doubled = self._breaks[np.flatnonzero(np.diff(self._breaks) == 1)]
        lines = np.searchsorted(self.starts, doubled, side="right") - 1
        faulty[lines[doubled < self.ends[lines]]] = True

        doubted = self.rows[~faulty[self.rows] & _MAY_BEGIN_A_SPACE[self._bytes.take(after_id + 1, mode="clip")]]
        faulty[doubted] = [line.split(b"\t", 2)[1].decode().isspace() for line in self.at(doubted)]
        return self.rows[faulty[self.rows]]

    def at(self, lines: Ints) -> list[bytes]:
        spans = zip(self.starts[lines].tolist(), self.ends[lines].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def error(self, line: int | np.integer, cause: str) -> InputError:
        return InputError.at(self.path, self.first_line + int(line), cause)
