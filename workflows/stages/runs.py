"""The store's record of each run, for `lateen status`, `forget` and `gc`."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lateen.data.files import write_text
from lateen.data.records import fingerprint
from lateen.workflows.stages.folder import WHOLE_STORE
from lateen.workflows.stages.results import OutFolder
from lateen.workflows.stages.stage import Stage, walk
from lateen.workflows.stages.store import Store


def run_name(out: Path, key: str) -> str:
    return fingerprint([str(out), key])[:24]


def run_file(store: Store, name: str) -> Path:
    return store.folder / "runs" / f"{name}.json"


@dataclass(frozen=True)
class Run:
    task: str
    key: str
    out: str
    command: str
    directory: str
    """Where the command was given."""
    started: float
    tasks: dict[str, str] = field(default_factory=dict)
    """The keys and labels of its stages that are tasks, each after its inputs."""
    inputs: list[str] = field(default_factory=list)
    """The keys of its other stages."""
    to_run: list[str] = field(default_factory=list)
    """The tasks that the store lacked, each after its inputs."""
    workplace: dict[str, Any] = field(default_factory=dict)
    """The submitter's Workplace."""

    @classmethod
    def load(cls, file: Path) -> "Run":
        return cls(**json.loads(file.read_bytes()))

    def including(self, stages: list[Stage], to_run: list[Stage]) -> "Run":
        tasks = {stage.key: stage.label for stage in stages if stage.is_task and stage.key not in self.tasks}
        inputs = sorted({*self.inputs, *(stage.key for stage in stages if not stage.is_task)})
        return replace(self, tasks=self.tasks | tasks, inputs=inputs, to_run=self.to_run + [s.key for s in to_run])

    @property
    def name(self) -> str:
        return run_name(Path(self.out), self.key)

    @property
    def is_published(self) -> bool:
        return OutFolder(Path(self.out)).key == self.key

    def file(self, store: Store) -> Path:
        return run_file(store, self.name)

    def save(self, store: Store) -> None:
        write_text(self.file(store), json.dumps(vars(self)))

    def is_running(self, store: Store) -> bool:
        return store.is_leased_by(self.name)


class RunStore(Store):
    """The store as a job's `results` gets it. What that computes beyond the plan is kept with the run."""

    def __init__(self, folder: str, name: str) -> None:
        super().__init__(folder)
        self._name = name

    def compute(self, goal: Stage) -> Any:
        with self.lock(WHOLE_STORE):
            for run in (run for run in all_runs(self) if run.name == self._name):
                keys = {*run.inputs, *(stage.key for stage in walk([goal]))} - run.tasks.keys()
                replace(run, inputs=sorted(keys)).save(self)
        return super().compute(goal)


def all_runs(store: Store) -> list[Run]:
    """Oldest first."""
    runs = []
    for file in (store.folder / "runs").glob("*.json"):
        with suppress(FileNotFoundError, ValueError, TypeError):  # Just removed, or damaged; its job writes it anew.
            runs.append(Run.load(file))
    return sorted(runs, key=lambda run: run.started)


def kept_runs(store: Store) -> list[Run]:
    """Those that are running, whose results are in their `--out`, or that were the last to start on it."""
    runs = all_runs(store)
    latest = {run.out: run for run in runs}
    return [
        run
        for run in runs
        if run.is_published or (latest[run.out] is run and Path(run.out).is_dir()) or run.is_running(store)
    ]


def stage_status(store: Store, key: str) -> str:
    """`done`, `running`, `failed` or `pending`."""
    if store.has(key):
        return "done"
    if store.is_locked(key):
        return "running"
    return "failed" if "error" in store.state(key) else "pending"


def run_status(store: Store, run: Run) -> str:
    """`running`, `finished`, `failed` or `unfinished`."""
    if run.is_running(store):
        return "running"
    if OutFolder(Path(run.out)).summary_of(run.key) is not None:
        return "finished"
    return "failed" if any(stage_status(store, key) == "failed" for key in [*run.tasks, run.name]) else "unfinished"
