"""Word embeddings, and the text files of word2vec and GloVe."""

import re
from collections.abc import Container, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError, counted, excerpt, notify
from lateen.data.records import record
from lateen.data.text_files.lines import read_lines
from lateen.data.treebank import composed

COMMONEST = 100_000
MAX_DIMENSIONS = 1024
_NUMBER = re.compile(r"[-+]?\.?\d")
_UNDECODED = "\ufffd"
_BINARY = "a binary file, or not utf-8 text; save it as plain text in UTF-8, as word2vec does with -binary 0"


@record
class Vectors:
    """Embeddings [word, dimension]."""

    words: list[str]
    """The commonest first."""
    values: Floats
    """A row for each word, of length 1 or 0."""

    @classmethod
    def of(cls, words: Sequence[str], values: Floats) -> "Vectors":
        """Centred, since what all words share would otherwise swamp their products."""
        values = _unit(values)
        return cls(list(words), _unit(values - values.mean(axis=0)).astype(np.float32))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def rows(self, words: Sequence[str]) -> Ints:
        """Each word's row, or else that of its lower case, or else -1."""
        return np.array([self._rows.get(word, self._rows.get(word.lower(), -1)) for word in words], np.int64)


def _unit(values: Floats) -> Floats:
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return values / np.where(lengths > 0, lengths, 1)


def read_vectors(path: Path, wanted: Container[str] = ()) -> Vectors:
    """A word and its numbers on each line, perhaps under word2vec's header. Keeps COMMONEST words and the `wanted`."""
    found: dict[str, Floats] = {}
    size = count = 0
    cut: list[int] = []
    header: tuple[int, int] | None = None
    for number, line in read_lines(path, errors="replace"):
        fields = [field for field in line.replace("\t", " ").split(" ") if field]
        if not fields:
            continue
        if not size and len(fields) == 2 and all(map(str.isdecimal, fields)):
            header, size = (number, int(fields[0])), int(fields[1])
            continue
        size, count = size or _dimensions(fields), count + 1
        if size > MAX_DIMENSIONS:
            raise InputError.at(path, number, f"vectors of {size:,} numbers; the limit is {MAX_DIMENSIONS:,}")
        # Some of GloVe's words hold spaces, so the numbers are counted from the end.
        if size < 2 or len(fields) <= size or (len(fields) > size + 1 and _numbers(fields[-size - 1 :]) is not None):
            expected = f"expected a word and {size if size >= 2 else 'its'} numbers, with spaces between"
            raise InputError.at(path, number, _BINARY if _UNDECODED in line else expected)
        word = composed(" ".join(fields[:-size]))
        if _UNDECODED in word.rstrip(_UNDECODED):
            raise InputError.at(path, number, "not utf-8 text; save it as plain text in UTF-8")
        if word.endswith(_UNDECODED):  # word2vec cuts a long word after a number of bytes.
            cut.append(number)
        elif word not in found and (count <= COMMONEST or word in wanted):
            if (values := _numbers(fields[-size:])) is None:
                wrong = excerpt(next(field for field in fields[-size:] if _numbers([field]) is None))
                raise InputError.at(path, number, f"{wrong} is not a finite number such as 0.25")
            found[word] = values
    if header and header[1] != count:
        raise InputError.at(path, header[0], f"the header promises {counted(header[1], 'word')}, but {count:,} follow")
    if not found:
        raise InputError.at(path, 1, "the file holds no vectors")
    if cut:
        notify(InputError.at(path, cut[0], f"skipped {counted(len(cut), 'word')} cut in the middle of a character"))
    return Vectors.of(list(found), np.stack(list(found.values())))


def _dimensions(fields: list[str]) -> int:
    """How many fields follow the first line's word, which may hold spaces."""
    return next((len(fields) - at for at, field in enumerate(fields) if at and _NUMBER.match(field)), 0)


def _numbers(fields: list[str]) -> Floats | None:
    try:
        values = np.array(fields, np.float64)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None
