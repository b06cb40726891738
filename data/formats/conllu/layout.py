"""Where the lines, fields and sentences lie in a stretch of CoNLL-U."""

from functools import cached_property
from pathlib import Path

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.errors import InputError

_TAB, _LINE_FEED, _SPACE, _HASH = b"\t\n #"


class Layout:
    """Lines count from 0 here. A row is a line that is neither blank nor a comment.

    A sentence ends with the first blank line after a row, so comments above a blank line join the next one.
    """

    def __init__(self, text: bytes, path: Path, first_line: int) -> None:
        self.text, self.path, self.first_line = text, path, first_line
        self._bytes = np.frombuffer(text, np.uint8)
        self.ends = np.flatnonzero(self._bytes == _LINE_FEED)
        """Of each line, less its trailing space."""
        self.starts = np.append(0, self.ends + 1)
        # As signed bytes, all that may end a space in any script are at most an ASCII space.
        doubted = np.flatnonzero((self._bytes[self.ends - 1].view(np.int8) <= _SPACE) & (self.ends > self.starts[:-1]))
        self.ends[doubted] = self.starts[doubted] + [len(line.decode().rstrip().encode()) for line in self.at(doubted)]

        is_blank, is_comment = self.ends == self.starts[:-1], self._bytes[self.starts[:-1]] == _HASH
        self.blanks, rows = np.flatnonzero(is_blank), np.flatnonzero(~is_blank & ~is_comment)
        rows_before = np.searchsorted(rows, self.blanks)
        closing = np.flatnonzero(np.diff(rows_before, prepend=0))
        self.closings = self.blanks[closing]
        """The blank line that ends each whole sentence."""
        self.offsets = np.append(0, rows_before[closing])
        self.rows, self.comments = rows[: self.offsets[-1]], np.flatnonzero(is_comment)
        self.lines_used = int(self.closings[-1]) + 1 if len(closing) else 0

    @cached_property
    def tabs(self) -> Ints:
        return np.flatnonzero(self._bytes == _TAB)

    @cached_property
    def first_tabs(self) -> Ints:
        """For each row, the number of its first tab."""
        return np.searchsorted(self.tabs, self.starts[self.rows])

    def tab(self, number: int) -> Ints:
        """Where each row has this tab, from 0."""
        return self.tabs[self.first_tabs + number]

    def misshapen(self) -> Ints:
        """The rows that do not have ten fields with something in each."""
        tabs, first, ends = np.append(self.tabs, [len(self.text)] * 10), self.first_tabs, self.ends[self.rows]
        faulty = (tabs[first + 8] >= ends) | (tabs[first + 9] < ends) | (tabs[first] == self.starts[self.rows])
        doubled = self.tabs[np.flatnonzero(np.diff(self.tabs) == 1)]
        lines = np.searchsorted(self.starts, doubled, side="right") - 1
        return self.rows[faulty | np.isin(self.rows, lines[doubled < self.ends[lines]])]

    def at(self, lines: Ints) -> list[bytes]:
        spans = zip(self.starts[lines].tolist(), self.ends[lines].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def error(self, line: int | np.integer, cause: str) -> InputError:
        return InputError.at(self.path, self.first_line + int(line), cause)
