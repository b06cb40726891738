"""The one report builder. Whatever is given to it as text stays text."""

from __future__ import annotations

import base64
import io
import platform
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STYLE: Any = {
    "svg.fonttype": "none",  # The browser has fonts for more scripts than matplotlib does.
    "svg.hashsalt": "lateen",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


def render(template: str, **values: Any) -> str:
    """Fill one of the templates beside this module, escaping the values."""
    import jinja2

    loader = jinja2.PackageLoader("lateen.workflows.reports")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template(template).render(values)


class Report:
    def __init__(self, title: str) -> None:
        self.title = title
        self._blocks: list[dict[str, Any]] = []

    def heading(self, text: str) -> None:
        self._blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self._blocks.append({"kind": "text", "text": text})

    def code(self, text: str) -> None:
        self._blocks.append({"kind": "code", "text": text})

    def table(self, rows: Sequence[Mapping[Any, Any]], digits: int = 2) -> None:
        """Rows that map column names to values, as `DataFrame.to_dict("records")` gives them."""
        columns = list(dict.fromkeys(name for row in rows for name in row))
        cells = [[_cell(row.get(name), digits) for name in columns] for row in rows]
        self._blocks.append({"kind": "table", "columns": columns, "rows": cells})

    @contextmanager
    def figure(self, caption: str, width: float = 7.5, height: float = 3.2) -> Iterator[Figure]:
        """A matplotlib figure to draw on, of a size in inches, which joins the report at the end of the block."""
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            yield (figure := Figure((width, height), layout="constrained"))
            figure.savefig(buffer := io.BytesIO(), format="svg", metadata={"Date": None})
        self._blocks.append({"kind": "figure", "text": caption, "svg": base64.b64encode(buffer.getvalue()).decode()})

    def provenance(self, command: str, input_digests: Mapping[str, str]) -> None:
        """What is needed to repeat the run."""
        self.heading("Repeating this run")
        self.code(command)
        self.table([{"input": path, "SHA-256": digest} for path, digest in input_digests.items()])
        libraries = ", ".join(f"{name} {version(name)}" for name in ("lateen", "luigi", "numba", "numpy"))
        self.text(f"{libraries}; Python {platform.python_version()} on {platform.machine()}.")

    def html(self) -> str:
        return render("report.html", title=self.title, blocks=self._blocks)


def _cell(value: Any, digits: int) -> dict[str, Any]:
    if value is None or value != value:
        return {"text": "", "number": False}
    if isinstance(value, float):
        return {"text": f"{value:,.{digits}f}", "number": True}
    return {"text": str(value), "number": isinstance(value, int)}
