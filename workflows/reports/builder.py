"""The one report builder. Whatever is given to it as text stays text."""

from __future__ import annotations

import html
import platform
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lateen.data.files import SAMPLE

if TYPE_CHECKING:
    import jinja2

    from lateen.data.arrays import Floats
    from lateen.workflows.reports.plots import Plot

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PAGE, _WIDEST_PLOT, _PLOTS_ACROSS = 1140, 760, 3
_INPUTS_NAMED = 3


@cache
def _templates() -> jinja2.Environment:
    import jinja2

    loader = jinja2.PackageLoader("lateen.workflows.reports")
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)


def render(template: str, **values: Any) -> str:
    """Fill one of the templates beside this module, escaping the values."""
    return _templates().get_template(template).render(values)


def printable(text: str) -> str:
    """With control characters spelled out, since they steer a terminal and are not allowed in SVG."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


class Score(NamedTuple):
    """A table's cell that competes with others."""

    text: str
    is_best: bool


class Report:
    def __init__(self, title: str, subject: str = "") -> None:
        """The page's title ends with the `subject`, which is by default the names of the run's input files."""
        self.title, self.subject = title, subject
        self._blocks: list[dict[str, Any]] = []

    def heading(self, text: str) -> None:
        self._blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self._blocks.append({"kind": "text", "text": text})

    def quotation(self, text: str, direction: str) -> None:
        """A sentence of the corpus, in the `direction` of its script."""
        self._blocks.append({"kind": "quotation", "text": printable(text), "direction": direction})

    def code(self, text: str) -> None:
        self._blocks.append({"kind": "code", "text": text})

    def table(self, rows: Sequence[Mapping[Any, Any]], digits: int = 2, bars: Sequence[str] = ()) -> None:
        """Rows that map column names to values, as `DataFrame.to_dict("records")` gives them.

        An underscore in a name is shown as a space, except over `Score`s, where the names are the user's. The columns
        named in `bars` hold percentages, which are also drawn.
        """
        columns = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[_cell(row.get(name), digits, name in bars) for name in columns] for row in rows]
        numeric = [any(cell["number"] for cell in column) for column in zip(*cells, strict=True)]
        is_contest = any(isinstance(value, Score) for row in rows for value in row.values())
        titles = [str(name) if is_contest else str(name).replace("_", " ") for name in columns]
        self._blocks.append({"kind": "table", "columns": list(zip(titles, numeric, strict=True)), "rows": cells})

    def heat_map(
        self, caption: str, shares: Floats, rows: Sequence[str], columns: Sequence[str],
        tips: Sequence[Sequence[str]] = (),
    ) -> None:  # fmt: skip
        """A matrix of values from 0 to 1. `tips` are shown for its cells when pointed at; a cell with none is blank."""
        tips = tips or [
            [f"{row}, {column}: {share:.3f}" * (share >= 0.002) for column, share in zip(columns, own, strict=True)]
            for row, own in zip(rows, shares.tolist(), strict=True)
        ]
        named = list(zip(rows, shares.tolist(), tips, strict=True))
        self._blocks.append({"kind": "heat map", "text": caption, "rows": named, "columns": columns})

    def drawing(self, svg: str, direction: str = "ltr") -> None:
        """SVG that `render` has made. It goes into the page as it is, and scrolls from where its `direction` starts."""
        self._blocks.append({"kind": "drawing", "svg": svg, "direction": direction})

    @contextmanager
    def folded(self, title: str, unfolded: bool = False) -> Iterator[None]:
        """What is added inside is shown and hidden by a click on the title."""
        outer, self._blocks = self._blocks, []
        yield
        self._blocks = [*outer, {"kind": "folded", "text": title, "open": unfolded, "blocks": self._blocks}]

    def plot(self, caption: str, *plots: Plot) -> None:
        """Plots side by side, with one legend. A name's key there is its first mark."""
        width = min(_PAGE // min(len(plots), _PLOTS_ACROSS), _WIDEST_PLOT)
        drawings = [render("plot.svg", **plot.laid_out(width)) for plot in plots]
        marks = [mark for plot in plots for mark in plot.marks if mark.name]
        legend = {mark.name: next(first for first in marks if first.name == mark.name) for mark in marks}
        self._blocks.append({"kind": "plots", "text": caption, "drawings": drawings, "legend": legend})

    def provenance(self, command: str, input_digests: Mapping[str, str]) -> None:
        """What is needed to repeat the run."""
        self.subject = self.subject or names_of(input_digests)
        self.heading("Repeating this run")
        self.code(command)
        self.table([{"input": path, "SHA-256": digest} for path, digest in input_digests.items()])
        libraries = ", ".join(f"{name} {version(name)}" for name in ("lateen", "luigi", "numba", "numpy"))
        self.text(f"{libraries}; Python {platform.python_version()} on {platform.machine()}.")

    def html(self) -> str:
        return render("report.html", title=self.title, subject=self.subject, blocks=self._blocks)

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{html.escape(self.html())}" style="width: 100%; height: 45rem; border: 0"></iframe>'


def names_of(paths: Iterable[str]) -> str:
    """The first few files, each with its folder unless the last one had the same: `sv/train.conllu, test.conllu`."""
    files = list(dict.fromkeys(Path(path).absolute() for path in paths))
    names, folder = [], None
    for file in files[:_INPUTS_NAMED]:
        name = file.name if file.parent == folder else str(Path(file.parent.name, file.name))
        names.append("the bundled sample" if file == SAMPLE else name)
        folder = file.parent
    return ", ".join(names) + (f" and {len(files) - len(names)} more" if len(files) > len(names) else "")


def _cell(value: Any, digits: int, bar: bool) -> dict[str, Any]:
    if isinstance(value, Score):
        return {"text": value.text, "number": True, "best": value.is_best}
    if value is None or value != value:
        return {"text": "", "number": False}
    text = f"{value:,.{digits}f}" if isinstance(value, float) else str(value)
    return {"text": text + "%" * bar, "number": isinstance(value, int | float), "bar": round(value) if bar else None}
