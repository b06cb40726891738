"""The cache of stages: for each key a recipe, from which any worker can rebuild it, and a count file."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import write_text
from lateen.workflows.stages.monitor import Listener, StageMonitor
from lateen.workflows.stages.operator import Operator, decode_argument
from lateen.workflows.stages.stage import INLINE, SOURCE, Stage, walk


def default_store() -> str:
    return os.environ.get("LATEEN_STORE") or ".lateen"


# The sources of the latest plan, which forked workers inherit instead of reading them for every task.
_SOURCES: dict[str, Any] = {}


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or default_store()).expanduser().absolute()
        self.stages = self.folder / "stages"

    def recipe_file(self, key: str) -> Path:
        return self.stages / f"{key}.json"

    def value_file(self, key: str) -> Path:
        return self.stages / f"{key}.npz"

    def checkpoint_file(self, key: str) -> Path:
        return self.stages / f"{key}.checkpoint.npz"

    def has(self, key: str) -> bool:
        return self.value_file(key).exists()

    def register(self, goals: Iterable[Stage]) -> None:
        """Write the recipes and sources of a network, mending any that are damaged."""
        _SOURCES.clear()
        for stage in walk(goals):
            entry = {
                "format": records.FORMAT_VERSION,
                "kind": stage.kind,
                "label": stage.label,
                "module": stage.module,
                "inputs": [below.key for below in stage.inputs],
                "needs": [task.key for task in stage.needs()],
                "recipe": stage.recipe,
            }
            file, text = self.recipe_file(stage.key), json.dumps(entry)
            if not file.exists() or file.read_bytes() != text.encode():
                write_text(file, text)
            if stage.kind == SOURCE:
                _SOURCES[stage.key] = stage.value
                if self._read(stage.key) is None:
                    records.save(stage.value, self.value_file(stage.key), {"key": stage.key}, compress=False)

    def entry(self, key: str) -> dict[str, Any]:
        """A stage's `kind`, `label`, `module`, `inputs`, `needs` and `recipe`."""
        try:
            return json.loads(self.recipe_file(key).read_bytes())
        except (FileNotFoundError, ValueError):
            raise InputError(f"{self.recipe_file(key)}: missing or damaged; run the whole job again") from None

    def operator(self, key: str) -> Operator:
        entry = self.entry(key)
        return Operator.find(entry["module"], entry["recipe"]["operator"])

    def compute(self, goal: Stage) -> Any:
        """A stage's value, running in this process whatever is missing under it."""
        self.register([goal])
        for stage in walk([goal]):
            if stage.is_task and not self.has(stage.key):
                self.execute(stage.key)
        return self.value(goal)

    def value(self, stage: Stage | str) -> Any:
        """A registered stage's value. One whose file is missing, damaged or altered is computed again."""
        key = stage if isinstance(stage, str) else stage.key
        if key in _SOURCES:
            return _SOURCES[key]
        found = self._read(key)
        return self.execute(key) if found is None else found[0]

    def notes(self, stage: Stage | str) -> dict[str, Any]:
        """A finished task's `cpu_seconds` and `trace`, and whatever it told its monitor to note."""
        key = stage if isinstance(stage, str) else stage.key
        if (found := self._read(key)) is None:
            self.execute(key)
            return records.load_notes(self.value_file(key))
        return found[1]

    def execute(self, key: str, listener: Listener | None = None) -> Any:
        """Run one stage from its recipe, and store its value."""
        entry = self.entry(key)
        if entry["kind"] == SOURCE:
            raise InputError(f"{self.value_file(key)}: missing or damaged; run the whole job again")
        operator, recipe = self.operator(key), entry["recipe"]
        if operator.identity != recipe["code"]:
            raise InputError(f"{operator.module}.{operator.name} has changed since it was planned; run the job again")
        started = time.process_time()
        arguments = {name: decode_argument(encoded, self.value) for name, encoded in recipe["arguments"].items()}
        monitor = StageMonitor(self.checkpoint_file(key), listener)
        supplies = {"seed": int(key[:8], 16), "monitor": monitor}
        value = operator.function(**arguments, **{name: supplies[name] for name in operator.supplied})
        if entry["kind"] != INLINE:
            notes = {
                "key": key,
                "cpu_seconds": time.process_time() - started,
                "trace": monitor.trace,
                **monitor.notes,
            }
            records.save(value, self.value_file(key), json.loads(json.dumps(notes, default=float)), compress=False)
            self.checkpoint_file(key).unlink(missing_ok=True)
        return value

    def _read(self, key: str) -> tuple[Any, dict[str, Any]] | None:
        if not self.has(key):
            return None
        try:
            value, notes = records.load_with_notes(self.value_file(key))
        except InputError:
            return None
        return (value, notes) if notes.get("key") == key else None
