"""The stages that are still missing, and working through them beside any other processes."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing import parent_process

from filelock import Timeout

from lateen.workflows.stages.store.monitor import Listener
from lateen.workflows.stages.store.runs import RunRecord
from lateen.workflows.stages.store.store import Store


class Backlog:
    """It learns what is done from the store, so it follows the work of every process and machine."""

    def __init__(self, store: Store, goals: Iterable[str] = ()) -> None:
        self.store, self.needs, self._stamp = store, store.missing(goals), 0
        self.done: list[str] = []

    def catch_up(self, run: str) -> "Backlog":
        """Take on the stages that a run has added since the last look."""
        if self._stamp != (stamp := (self.store.runs / f"{run}.json").stat().st_mtime_ns):
            self._stamp, keys = stamp, RunRecord.load(self.store, run).to_run
            self.needs |= self.store.missing(keys)
            self.done += filter((set(keys) - {*self.needs, *self.done}).__contains__, keys)
        return self

    def ready(self) -> Iterator[str]:
        """One pass over the tasks that could be running now. If the caller finishes one, its users come too."""
        for key, needs in list(self.needs.items()):
            if self.needs.keys().isdisjoint(needs):
                if not self.store.has(key):
                    yield key
                if self.store.has(key):
                    del self.needs[key]
                    self.done.append(key)

    def work(self, listener: Listener = lambda *_: None) -> Iterator[str | None]:
        """Run the tasks that nobody has in hand, until none can be. Gives the key of each, and None after a pause."""
        while True:
            before, hopeful = len(self.done), False
            for key in (key for key in self.ready() if "error" not in self.store.state(key)):
                if (parent := parent_process()) and not parent.is_alive():
                    os._exit(1)  # Luigi would log an exception, to a terminal whose command has ended.
                hopeful = True
                with suppress(Timeout):
                    self.store.execute(key, listener, wait=False)
                    yield key
            if not hopeful:
                return
            if len(self.done) == before:
                time.sleep(0.02 + len(self.needs) * 1e-5)  # A pass over many tasks takes time of its own.
                yield None
