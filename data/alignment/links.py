"""Links between the words of sentence pairs, and their file: a line a pair, of `i-j`, source first, from 0."""

import re

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of, owners, runs_of
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.formats import Files, paths_of
from lateen.data.ragged import Ragged
from lateen.data.records import record
from lateen.data.sentence import MAX_TOKENS
from lateen.data.text_files.lines import read_lines
from lateen.data.treebank import Treebank

# Possible links are written i?j, ipj or i-j-P, by the custom of different corpora.
_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})(?:-([SP]))?")


@record
class Links(Ragged):
    """Distinct links, in order of pair, source position and target position."""

    offsets: Ints
    source: Ints
    target: Ints
    sure: Bools
    """False for a gold link that is only possible."""

    by_token = ("source", "target", "sure")

    @classmethod
    def of(cls, size: int, pairs: Ints, source: Ints, target: Ints, sure: Bools | None = None) -> "Links":
        """The links of `size` pairs, given in any order. A link that is given as sure and as possible is sure."""
        given = _codes(pairs, source, target)
        codes, first = np.unique(given, return_index=True)
        is_sure = np.ones(len(codes), bool) if sure is None else np.isin(codes, given[sure])
        return cls(offsets_of(np.bincount(pairs[first], minlength=size)), source[first], target[first], is_sure)

    @property
    def codes(self) -> Ints:
        """A number for each link, by which links of the same text can be compared."""
        return _codes(owners(self.offsets), self.source, self.target)

    def of_pair(self, number: int) -> list[tuple[int, int]]:
        links = slice(*self.offsets[number : number + 2])
        return list(zip(self.source[links].tolist(), self.target[links].tolist(), strict=True))

    def text(self) -> str:
        columns = zip(self.source.tolist(), self.sure.tolist(), self.target.tolist(), strict=True)
        links = [f"{i}{'-' if sure else '?'}{j}" for i, sure, j in columns]
        return "".join(" ".join(own) + "\n" for own in runs_of(links, self.offsets))


def _codes(pairs: Ints, source: Ints, target: Ints) -> Ints:
    return (pairs.astype(np.int64) * MAX_TOKENS + source) * MAX_TOKENS + target


def read_links(files: Files, source: Treebank, target: Treebank) -> Links:
    """The links of every pair of a parallel text, checked against its sentences."""
    paths = paths_of(files)
    lines = [(path, number, line) for path in paths for number, line in read_lines(path)]
    while len(lines) > len(source) and not lines[-1][2].strip():
        lines.pop()
    if len(lines) > len(source) or (source.lengths * target.lengths)[len(lines) :].any():
        raise InputError(
            f"{paths[-1]}: {counted(len(lines), 'line')} of links, but the text has {counted(len(source), 'pair')}"
        )
    rows = []
    for pair, (path, number, line) in enumerate(lines):
        m, n = int(source.lengths[pair]), int(target.lengths[pair])
        # A pair with an empty side has no links, whatever its line says.
        for word in line.split() if m and n else ():
            if not (link := _LINK.fullmatch(word)):
                raise InputError.at(path, number, f"expected i-j, or i?j for a possible link; found {excerpt(word)}")
            i, j = int(link[1]), int(link[3])
            if i >= m or j >= n:
                cause = f"the link {word} is outside a pair of {m} and {n} tokens; links count from 0, source first"
                raise InputError.at(path, number, cause)
            rows.append((pair, i, j, link[2] == "-" and link[4] != "P"))
    pairs, sources, targets, sure = np.array(rows, np.int32).reshape(-1, 4).T
    return Links.of(len(source), pairs, sources, targets, sure > 0)
