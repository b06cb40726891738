"""The monitor of a running stage: it passes progress on, and keeps checkpoints in the store."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.kernels.monitor import Monitor

Listener = Callable[[float | None, str], None]
"""Hears, twice a second at most, the share of a stage that is done, if known, and its latest figures."""

_TELL_SECONDS = 0.5


class StageMonitor(Monitor):
    """A stage may run several loops in turn. Each begins with `resume`, and gets only a checkpoint of its own."""

    def __init__(self, checkpoint_file: Path | None = None, listener: Listener | None = None) -> None:
        super().__init__()
        self._file, self._listener = checkpoint_file, listener
        self._interval = float(os.environ.get("LATEEN_CHECKPOINT_SECONDS") or 10)
        self._saved_at = self._told_at = time.monotonic()
        self._cpu_start, self._loop = time.process_time(), 0
        self._found: dict[str, Any] = {"loop": -1}
        if checkpoint_file:
            with suppress(InputError):
                found, notes = records.load_with_notes(checkpoint_file)
                self._found = found if notes.get("checkpoint") == checkpoint_file.name else self._found

    def step(self, done: float | None = None, **figures: Any) -> None:
        super().step(done, **figures)
        if self._listener and time.monotonic() - self._told_at >= _TELL_SECONDS:
            self._listener(None if done is None else float(done), in_words(self.trace[-1]))
            self._told_at = time.monotonic()

    def checkpoint(self, state: Any) -> None:
        if self._file and self._loop >= self._found["loop"] and time.monotonic() - self._saved_at >= self._interval:
            place = {"loop": self._loop, "state": state, "notes": self.final_notes()}
            records.save(place, self._file, {"checkpoint": self._file.name}, compress=False)
            self._saved_at = time.monotonic()

    def resume(self) -> Any:
        self._loop += 1
        if self._loop != self._found["loop"]:
            return None
        self.notes = self._found["notes"]
        self.trace = self.notes.pop("trace")
        self._cpu_start = time.process_time() - self.notes.pop("cpu_seconds")
        self.note(resumed_at=len(self.trace))
        return self._found["state"]

    def final_notes(self) -> dict[str, Any]:
        """The notes, trace and time so far, in JSON's terms."""
        notes = {"cpu_seconds": time.process_time() - self._cpu_start, "trace": self.trace, **self.notes}
        return json.loads(json.dumps(notes, default=lambda array: array.tolist()))


def in_words(figures: dict[str, Any]) -> str:
    return ", ".join(
        name.replace("cross_entropy", "cross-entropy").replace("_", " ")
        + (f" {value:.4f}" if isinstance(value, float) else f" {value}")
        for name, value in figures.items()
    )
