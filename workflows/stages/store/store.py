"""The cache of stages: for each key a recipe, from which any worker can rebuild it, and a count file."""

import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import write_text
from lateen.workflows.stages.messages import say
from lateen.workflows.stages.network.operator import CHECKED, call, check_code
from lateen.workflows.stages.network.stage import INLINE, SOURCE, Stage, in_order, walk
from lateen.workflows.stages.store.folder import PYTHON, StoreFolder
from lateen.workflows.stages.store.monitor import Listener, StageMonitor

_SOURCES: dict[str, Any] = {}  # Those of the latest plan, which a process reads at most once, and a fork inherits.


class Store(StoreFolder):
    def register(self, goals: Sequence[Stage]) -> list[str]:
        """Write a network's recipes and sources, mending any that are damaged. Gives the tasks that are `missing`."""
        _SOURCES.clear()
        for stage in walk(goals):
            entry = {name: getattr(stage, name) for name in ("kind", "label", "module", "task", "recipe")}
            entry |= {"format": records.FORMAT_VERSION, "needs": [task.key for task in stage.needs()]}
            file, text = self.file(stage.key, "json"), json.dumps(entry)
            if not file.exists() or file.read_bytes() != text.encode():
                write_text(file, text)
            if stage.kind == SOURCE:
                _SOURCES[stage.key] = stage.value
                if not self._read(stage.key):
                    records.save(stage.value, self.file(stage.key), {"key": stage.key}, compress=False)
            elif not self.has(stage.key):
                check_code(stage.module, stage.recipe)
        return [*self.missing(task.key for goal in goals for task in goal.tasks())]

    def missing(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """The tasks that must run for these ones' sake, each after those that it needs, and with them."""
        return in_order(keys, lambda key: None if self.has(key) else self.entry(key)["needs"])

    def compute(self, goal: Stage) -> Any:
        """A stage's value, running in this process whatever is missing under it."""
        CHECKED.clear()
        with self.leasing(PYTHON):
            for key in self.register([goal]):
                self.execute(key)
            return self.value(goal)

    def value(self, stage: Stage | str) -> Any:
        """A registered stage's value. One whose file is missing, damaged or altered is computed again."""
        return self._value(stage if isinstance(stage, str) else stage.key, {})

    def notes(self, stage: Stage | str) -> dict[str, Any]:
        """A finished task's `cpu_seconds` and `trace`, and whatever it told its monitor to note."""
        key = stage if isinstance(stage, str) else stage.key
        with suppress(InputError):
            if (notes := records.load_notes(self.file(key))).get("key") == key:
                return notes
        return {} if self.entry(key)["kind"] == INLINE else self.execute(key)

    def cpu_seconds(self, goals: Iterable[Stage]) -> float:
        """What the stages under the goals took when they ran, in this run or an earlier one."""
        return sum(self.notes(stage)["cpu_seconds"] for stage in walk(goals) if stage.is_task)

    def execute(self, key: str, listener: Listener = lambda *_: None, wait: bool = True) -> dict[str, Any]:
        """Run a task from its recipe and store its value. If another process is at it, wait, or raise Timeout."""
        if (entry := self.entry(key))["kind"] == SOURCE:
            raise InputError(f"{self.file(key)}: missing or damaged; run the whole job again")
        known: dict[str, Any] = {}
        with (lock := self.lock(key)).acquire(blocking=wait), self.noting_failure(key, entry["label"]):
            if found := self._read(key):
                return found[1]
            if self.has(key):
                say(f"{self.file(key)}: damaged or altered; computing {entry['label']} again")
            self.set_state(key, started=time.time())
            monitor = StageMonitor(self, key, listener)
            value = call(entry, lambda below: self._value(below, known), monitor)
            records.save(value, self.file(key), notes := monitor.final_notes() | {"key": key}, compress=False)
        for scrap in self.file(key, "checkpoint.npz"), self.file(key, "state.json"), Path(lock.lock_file):
            scrap.unlink(missing_ok=True)
        return notes

    def _value(self, key: str, known: dict[str, Any]) -> Any:
        """`known` holds what has been read or made for the same task, which may use a stage several times."""
        if key not in _SOURCES and key not in known:
            if found := self._read(key):
                (known if "cpu_seconds" in found[1] else _SOURCES)[key] = found[0]
            elif (entry := self.entry(key))["kind"] == INLINE:
                known[key] = call(entry, lambda below: self._value(below, known))
            else:
                self.execute(key)
                known[key] = records.load_with_notes(self.file(key))[0]
        return known[key] if key in known else _SOURCES[key]

    def _read(self, key: str) -> tuple[Any, dict[str, Any]] | None:
        with suppress(InputError):
            if self.has(key) and (found := records.load_with_notes(self.file(key)))[1].get("key") == key:
                return found
        return None
