"""The cache of stages: for each key a recipe, from which any worker can rebuild it, and a count file."""

import json
import os
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.files import write_text
from lateen.workflows.settings import say
from lateen.workflows.stages.monitor import Listener, StageMonitor
from lateen.workflows.stages.operator import Operator, check_code, decode_argument
from lateen.workflows.stages.stage import INLINE, SOURCE, Stage, walk

WHOLE_STORE = "store"
"""The lock under which networks are registered and files are removed."""


def default_store() -> str:
    return os.environ.get("LATEEN_STORE") or ".lateen"


# The sources of the latest plan, which forked workers inherit instead of reading them for every task.
_SOURCES: dict[str, Any] = {}
# The stages whose code was checked before any ran. A later check would take a filled memo table for an edit.
_CHECKED: set[str] = set()


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or default_store()).expanduser().absolute()
        self.stages = self.folder / "stages"
        self.locks = self.folder / "locks"

    def recipe_file(self, key: str) -> Path:
        return self.stages / f"{key}.json"

    def value_file(self, key: str) -> Path:
        return self.stages / f"{key}.npz"

    def checkpoint_file(self, key: str) -> Path:
        return self.stages / f"{key}.checkpoint.npz"

    def state_file(self, key: str) -> Path:
        return self.stages / f"{key}.state.json"

    def has(self, key: str) -> bool:
        return self.value_file(key).exists()

    def lock(self, name: str) -> BaseFileLock:
        """A lock of the operating system's, which ends with its process however that ends."""
        return FileLock(self.locks / f"{name}.lock")

    def is_locked(self, name: str) -> bool:
        lock = self.lock(name)
        try:
            if Path(lock.lock_file).exists():
                lock.acquire(blocking=False)
                lock.release()
        except OSError as error:
            return isinstance(error, Timeout)
        return False

    def state(self, key: str) -> dict[str, Any]:
        """What an unfinished task last told of itself: how far it is, or its `error`."""
        try:
            return json.loads(self.state_file(key).read_bytes())
        except (OSError, ValueError):
            return {}

    def set_state(self, key: str, **state: Any) -> None:
        with suppress(OSError):  # A full disk has its own message, from the file that matters.
            write_text(self.state_file(key), json.dumps(state))

    @contextmanager
    def holding(self, goals: Iterable[Stage], owner: str = "python") -> Iterator[None]:
        """Register a network, and keep `gc` and `forget` from it until the block or the process ends."""
        stages, name = walk(goals), f"{owner}-{uuid.uuid4().hex[:8]}"
        lease = self.locks / f"{name}.lease"
        with ExitStack() as stack:
            with self.lock(WHOLE_STORE):
                stack.callback(Path(self.lock(name).lock_file).unlink, missing_ok=True)
                stack.enter_context(self.lock(name))
                stack.callback(lease.unlink, missing_ok=True)
                write_text(lease, " ".join(stage.key for stage in stages))
                self.register(stages)
            yield

    def leases(self) -> list[Path]:
        """A file of keys for each network that a living process holds, named for its owner."""
        return [lease for lease in self.locks.glob("*.lease") if self.is_locked(lease.stem)]

    def register(self, goals: Iterable[Stage]) -> None:
        """Write the recipes and sources of a network, mending any that are damaged."""
        _SOURCES.clear()
        _CHECKED.clear()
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
            elif not self.has(stage.key):
                check_code(stage.module, stage.recipe)
                _CHECKED.add(stage.key)

    def entry(self, key: str) -> dict[str, Any]:
        """A stage's `kind`, `label`, `module`, `inputs`, `needs` and `recipe`."""
        try:
            return json.loads(self.recipe_file(key).read_bytes())
        except (FileNotFoundError, ValueError):
            raise InputError(f"{self.recipe_file(key)}: missing or damaged; run the whole job again") from None

    def operator(self, key: str) -> Operator:
        entry = self.entry(key)
        return Operator.find(entry["module"], entry["recipe"]["operator"])

    def missing(self, goals: Iterable[Stage]) -> list[Stage]:
        """The tasks that must run for the goals' sake, each after its inputs. None is under a finished one."""
        goals = list(goals)
        wanted, found = {goal.key for goal in goals}, []
        for stage in reversed(walk(goals)):
            if stage.key in wanted and not (stage.is_task and self.has(stage.key)):
                wanted.update(below.key for below in stage.inputs)
                found.append(stage)
        return [stage for stage in reversed(found) if stage.is_task]

    def compute(self, goal: Stage) -> Any:
        """A stage's value, running in this process whatever is missing under it."""
        with self.holding([goal]):
            for stage in self.missing([goal]):
                self.execute(stage.key)
            return self.value(goal)

    def value(self, stage: Stage | str) -> Any:
        """A registered stage's value. One whose file is missing, damaged or altered is computed again."""
        key = stage if isinstance(stage, str) else stage.key
        return _SOURCES[key] if key in _SOURCES else (self._read(key) or self._make(key))[0]

    def notes(self, stage: Stage | str) -> dict[str, Any]:
        """A finished task's `cpu_seconds` and `trace`, and whatever it told its monitor to note."""
        key = stage if isinstance(stage, str) else stage.key
        return (self._read(key) or self._make(key))[1]

    def cpu_seconds(self, goals: Iterable[Stage]) -> float:
        """What the stages under the goals took when they ran, in this run or an earlier one."""
        return sum(self.notes(stage)["cpu_seconds"] for stage in walk(goals) if stage.is_task)

    def execute(self, key: str, listener: Listener | None = None) -> Any:
        """Run one stage from its recipe and store its value, or wait for another process that is doing so."""
        return self._make(key, listener)[0]

    def _make(self, key: str, listener: Listener | None = None) -> tuple[Any, dict[str, Any]]:
        entry = self.entry(key)
        if entry["kind"] == SOURCE:
            raise InputError(f"{self.value_file(key)}: missing or damaged; run the whole job again")
        if entry["kind"] == INLINE:
            return self._call(key, entry, StageMonitor()), {}
        with (lock := self.lock(key)):
            if found := self._read(key):
                return found
            if self.has(key):
                say(f"{self.value_file(key)}: damaged or altered; computing {entry['label']} again")
            self.set_state(key, started=time.time())
            monitor = StageMonitor(self.checkpoint_file(key), listener)
            value = self._call(key, entry, monitor)
            records.save(value, self.value_file(key), {**monitor.final_notes(), "key": key}, compress=False)
        for scrap in self.checkpoint_file(key), self.state_file(key), Path(lock.lock_file):
            with suppress(OSError):
                scrap.unlink()
        # As every later reader will get it: tuples are lists, for one.
        return records.load_with_notes(self.value_file(key))

    def _call(self, key: str, entry: dict[str, Any], monitor: StageMonitor) -> Any:
        operator, recipe = self.operator(key), entry["recipe"]
        if key not in _CHECKED:
            check_code(entry["module"], recipe)
        arguments = {name: decode_argument(encoded, self.value) for name, encoded in recipe["arguments"].items()}
        supplies = {"seed": int(key[:8], 16), "monitor": monitor}
        return operator.function(**arguments, **{name: supplies[name] for name in operator.supplied})

    def _read(self, key: str) -> tuple[Any, dict[str, Any]] | None:
        if not self.has(key):
            return None
        try:
            value, notes = records.load_with_notes(self.value_file(key))
        except InputError:
            return None
        return (value, notes) if notes.get("key") == key else None
