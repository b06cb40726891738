"""Plots as SVG, from a template like the diagrams and trees: a plotting library would take longer than a small run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lateen.data.arrays import Floats

COLOURS = ("#2b6cb0", "#e07b00", "#2f855a", "#d1242f", "#805ad5", "#8c564b", "#d53f8c", "#17a2b8", "#a6a600", "#718096")
BLACK, GREY = "#1d2733", "#a9b6c4"
DASHED, DOTTED = "6 4", "1 4"

_HEIGHT, _TOP, _RIGHT, _LETTER = 210, 22, 14, 6.2
"""In pixels: the plotted area, two of its margins, and the width of a letter."""


def colour_number(number: int) -> str:
    """No two are the same: past COLOURS, hues turn by the golden angle, and are light and dark in turn."""
    if number < len(COLOURS):
        return COLOURS[number]
    return f"hsl({137.508 * number % 360:.1f} 70% {(68, 24)[number % 2]}%)"


class Mark(NamedTuple):
    kind: str
    xs: Floats
    ys: Floats
    name: str
    colour: str
    size: float
    dash: str = ""


class Scale(NamedTuple):
    low: float
    high: float
    log: bool
    ticks: Mapping[float, str]

    @classmethod
    def of(cls, values: Floats, log: bool, ticks: Mapping[float, str]) -> "Scale":
        """It spans the values and any given ticks, with a margin. Without those, it takes round numbers."""
        shown = np.log10(values) if log else values
        shown = np.append(shown[np.isfinite(shown)], np.log10(list(ticks)) if log else list(ticks))
        low, high = (shown.min(), shown.max()) if len(shown) else (0.0, 1.0)
        margin = 0.03 * (high - low) if high - low > 1e-9 * abs(high) else 0.5
        low, high = low - margin, high + margin
        step = min(size for size in 10 ** np.floor(np.log10((high - low) / 6)) * np.array([1, 2, 5, 10])
                   if 6 * size >= high - low)  # fmt: skip
        step = max(step, 1) if log or (shown % 1 == 0).all() else step
        places = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        digits = max(0, -int(np.floor(np.log10(step))))
        return cls(low, high, log, ticks or {at: f"{at:z,.{digits}f}" for at in (10**places if log else places)})

    def shares(self, values: ArrayLike) -> Floats:
        """How far along the axis some values stand, from 0 to 1."""
        return ((np.log10(values) if self.log else np.asarray(values, float)) - self.low) / (self.high - self.low)


@dataclass
class Plot:
    """Marks on two axes. Those with a name are in the legend, and by default each name has a colour of its own."""

    x: str
    y: str
    title: str = ""
    ticks: Mapping[float, str] = field(default_factory=dict)
    """The labels along x, if they are not to be round numbers."""
    log: str = ""
    """The axis that is logarithmic, if any."""
    marks: list[Mark] = field(default_factory=list)

    def line(
        self, xs: ArrayLike, ys: ArrayLike, name: str = "", colour: str = "", width: float = 1.5, dash: str = ""
    ) -> None:
        """A NaN lifts the pen."""
        self._add("line", xs, ys, name, colour, width, dash)

    def level(self, y: float, name: str = "", colour: str = BLACK, dash: str = "") -> None:
        """A line across the whole plot."""
        self.line([-np.inf, np.inf], [y, y], name, colour, 1, dash)

    def dots(self, xs: ArrayLike, ys: ArrayLike, name: str = "", colour: str = "", size: float = 6) -> None:
        self._add("dots", xs, ys, name, colour, size)

    def band(self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, name: str = "", colour: str = "") -> None:
        self._add("band", np.append(xs, np.flip(xs)), np.append(lows, np.flip(highs)), name, colour, 0)

    def bars(
        self, groups: Sequence[str], series: Mapping[str, Sequence[ArrayLike]], colours: Mapping[str, str] | None = None
    ) -> None:
        """A bar of each series in each group. A series is its heights, and then perhaps the two ends of whiskers."""
        self.ticks, width = dict(enumerate(groups)), 0.8 / len(series)
        for number, (name, (heights, *ends)) in enumerate(series.items()):
            xs = np.arange(len(groups))[:, None] - 0.4 + (number + 0.5) * width
            corners = xs + width * np.array([-0.5, -0.5, 0.5, 0.5, np.nan])
            outline = np.asarray(heights, float)[:, None] * [0, 1, 1, 0, 0]
            self._add("bars", corners, outline, name, colours[name] if colours else "", 0)
            if ends:
                self.line(xs * [1, 1, np.nan], np.transpose(np.array([*ends, ends[0]], float)), "", BLACK, 1)

    def colour_of(self, name: str) -> str:
        colours = {mark.name: mark.colour for mark in self.marks if mark.name}
        unused = (colour for colour in map(colour_number, count()) if colour not in colours.values())
        return colours.get(name) or next(unused)

    def _add(self, kind: str, xs: Any, ys: Any, name: str, colour: str, size: float, dash: str = "") -> None:
        xs, ys = (np.asarray(values, float).ravel() for values in (xs, ys))
        self.marks.append(Mark(kind, xs, ys, name, colour or self.colour_of(name), size, dash))

    def laid_out(self, width: int) -> dict[str, Any]:
        """What the template needs to draw it, in pixels."""
        x = Scale.of(np.concatenate([[], *(mark.xs for mark in self.marks)]), self.log == "x", self.ticks)
        y = Scale.of(np.concatenate([[], *(mark.ys for mark in self.marks)]), self.log == "y", {})
        longest_x, longest_y = (_LETTER * max(map(len, scale.ticks.values()), default=0) for scale in (x, y))
        slanted = longest_x * len(x.ticks) > width - longest_y - 50
        left = round(max(26 + longest_y, 0.7 * longest_x * slanted))
        across, base = width - left - _RIGHT, _TOP + _HEIGHT

        def columns(xs: ArrayLike) -> list[float]:
            places = np.where(np.isinf(xs), np.greater(xs, 0), x.shares(np.where(np.isinf(xs), 1, xs)))
            return (left + across * places).round(1).tolist()

        def rows(ys: ArrayLike) -> list[float]:
            return (base - _HEIGHT * y.shares(ys)).round(1).tolist()

        return {
            "plot": self,
            "size": (width, round(base + 24 + 16 * bool(self.x) + 0.5 * longest_x * slanted)),
            "frame": (left, _TOP, left + across, base),
            "slanted": slanted,
            "x_ticks": list(zip(columns(list(x.ticks)), x.ticks.values(), strict=True)),
            "y_ticks": list(zip(rows(list(y.ticks)), y.ticks.values(), strict=True)),
            "paths": [(mark, _path(columns(mark.xs), rows(mark.ys), mark.kind != "dots")) for mark in self.marks],
        }


def _path(xs: Sequence[float], ys: Sequence[float], joined: bool) -> str:
    """A stroke of no length, with round ends, is a dot."""
    steps, pen_down = [], False
    for x, y in zip(xs, ys, strict=True):
        if shown := abs(x + y) < np.inf:
            steps.append(f"L{x} {y}" if pen_down else f"M{x} {y}h0")
        pen_down = shown and joined
    return "".join(steps)
