"""What a job will compute, and what it makes of that."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lateen.data import records
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages.network.stage import Stage
from lateen.workflows.stages.store.store import Store


@dataclass
class Results:
    summary: str  # A few lines for the terminal.
    scores: dict[str, Any]
    report: Report
    files: dict[str, Any] = field(default_factory=dict)  # Others by name: text, bytes, or a value for an `.npz`.
    parsed: Any = None  # The ParsedText that `parsed.conllu` holds, for `api.run`.

    def contents(self) -> dict[str, bytes]:
        scores = json.dumps({"format": records.FORMAT_VERSION, **self.scores}, indent=2, default=lambda n: n.item())
        files = {**self.files, "scores.json": scores + "\n", "report.html": self.report.html()}
        return {name: records.as_bytes(value) for name, value in files.items()}


@dataclass(frozen=True)
class Plan:
    """Making one reads and checks the inputs, and loads neither numba nor pandas."""

    goals: Sequence[Stage]
    results: Callable[[Store], Results]  # Called once the goals are in the store.
    warm_up: Callable[[], Any] = lambda: None  # Loads the stages' kernels, so that forked workers inherit them.
    further_goals: Callable[[Store], Iterable[Sequence[Stage]]] = lambda _: ()  # Rounds that depend on earlier ones.
    dask: str = ""  # The address of a cluster for the stages' charts.
