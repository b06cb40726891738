"""A string for each token, kept as numbers, so that work on strings is done once for each different one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count

import numpy as np

from lateen.data.arrays import Bools, Ints, numbered
from lateen.data.records import record


@record
class Column:
    """A string for each token, kept as numbers into a list."""

    names: list[str]
    """In any order, and perhaps with repeats. `of`, `joined` and `map` leave them sorted and distinct."""
    numbers: Ints
    """Each token's place in `names`. A treebank's own may be narrow integers; every method gives int32."""

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        return Numbering().column_of(strings).map(str)

    @classmethod
    def filled(cls, string: str, tokens: int | np.integer) -> "Column":
        return cls([string], np.zeros(tokens, np.int32))

    @classmethod
    def joined(cls, columns: Iterable["Column"]) -> "Column":
        numbering = Numbering()
        return numbering.column([numbering.renumbered(column) for column in columns]).take(slice(None)).map(str)

    @classmethod
    def combined(cls, function: Callable[..., str], *columns: "Column") -> "Column":
        """A function of each token's strings in several columns."""
        numbers = np.zeros(len(columns[0].numbers), np.int64)
        for column in columns:
            kinds, numbers = np.unique(numbers * len(column.names) + column.numbers, return_inverse=True)
        examples = np.empty(len(kinds), np.int64)
        examples[numbers] = np.arange(len(numbers))
        return cls.of(map(function, *(column.strings(examples) for column in columns))).take(numbers)

    def __getitem__(self, token: int | np.integer) -> str:
        return self.names[self.numbers[token]]

    def strings(self, tokens: Ints | slice = slice(None)) -> list[str]:
        return list(map(self.names.__getitem__, self.numbers[tokens].tolist()))

    def counts(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for name, total in zip(self.names, np.bincount(self.numbers).tolist(), strict=False):
            totals[name] += total
        return +totals

    def test(self, passes: Callable[[str], object]) -> Bools:
        """Which tokens have a string that passes."""
        return np.fromiter(map(passes, self.names), bool, len(self.names))[self.numbers]

    def map(self, function: Callable[[str], str]) -> "Column":
        names, numbers = numbered(list(map(function, self.names)))
        return Column(names, numbers[self.numbers])

    def take(self, tokens: Ints | Bools | slice) -> "Column":
        """These tokens, with only the names that they use."""
        numbers, used = self.numbers[tokens], np.zeros(len(self.names), bool)
        used[numbers] = True
        names = list(map(self.names.__getitem__, np.flatnonzero(used).tolist()))
        return Column(names, (np.cumsum(used, dtype=np.int32) - 1)[numbers])

    def where(self, chosen: Bools, other: "Column") -> "Column":
        """This column for the chosen tokens, and the other for the rest."""
        numbers = np.where(chosen, self.numbers, other.numbers + np.int32(len(self.names)))
        return Column(self.names + other.names, numbers).take(slice(None))


class Numbering:
    """Numbers strings as they first come, to build one column from many parts."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)

    def of(self, strings: Iterable[str]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int32)

    def renumbered(self, column: Column) -> Ints:
        return narrowed(self.of(column.names))[column.numbers]

    def column(self, parts: Sequence[Ints]) -> Column:
        return Column(list(self._numbers), np.concatenate([np.zeros(0, np.int8), *parts]))

    def column_of(self, strings: Iterable[str]) -> Column:
        return self.column([self.of(strings)])


def narrowed(numbers: Ints) -> Ints:
    """Numbers from 0 up, in as few bytes as hold them."""
    return numbers.astype(np.min_scalar_type(-1 - int(numbers.max(initial=0))))
