"""The store's record of each run, for `lateen status`, `forget`, `gc` and `join`."""

import json
import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from lateen.data.files import write_text
from lateen.data.records import FORMAT_VERSION
from lateen.workflows.stages.store.out_folder import OutFolder
from lateen.workflows.stages.store.store import Store


@dataclass(frozen=True)
class RunRecord:
    store: Store
    name: str
    task: str
    key: str  # A hash of the job's code, options, inputs and goals.
    out: str
    command: str
    directory: str  # Where the command was given.
    python_path: str = ""  # Which it needed, if it names a module of the user's.
    started: float = 0.0
    tasks: dict[str, str] = field(default_factory=dict)  # The labels of its tasks by key, each after its inputs.
    inputs: list[str] = field(default_factory=list)  # The keys of its other stages.
    to_run: list[str] = field(default_factory=list)  # The tasks that the store lacked.
    workplace: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, store: Store, name: str) -> "RunRecord":
        """With its folders where they are now, if the project was moved or copied, with its store or without."""
        saved = json.loads((store.runs / f"{name}.json").read_bytes())
        run = cls(store, name, **{part.name: saved[part.name] for part in fields(cls)[2:] if part.name in saved})
        with_store = run._moved(saved.get("store") or Path(run.directory, ".lateen"), store.folder)
        places = [with_store, run, run._moved(run.directory, Path.cwd())]
        if Path(with_store.out).is_dir() and ("store" in saved or not Path(run.out).is_dir()):
            return with_store
        return next((place for place in places if place.folder.key == run.key), run)

    def save(self) -> None:
        write_text(self.file, json.dumps(vars(self) | {"format": FORMAT_VERSION, "store": str(self.store.folder)}))

    @property
    def file(self) -> Path:
        return self.store.runs / f"{self.name}.json"

    @property
    def folder(self) -> OutFolder:
        return OutFolder(Path(self.out))

    @property
    def keys(self) -> set[str]:
        """The names of all that the store holds for it."""
        return {self.name, *self.tasks, *self.inputs}

    @property
    def is_running(self) -> bool:
        return self.store.is_leased_by(self.name)

    @property
    def outcome(self) -> str:
        """`finished`, `failed` or `unfinished`."""
        if self.folder.summary_of(self.key) is not None:
            return "finished"
        return "failed" if self.store.failures(self.keys) else "unfinished"

    def anywhere(self, command: str) -> str:
        """A command for this run, made to work from any folder."""
        path = f"PYTHONPATH={shlex.quote(self.python_path)} " if self.python_path else ""
        return command if command.startswith("api.") else f"cd {shlex.quote(self.directory)} && {path}{command}"

    def _moved(self, old: Path | str, new: Path) -> "RunRecord":
        out, directory = (os.path.normpath(new / os.path.relpath(path, old)) for path in (self.out, self.directory))
        path = re.sub(f"{re.escape(self.directory)}(?=[/:]|$)", lambda _: directory, self.python_path)
        return replace(self, out=out, directory=directory, python_path=path)


def all_runs(store: Store) -> list[RunRecord]:
    """Oldest first."""
    runs = []
    for file in store.runs.glob("*.json"):
        with suppress(FileNotFoundError, ValueError, TypeError):  # Just removed, or damaged; its job writes it anew.
            runs.append(RunRecord.load(store, file.stem))
    return sorted(runs, key=lambda run: run.started)


def kept_runs(store: Store) -> list[RunRecord]:
    """Those that are running, whose results are in their `--out`, or that were the last to start on it."""
    runs = {(run.out, run.key): run for run in all_runs(store)}.values()
    latest = {run.out: run for run in runs if Path(run.out).is_dir()}
    return [run for run in runs if latest.get(run.out) is run or run.folder.key == run.key or run.is_running]
