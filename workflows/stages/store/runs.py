"""The store's record of each run, for `lateen status`, `forget`, `gc` and `join`."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from lateen.data.files import write_text
from lateen.data.records import FORMAT_VERSION, fingerprint
from lateen.workflows.stages.network.stage import Stage
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.store import Store


def run_name(store: Store, out: Path, key: str) -> str:
    """The same wherever the project's folder is."""
    return fingerprint([os.path.relpath(out, store.folder), key])[:24]


def run_file(store: Store, name: str) -> Path:
    return store.folder / "runs" / f"{name}.json"


@dataclass(frozen=True)
class RunRecord:
    name: str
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

    @classmethod
    def load(cls, store: Store, name: str) -> "RunRecord":
        """With its folders where they are now, if the project was moved or copied with its store or without."""
        saved = json.loads(run_file(store, name).read_bytes()) | {"name": name}
        run = cls(**{part.name: saved[part.name] for part in fields(cls) if part.name in saved})
        old_store = saved.get("store") or Path(run.directory, ".lateen")
        with_store, to_here = run._moved(old_store, store.folder), run._moved(run.directory, Path.cwd())
        if Path(with_store.out).is_dir() and ("store" in saved or with_store.is_published or not run.is_published):
            return with_store
        return to_here if not Path(run.out).is_dir() and to_here.is_published else run

    def save(self, store: Store) -> None:
        saved = {"format": FORMAT_VERSION, "store": str(store.folder), **vars(self)}
        write_text(run_file(store, self.name), json.dumps(saved))

    def including(self, stages: list[Stage], to_run: list[str]) -> "RunRecord":
        tasks = {stage.key: stage.label for stage in stages if stage.is_task and stage.key not in self.tasks}
        inputs = sorted({*self.inputs, *(stage.key for stage in stages if not stage.is_task)})
        return replace(self, tasks=self.tasks | tasks, inputs=inputs, to_run=list(dict.fromkeys(self.to_run + to_run)))

    @property
    def is_published(self) -> bool:
        return OutFolder(Path(self.out)).key == self.key

    @property
    def is_finished(self) -> bool:
        return OutFolder(Path(self.out)).summary_of(self.key) is not None

    def is_running(self, store: Store) -> bool:
        return store.is_leased_by(self.name)

    def failures(self, store: Store) -> dict[str, dict[str, Any]]:
        return store.failures({*self.tasks, self.name})

    def status(self, store: Store) -> str:
        """`running`, `finished`, `failed` or `unfinished`."""
        if self.is_running(store):
            return "running"
        return "finished" if self.is_finished else "failed" if self.failures(store) else "unfinished"

    def _moved(self, old: Path | str, new: Path) -> "RunRecord":
        out, directory = (os.path.normpath(new / os.path.relpath(path, old)) for path in (self.out, self.directory))
        return replace(self, out=out, directory=directory)


def all_runs(store: Store) -> list[RunRecord]:
    """Oldest first."""
    runs = []
    for file in (store.folder / "runs").glob("*.json"):
        with suppress(FileNotFoundError, ValueError, TypeError):  # Just removed, or damaged; its job writes it anew.
            runs.append(RunRecord.load(store, file.stem))
    return sorted(runs, key=lambda run: run.started)


def kept_runs(store: Store) -> list[RunRecord]:
    """Those that are running, whose results are in their `--out`, or that were the last to start on it."""
    runs = {(run.out, run.key): run for run in all_runs(store)}.values()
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
