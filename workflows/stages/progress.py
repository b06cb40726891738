"""A run's progress on standard error: one bar in a terminal, and a plain line now and then in a pipe.

It watches the store, so it sees the work of every worker process, and of other runs that share stages.
"""

import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from luigi.worker import fork_lock
from tqdm import tqdm

from lateen.workflows.stages.stage import Stage
from lateen.workflows.stages.store import Store

_TICK_SECONDS = 0.2
_LINES_IN_A_PIPE = 20
_SILENCE_SECONDS = 60
_PACE_STAGES = 30


class Progress:
    """Shows, for the length of a `with` block, how these stages get done. Each comes after its inputs."""

    def __init__(self, stages: Iterable[tuple[Store, Stage]]) -> None:
        self._pending = {stage.key: (store, stage, [task.key for task in stage.needs()]) for store, stage in stages}
        self._total = len(self._pending)
        self._started = self._told = time.time()
        self._finishes = deque([self._started], _PACE_STAGES + 1)
        self._label, self._lines = "", 0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        if self._total:
            self._thread.start()

    def __exit__(self, *_: object) -> None:
        if self._total:
            self._stop.set()
            self._thread.join()

    def _watch(self) -> None:
        pause, last = _TICK_SECONDS, False
        while not last:
            last = self._stop.wait(pause)
            cpu = time.thread_time()
            doing, left = self._look()
            last = last or not self._pending
            text = self._bar(doing, left, last) if sys.stderr.isatty() else self._line(doing, left)
            # A worker that was forked in the middle of a write would wait for ever for the stream.
            with fork_lock, suppress(OSError):
                sys.stderr.write(text)
                sys.stderr.flush()
            pause = max(_TICK_SECONDS, 100 * (time.thread_time() - cpu))

    def _look(self) -> tuple[str, float | None]:
        """What is being done, and the seconds left: at the pace of the latest stages, and of the running one."""
        now, doing, in_hand, running = time.time(), "", 0.0, 0
        for key, (store, stage, needs) in list(self._pending.items()):
            if any(need in self._pending for need in needs):
                continue
            if store.has(key):
                del self._pending[key]
                self._finishes.append(now)
                self._label = stage.label
            elif (state := store.state(key)).get("started", 0) >= self._started:
                doing = ": ".join(filter(None, [stage.label, state.get("figures")]))
                if share := state.get("done"):
                    in_hand, running = max(in_hand, (now - state["started"]) * (1 - share) / share), running + 1
        timed = len(self._finishes) - 1
        pace = (self._finishes[-1] - self._finishes[0]) / max(timed, 1)
        return doing or self._label, in_hand + pace * (len(self._pending) - running) if timed or running else None

    @property
    def _done(self) -> int:
        return self._total - len(self._pending)

    def _times(self, left: float | None) -> str:
        elapsed = tqdm.format_interval(time.time() - self._started)
        return f"{elapsed}, {'?' if left is None else tqdm.format_interval(left)} left" if self._pending else elapsed

    def _bar(self, doing: str, left: float | None, last: bool) -> str:
        bar = tqdm.format_meter(self._done, self._total, 0, bar_format="{percentage:3.0f}%|{bar:16}| {n}/{total}")
        line = f"{bar} {self._times(left)}  {doing}"[: shutil.get_terminal_size().columns - 1]
        return f"\r{line}\x1b[K" + "\n" * last

    def _line(self, doing: str, left: float | None) -> str:
        lines = self._done * _LINES_IN_A_PIPE // self._total
        if lines == self._lines and time.time() - self._told < _SILENCE_SECONDS:
            return ""
        self._lines, self._told = lines, time.time()
        return f"[{self._done}/{self._total}] {self._times(left)}  {doing}\n"
