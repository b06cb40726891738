"""The monitor of a running stage: it passes progress on, and keeps checkpoints in the store."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lateen.data import records
from lateen.data.errors import InputError
from lateen.kernels.monitor import Monitor

Listener = Callable[[float | None, dict[str, Any]], None]
"""Hears the share of a stage that is done, if known, and its latest figures."""


class StageMonitor(Monitor):
    def __init__(self, checkpoint_file: Path, listener: Listener | None) -> None:
        super().__init__()
        self._file, self._listener = checkpoint_file, listener
        self._interval = float(os.environ.get("LATEEN_CHECKPOINT_SECONDS") or 10)
        self._saved = time.monotonic()

    def step(self, done: float | None = None, **figures: Any) -> None:
        super().step(done, **figures)
        if self._listener:
            self._listener(done, self.trace[-1])

    def checkpoint(self, state: Any) -> None:
        if time.monotonic() - self._saved >= self._interval:
            records.save([state, self.trace], self._file, compress=False)
            self._saved = time.monotonic()

    def resume(self) -> Any:
        try:
            state, self.trace = records.load(self._file, list)
        except InputError:
            return None
        self.note(resumed_at=len(self.trace))
        return state
