"""A run's progress on standard error: one bar in a terminal, and a plain line now and then in a pipe.

It watches backlogs and the store, so it sees the work of every worker, and of other runs that share stages.
"""

import shutil
import sys
import threading
import time
from collections import deque
from contextlib import suppress

from luigi.worker import fork_lock
from tqdm import tqdm

from lateen.data.errors import InputError
from lateen.workflows.stages.backlog import Backlog

_TICK_SECONDS = 0.2
_LINES_IN_A_PIPE = 20
_SILENCE_SECONDS = 60
_PACE_STAGES = 30


class Progress:
    """Shows, for the length of a `with` block, how these backlogs get done. They and their list may grow."""

    def __init__(self, backlogs: list[Backlog]) -> None:
        self._backlogs = backlogs
        self._done = self._total = 0
        self._seen: dict[int, int] = {}
        self._started = self._told = time.time()
        self._finishes = deque([self._started], _PACE_STAGES + 1)
        self._label, self._lines = "", 0
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def _watch(self) -> None:
        last = ended = False
        while not last:
            last = self._stop.wait(_TICK_SECONDS)
            doing, left = self._look()
            if self._done == self._total and (ended or not self._total):
                continue
            ended = self._done == self._total
            text = self._bar(doing, left, last or ended) if sys.stderr.isatty() else self._line(doing, left)
            # A worker that was forked in the middle of a write would wait for ever for the stream.
            with fork_lock, suppress(OSError):
                sys.stderr.write(text)
                sys.stderr.flush()

    def _look(self) -> tuple[str, float | None]:
        """What is being done, and the seconds left: at the pace of the latest stages, and of the running one."""
        now, doing, in_hand, running = time.time(), "", 0.0, 0
        for number, backlog in enumerate(list(self._backlogs)):
            if finished := backlog.done[self._seen.get(number, 0) :]:
                self._seen[number] = self._seen.get(number, 0) + len(finished)
                self._finishes.extend([now] * len(finished))
                self._label = _label(backlog, finished[-1])
            for key in list(backlog.offered):
                if (state := backlog.store.state(key)).get("started", 0) >= self._started:
                    doing = ": ".join(filter(None, [_label(backlog, key), state.get("figures")]))
                    if share := state.get("done"):
                        in_hand, running = max(in_hand, (now - state["started"]) * (1 - share) / share), running + 1
        self._done, self._total = sum(self._seen.values()), sum(len(backlog.keys) for backlog in self._backlogs)
        timed = len(self._finishes) - 1
        pace = (self._finishes[-1] - self._finishes[0]) / max(timed, 1)
        return doing or self._label, in_hand + pace * (self._pending - running) if timed or running else None

    @property
    def _pending(self) -> int:
        return self._total - self._done

    def _times(self, left: float | None) -> str:
        elapsed = tqdm.format_interval(time.time() - self._started)
        return f"{elapsed}, {'?' if left is None else tqdm.format_interval(left)} left" if self._pending else elapsed

    def _bar(self, doing: str, left: float | None, last: bool) -> str:
        bar = tqdm.format_meter(self._done, self._total, 0, bar_format="{percentage:3.0f}%|{bar:16}| {n}/{total}")
        line = f"{bar} {self._times(left)}  {doing}"[: shutil.get_terminal_size().columns - 1]
        return f"\r{line}\x1b[K" + "\n" * last

    def _line(self, doing: str, left: float | None) -> str:
        lines = self._done * _LINES_IN_A_PIPE // self._total
        if lines == self._lines and self._pending and time.time() - self._told < _SILENCE_SECONDS:
            return ""
        self._lines, self._told = lines, time.time()
        return f"[{self._done}/{self._total}] {self._times(left)}  {doing}\n"


def _label(backlog: Backlog, key: str) -> str:
    with suppress(InputError):  # The stage itself will tell of a damaged recipe.
        return backlog.store.entry(key)["label"]
    return key
