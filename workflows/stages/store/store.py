"""The cache of stages: for each key a recipe, from which any worker can rebuild it, and a count file."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import write_text
from lateen.workflows.messages import say
from lateen.workflows.stages.network.operator import CHECKED, Operator, check_code, decode_argument
from lateen.workflows.stages.network.stage import INLINE, SOURCE, Stage, walk
from lateen.workflows.stages.store.folder import StoreFolder
from lateen.workflows.stages.store.monitor import Listener, StageMonitor

Notes = dict[str, Any]

# The sources of the latest plan, which a process reads at most once, and a forked one inherits.
_SOURCES: dict[str, Any] = {}


class Store(StoreFolder):
    @contextmanager
    def holding(self, goals: Sequence[Stage], owner: str = "python") -> Iterator[dict[str, list[str]]]:
        """Register a network, give what is `missing`, and keep `gc` and `forget` from it until the block ends."""
        with self.leasing((stage.key for stage in walk(goals)), owner):
            self.register(goals)
            yield self.missing(task.key for goal in goals for task in goal.tasks())

    def register(self, goals: Iterable[Stage]) -> None:
        """Write the recipes and sources of a network, mending any that are damaged."""
        _SOURCES.clear()
        CHECKED.clear()
        for stage in walk(goals):
            entry = {
                "format": records.FORMAT_VERSION, "kind": stage.kind, "label": stage.label, "module": stage.module,
                "task": Operator.find(stage.module, stage.recipe["operator"]).family if stage.is_task else None,
                "needs": [task.key for task in stage.needs()], "recipe": stage.recipe,
            }  # fmt: skip
            file, text = self.recipe_file(stage.key), json.dumps(entry)
            if not file.exists() or file.read_bytes() != text.encode():
                write_text(file, text)
            if stage.kind == SOURCE:
                _SOURCES[stage.key] = stage.value
                if self._read(stage.key) is None:
                    records.save(stage.value, self.value_file(stage.key), {"key": stage.key}, compress=False)
            elif not self.has(stage.key):
                check_code(stage.module, stage.recipe)

    def missing(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """The registered tasks that must run for these ones' sake, each after those that it needs, and with them."""
        found: dict[str, list[str]] = {}
        stack: list[tuple[str, list[str] | None]] = [(key, None) for key in reversed([*keys])]
        while stack:
            key, needs = stack.pop()
            if needs is not None:
                found[key] = needs
            elif key not in found and not self.has(key):
                below = self.entry(key)["needs"]
                stack += [(key, below), *((need, None) for need in reversed(below))]
        return found

    def compute(self, goal: Stage) -> Any:
        """A stage's value, running in this process whatever is missing under it."""
        with self.holding([goal]) as missing:
            for key in missing:
                self.execute(key)
            return self.value(goal)

    def value(self, stage: Stage | str) -> Any:
        """A registered stage's value. One whose file is missing, damaged or altered is computed again."""
        return self._value(stage if isinstance(stage, str) else stage.key, {})

    def notes(self, stage: Stage | str) -> Notes:
        """A finished task's `cpu_seconds` and `trace`, and whatever it told its monitor to note."""
        key = stage if isinstance(stage, str) else stage.key
        with suppress(InputError):
            if (notes := records.load_notes(self.value_file(key))).get("key") == key:
                return notes
        return {} if self.entry(key)["kind"] == INLINE else self.execute(key)

    def cpu_seconds(self, goals: Iterable[Stage]) -> float:
        """What the stages under the goals took when they ran, in this run or an earlier one."""
        return sum(self.notes(stage)["cpu_seconds"] for stage in walk(goals) if stage.is_task)

    def execute(self, key: str, listener: Listener | None = None, wait: bool = True) -> Notes:
        """Run a task from its recipe and store its value. If another process is at it, wait, or raise Timeout."""
        entry = self.entry(key)
        if entry["kind"] == SOURCE:
            raise InputError(f"{self.value_file(key)}: missing or damaged; run the whole job again")

        def tell(done: float | None, figures: str) -> None:
            self.set_state(key, started=started, done=done, figures=figures)
            if listener:
                listener(done, f"{entry['label']}: {figures}")

        with (lock := self.lock(key)).acquire(blocking=wait), self.noting_failure(key, entry["label"]):
            if found := self._read(key):
                return found[1]
            if self.has(key):
                say(f"{self.value_file(key)}: damaged or altered; computing {entry['label']} again")
            self.set_state(key, started=(started := time.time()))
            monitor = StageMonitor(self.checkpoint_file(key), tell)
            value = self._call(key, entry, monitor)
            notes = {**monitor.final_notes(), "key": key}
            records.save(value, self.value_file(key), notes, compress=False)
        for scrap in self.checkpoint_file(key), self.state_file(key), Path(lock.lock_file):
            with suppress(OSError):
                scrap.unlink()
        return notes

    def _value(self, key: str, known: dict[str, Any]) -> Any:
        """`known` holds what has been read or made for the same task, which may use a stage several times."""
        if key in _SOURCES:
            return _SOURCES[key]
        if key in known:
            return known[key]
        if found := self._read(key):
            value, notes = found
            (known if "cpu_seconds" in notes else _SOURCES)[key] = value
        elif (entry := self.entry(key))["kind"] == INLINE:
            value = known[key] = self._call(key, entry, StageMonitor(), known)
        else:
            self.execute(key)
            value = known[key] = records.load_with_notes(self.value_file(key))[0]
        return value

    def _call(self, key: str, entry: dict[str, Any], monitor: StageMonitor, known: dict[str, Any] | None = None) -> Any:
        recipe, known = entry["recipe"], {} if known is None else known
        check_code(entry["module"], recipe)
        operator = Operator.find(entry["module"], recipe["operator"])
        arguments = {
            name: decode_argument(encoded, lambda below: self._value(below, known))
            for name, encoded in recipe["arguments"].items()
        }
        supplies = {"seed": recipe.get("seed"), "monitor": monitor}
        return operator.function(**arguments, **{name: supplies[name] for name in operator.supplied})

    def _read(self, key: str) -> tuple[Any, Notes] | None:
        if not self.has(key):
            return None
        try:
            value, notes = records.load_with_notes(self.value_file(key))
        except InputError:
            return None
        return (value, notes) if notes.get("key") == key else None
