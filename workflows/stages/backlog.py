"""The stages that a run still lacks, and which of them can run now."""

import heapq
from collections import defaultdict
from collections.abc import Iterable

from lateen.workflows.stages.store import Store


class Backlog:
    """It learns what is done from the store, so it follows the work of every process and machine."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.keys: list[str] = []
        """Every stage that it was given, each after its inputs."""
        self.offered: dict[str, None] = {}
        """The unfinished stages that `offer` has given."""
        self.done: list[str] = []
        self._places: dict[str, int] = {}
        self._lacks: dict[str, set[str]] = {}
        self._users: dict[str, list[str]] = defaultdict(list)
        self._ready: list[int] = []

    def __len__(self) -> int:
        return len(self._lacks)

    def extend(self, stages: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Take the keys of stages, each after its inputs, and with the keys of the tasks that it needs."""
        for key, needs in stages:
            if key not in self._places:
                self._places[key] = len(self.keys)
                self.keys.append(key)
                self._lacks[key] = {need for need in needs if need in self._lacks}
                for need in self._lacks[key]:
                    self._users[need].append(key)
                if not self._lacks[key]:
                    heapq.heappush(self._ready, self._places[key])

    def offer(self, limit: int) -> list[str]:
        """More stages that can run now, the earliest first, until `limit` are on offer."""
        for key in list(filter(self.store.has, self.offered)):
            del self.offered[key]
            self._finish(key)
        keys = []
        while self._ready and len(self.offered) < limit:
            if self.store.has(key := self.keys[heapq.heappop(self._ready)]):
                self._finish(key)
            else:
                self.offered[key] = None
                keys.append(key)
        return keys

    def _finish(self, key: str) -> None:
        del self._lacks[key]
        self.done.append(key)
        for user in self._users.pop(key, []):
            self._lacks[user].remove(key)
            if not self._lacks[user]:
                heapq.heappush(self._ready, self._places[user])
