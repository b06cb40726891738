"""A sentence's tree, drawn as SVG for reports and notebooks, and as lines of text for a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from lateen.data.heads import NO_HEAD
from lateen.data.treebank import EMPTY
from lateen.workflows.reports.builder import printable, render
from lateen.workflows.reports.direction import direction_of
from lateen.workflows.reports.tables import aligned, text_cells

_LETTER, _GAP, _STOREY, _LINE = 7.6, 14, 13, 14
"""In pixels: a letter's width, the gap between words, an arc's rise over the one below, and a line of text."""

# The lines that leave a cell of text, by the sum of their directions.
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_STROKES = " │││─╯╮┤─╰╭├─┴┬┼"


@dataclass(frozen=True, repr=False)
class Tree:
    """Heads count from 1; 0 is the root, and NO_HEAD draws no arc."""

    words: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int]
    gold: Sequence[int] | None = None
    labels: Sequence[str] | None = None
    classes: Sequence[str] | None = None
    """Each token's induced class, where a grammar read those."""

    @property
    def direction(self) -> str:
        return direction_of(self.words)

    def is_wrong(self, token: int) -> bool:
        return self.gold is not None and self.gold[token] not in (NO_HEAD, self.heads[token])

    def svg(self) -> str:
        """The tree above the words, with its wrong arcs in red, and the gold tree below. Labels go under tags."""
        notes = {"class": self.classes or [], "tag": self.tags, "label": self.labels or []}
        lines = {"word": list(map(printable, self.words))} | {
            kind: ["" if name == EMPTY else printable(name) for name in names]
            for kind, names in notes.items()
            if set(names) - {EMPTY}
        }
        widths = [
            _LETTER * max(text_cells(word), 0.85 * max(map(text_cells, rest), default=0)) + _GAP
            for word, *rest in zip(*lines.values(), strict=True)
        ]
        width, band = round(sum(widths)), _LINE * len(lines) + 8
        centres = [round(end - own / 2) for end, own in zip(accumulate(widths), widths, strict=True)]
        centres = [width - centre for centre in centres] if self.direction == "rtl" else centres
        top = _STOREY * max(storeys(self.heads).values(), default=0) + 4
        arcs = [
            arc | {"kind": "wrong" if self.is_wrong(token) else "parsed"}
            for token, arc in _arcs(self.heads, centres, top, -1)
        ]
        arcs += [arc | {"kind": "gold"} for _, arc in _arcs(self.gold or [], centres, top + band, 1)]
        height = top + band + _STOREY * max(storeys(self.gold or []).values(), default=0) + 4
        rows = [(kind, top + 16 + _LINE * number, lines[kind]) for number, kind in enumerate(lines)]
        size = {"width": width, "height": height}
        return render("tree.svg", centres=centres, rows=rows, arcs=arcs, direction=self.direction, **size)

    def _repr_html_(self) -> str:
        return f'<div dir="{self.direction}" style="overflow-x: auto">{self.svg()}</div>'

    def __repr__(self) -> str:
        """A token a line, with the arcs to its left."""
        levels = storeys(self.heads, stepped=True)
        grid = [[0] * (2 * max(levels.values(), default=0)) for _ in self.words]
        for child, level in levels.items():
            head, column = self.heads[child] - 1, len(grid[child]) - 2 * level
            for row in [child] if head < 0 else [child, head]:
                grid[row][column] |= _RIGHT
                grid[row][column + 1 :] = [cell | _LEFT | _RIGHT for cell in grid[row][column + 1 :]]
            for row in range(min(child, head), max(child, head)) if head >= 0 else []:
                grid[row][column] |= _DOWN
                grid[row + 1][column] |= _UP
        drawn = [
            "".join(_STROKES[cell] for cell in cells) + (">" if token in levels else " ")
            for token, cells in enumerate(grid)
        ]
        numbers = [str(token + 1) for token in range(len(grid))]
        verdicts = [f"gold head {head}" if self.is_wrong(token) else "" for token, head in enumerate(self.gold or [])]
        filled = [column for column in (self.tags, self.labels or [], verdicts) if set(column) - {EMPTY}]
        return "\n".join(aligned(list(zip(drawn, numbers, self.words, *filled, strict=True))))


def storeys(heads: Sequence[int], stepped: bool = False) -> dict[int, int]:
    """For each token with a head, its arc's height: above every arc inside it. Roots are highest.

    If `stepped`, an arc is also above those that leave its child, since text has no room to tell them apart.
    """
    reach = {child: {child, head - 1} for child, head in enumerate(heads) if head > 0}
    for token in reach if stepped else []:
        above = heads[token] - 1
        while above in reach and token not in reach[above]:
            reach[above].add(token)
            above = heads[above] - 1
    levels: dict[int, int] = {}
    roof = [0] * (len(heads) + 1)  # Over the gap before each token.
    for child in sorted(reach, key=lambda child: max(reach[child]) - min(reach[child])):
        left, right = sorted((child + 1, heads[child]))
        levels[child] = 1 + max(roof[left:right] + (roof[child : child + 2] if stepped else []), default=0)
        roof[left:right] = [levels[child]] * (right - left)
    return levels | {child: 1 + max(roof) for child, head in enumerate(heads) if head == 0}


def _arcs(heads: Sequence[int], centres: Sequence[int], base: int, way: int) -> Iterator[tuple[int, dict[str, Any]]]:
    for child, level in storeys(heads).items():
        end, peak = centres[child], base + way * _STOREY * level
        line = f"M{end} {peak}V{base}"
        if heads[child]:
            side = 1 if centres[heads[child] - 1] < end else -1
            start, bend = centres[heads[child] - 1] + 5 * side, peak - 6 * way
            line = f"M{start} {base}V{bend}Q{start} {peak} {start + 6 * side} {peak}"
            line += f"H{end - 6 * side}Q{end} {peak} {end} {bend}V{base}"
        yield child, {"line": line, "tip": f"M{end} {base}l-3 {6 * way}h6z"}
