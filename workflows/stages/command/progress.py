"""Watching a run's stages in the store: one bar in a terminal, and a plain line now and then in a pipe."""

import os
import shutil
import sys
import threading
import time
from collections import deque
from contextlib import ExitStack, suppress

from tqdm import tqdm

from lateen.data.errors import InputError
from lateen.workflows.stages.command.scheduler_client import post_progress
from lateen.workflows.stages.command.settings import on_command_line, scheduler_url
from lateen.workflows.stages.store.backlog import Backlog
from lateen.workflows.stages.store.runs import RunRecord

_TICK_SECONDS, _SILENCE_SECONDS, _LINES_IN_A_PIPE, _PACE_STAGES = 0.2, 60, 20, 30

WATCHED: dict[str, "Watch"] = {}
_WRITING = threading.Lock()  # A worker that was forked in the middle of a write would wait for ever for the stream.
os.register_at_fork(before=_WRITING.acquire, after_in_parent=_WRITING.release, after_in_child=_WRITING.release)


class Watch(threading.Thread):
    """The submitter's also holds the run's lease, by which others see that it is running."""

    def __init__(self, record: RunRecord, attempt: str = "", row: str = "") -> None:
        """`row` is the task on which the scheduler shows the run's progress."""
        super().__init__(name=record.name, daemon=True)
        self.record, self.store, self.attempt, self.row = record, record.store, attempt, row
        self._backlog, self._ended, self.url = Backlog(self.store), threading.Event(), scheduler_url()
        self._began = self._moved = self._told = time.time()
        self._finishes, self._done, self._lines = deque([self._began], _PACE_STAGES + 1), 0, 0
        end_watch(self.name)
        WATCHED[self.name], self._lease = self, ExitStack()
        if attempt:
            self._lease.enter_context(self.store.leasing(self.name))
        self.start()

    def run(self) -> None:
        # Nothing tells when `luigi.build` has given up, so there the watch also ends when nothing moves.
        patience, pause, last = float("inf") if on_command_line() or not self.attempt else _SILENCE_SECONDS, 0.0, False
        with self._lease:
            while not last and time.time() - self._moved < patience:
                last, cpu_before = self._ended.wait(_TICK_SECONDS + min(pause, 5)), time.thread_time()
                with suppress(InputError, OSError):  # The tasks themselves will tell of a damaged store.
                    last |= not self._look()
                pause = 100 * (time.thread_time() - cpu_before)

    def _look(self) -> bool:
        """Show what runs or has just ended. False once the run has finished, or `luigi.build` can do no more."""
        backlog, now, doing, in_hand = self._backlog.catch_up(self.name), time.time(), "", 0.0
        states = {key: self.store.state(key) for key in backlog.ready()}
        if newly := backlog.done[self._done :]:
            self._finishes.extend([now] * len(newly))
            self._done, doing = len(backlog.done), self.store.entry(newly[-1])["label"]
        for key, state in states.items():
            if state.get("started") and self.store.is_locked(key):
                doing = ": ".join(filter(None, [self.store.entry(key)["label"], state.get("figures")]))
                in_hand = max(in_hand, (now - state["started"]) * (1 / (state.get("done") or 1) - 1))
        if doing:
            pace = (self._finishes[-1] - self._finishes[0]) / max(len(self._finishes) - 1, 1)
            self._moved, left = now, tqdm.format_interval(in_hand + pace * len(backlog.needs)) if self._done else "?"
            self._show(f"{tqdm.format_interval(now - self._began)}{f', {left} left' * bool(states)}  {doing}")
        if states:
            return len(self.store.failures(states)) < len(states) or on_command_line()
        return self.record.outcome == "unfinished"

    def _show(self, status: str) -> None:
        total = self._done + len(self._backlog.needs)
        lines, text = self._done * _LINES_IN_A_PIPE // total, ""
        if sys.stderr.isatty():
            bar = tqdm.format_meter(self._done, total, 0, bar_format="{percentage:3.0f}%|{bar:16}| {n}/{total}")
            text = f"\r{bar} {status}"[: shutil.get_terminal_size().columns] + "\x1b[K" + "\n" * (self._done == total)
        elif lines != self._lines or self._done == total or time.time() - self._told >= _SILENCE_SECONDS:
            self._lines, self._told, text = lines, time.time(), f"[{self._done}/{total}] {status}\n"
        with _WRITING:
            print(text, end="", file=sys.stderr, flush=True)
            if self.row and self._backlog.needs:
                post_progress(self.record, self.url, self.row, self._done / total, f"[{self._done}/{total}] {status}")


def end_watch(*names: str) -> list[Watch]:
    for watch in (watches := [WATCHED.pop(name) for name in names if name in WATCHED]):
        watch._ended.set()
        watch.join()
    return watches
