"""The monitor of a running stage: it passes progress on, and keeps checkpoints in the store."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages.messages import in_words
from lateen.workflows.stages.store.folder import StoreFolder

Listener = Callable[[float | None, str], None]  # Hears the share of a stage that is done, if known, and its figures.
_TELL_SECONDS = 0.5


class StageMonitor(Monitor):
    """A stage may run several loops in turn. Each begins with `resume`, and gets only a checkpoint of its own."""

    def __init__(self, store: StoreFolder, key: str, listener: Listener) -> None:
        super().__init__()
        self._store, self._key, self._listener, self._loop = store, key, listener, 0
        self._file, self._cpu_start = store.file(key, "checkpoint.npz"), time.process_time()
        self._interval = float(os.environ.get("LATEEN_CHECKPOINT_SECONDS") or 10)
        self._began = self._saved_at = self._told_at = time.time()
        self._found: dict[str, Any] = {"loop": -1}
        with suppress(InputError):
            found, notes = records.load_with_notes(self._file)
            self._found = found if notes.get("checkpoint") == self._file.name else self._found

    def step(self, done: float | None = None, **figures: Any) -> None:
        super().step(done, **figures)
        if time.time() - self._told_at >= _TELL_SECONDS:
            done, text, self._told_at = done and float(done), in_words(self.trace[-1]), time.time()
            self._store.set_state(self._key, started=self._began, done=done, figures=text, trace=self.trace[-500:])
            self._listener(done, text)

    def checkpoint(self, state: Any) -> None:
        if self._loop >= self._found["loop"] and time.time() - self._saved_at >= self._interval:
            place = {"loop": self._loop, "state": state, "notes": self.final_notes()}
            records.save(place, self._file, {"checkpoint": self._file.name}, compress=False)
            self._saved_at = time.time()

    def resume(self) -> Any:
        self._loop += 1
        if self._loop != self._found["loop"]:
            return None
        self.notes, self.trace = self._found["notes"], self._found["notes"].pop("trace")
        self._cpu_start = time.process_time() - self.notes.pop("cpu_seconds")
        self.note(resumed_at=len(self.trace))
        return self._found["state"]

    def final_notes(self) -> dict[str, Any]:
        """The notes, trace and time so far, in JSON's terms."""
        notes = {"cpu_seconds": time.process_time() - self._cpu_start, "trace": self.trace, **self.notes}
        return json.loads(json.dumps(notes, default=lambda array: array.tolist()))
