"""What a job reads, what it will compute, and what it makes of that."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, file_digest, find_files
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages.network.stage import Stage
from lateen.workflows.stages.store.store import Store


@dataclass
class Results:
    summary: str  # A few lines for the terminal.
    scores: dict[str, Any]
    report: Report
    files: dict[str, Any] = field(default_factory=dict)  # Others by name: text, bytes, or a value for an `.npz`.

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


class Inputs(dict[str, dict[str, str]]):
    """For each option's text that a plan was made from, the digests of the files that it named."""

    @property
    def digests(self) -> dict[str, str]:
        return {file: digest for files in self.values() for file, digest in files.items()}

    def have_changed(self) -> bool:
        return any(files != {str(f): file_digest(f) for f in find_files(spec)} for spec, files in self.items())


INPUTS: ContextVar[Inputs] = ContextVar("inputs")


def input_files(spec: str) -> list[Path]:
    """The files that an option names. While a job plans, their contents become part of its run's recipe."""
    for file in (files := find_files(spec)):
        if file == STANDARD_INPUT or not file.is_file():
            raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
    INPUTS.get(Inputs())[str(spec)] = {str(file): file_digest(file) for file in files}
    return files


def input_file(spec: str) -> Path:
    """`input_files`, for an option that takes just one."""
    if len(files := input_files(spec)) > 1:
        raise InputError(f"{spec}: names {len(files)} files, where one is expected")
    return files[0]
