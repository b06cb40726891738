"""Shards on a Dask cluster. Each worker is sent its own once, and keeps them and what is made of them.

Dask would move charts about to balance its load, so tasks are pinned to workers. When one is lost, the shards are
dealt out anew from this process, and the step in hand is taken again.
"""

import logging
import os
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any
from uuid import uuid4

import dask
import numpy as np
from distributed import Client, Future, KilledWorker, get_worker, wait

from lateen.data.corpus import Corpus
from lateen.data.errors import InputError
from lateen.data.versions import versions
from lateen.kernels.parallel.shards import Each, LocalShards

_CONNECT_SECONDS, _WORKER_SECONDS = 5, 300
_MOST_LOSSES, _CORPORA_KEPT = 5, 3
_LARGE = 2**19

Team = dict[str, int]
"""Workers' addresses, and their threads. Shards are dealt to a team, and are dealt again if it is replaced."""

_CLUSTERS: dict[tuple[int, str], "Cluster"] = {}


def cluster_at(address: str) -> "Cluster":
    """This process's connection, which lasts until it is closed."""
    if (os.getpid(), address) not in _CLUSTERS:
        _CLUSTERS[os.getpid(), address] = Cluster(address)
    return _CLUSTERS[os.getpid(), address]


def disconnect() -> None:
    """Free all that the workers hold for this process."""
    for key in [key for key in _CLUSTERS if key[0] == os.getpid()]:
        _CLUSTERS.pop(key).client.close()


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        self.team: Team = {}
        self._corpora: dict[str, DaskShards] = {}
        try:
            self.client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="lateen")
        except (OSError, ValueError):
            raise InputError(f"--dask {address}: no Dask scheduler answers there") from None
        except TypeError:
            raise InputError(f"--dask {address}: not a scheduler's address, or TLS is not set up here") from None

    def shards_of(self, corpus: Corpus) -> "DaskShards":
        """Workers that have joined since the last call get their share too."""
        if self.workers() != self.team:
            self.form_team()

        def send(worker: str, numbers: slice, _: Any) -> Future:
            shards = LocalShards([replace(shard) for shard in corpus.shards[numbers]])  # Without what they have cached.
            return self.client.scatter([shards], workers=[worker], hash=False)[0]

        shards = self._corpora.pop(corpus.fingerprint, None) or DaskShards(self, len(corpus.shards), send)
        self._corpora = dict([*self._corpora.items(), (corpus.fingerprint, shards)][-_CORPORA_KEPT:])
        return shards

    def workers(self) -> Team:
        if self.client.status == "running":
            with suppress(OSError):
                return self.client.nthreads()
        raise InputError(f"--dask {self.address}: the Dask scheduler has gone")

    def form_team(self) -> None:
        for waited in range(_WORKER_SECONDS):
            if team := self.workers():
                break
            if waited == 1:
                _say(f"--dask {self.address}: waiting {_WORKER_SECONDS // 60} minutes for a worker")
            time.sleep(1)
        else:
            raise InputError(f"--dask {self.address}: the cluster has no workers")
        for worker, found in self.client.run(versions, on_error="return").items():
            if found != versions() and not isinstance(found, OSError):
                wanted = ", ".join(map(" ".join, versions().items()))
                raise InputError(f"--dask {self.address}: the worker {worker} needs the same as here: {wanted}")
        self.team = dict(sorted(team.items()))

    def gather(self, futures: list[Future]) -> list[Any]:
        while not all(future.done() for future in futures):
            try:
                with self.client.as_current():
                    wait(futures, timeout=1)
            except TimeoutError:
                if self.team.keys() - self.workers().keys():
                    raise  # A task that is pinned to a worker that has left would wait for ever.
        return self.client.gather(futures)


@dataclass
class DaskShards:
    cluster: Cluster
    count: int
    make: Callable[[str, slice, Any], Future]
    """From a worker, the numbers of its shards, and `shared` or a future of it: a future of their LocalShards."""
    shared: bytes = b""
    _held: tuple[Team, dict[str, Future]] | None = None

    def map(self, function: Callable[..., Any], *common: Any, each: Each = None) -> list[Any]:
        results = self.derive(function, *common, each=each)
        for _ in range(_MOST_LOSSES):
            try:
                parts = self.cluster.gather(list(results._futures().values()))
                return [value for part in parts for value in part.values]
            except Exception as error:
                time.sleep(1)  # For the scheduler to see who has gone.
                self.cluster.workers()  # Dask's errors are of many kinds if it is the scheduler that has.
                if not isinstance(error, OSError | CancelledError | KilledWorker):
                    raise
                self.cluster.form_team()
                _say(f"A Dask worker was lost; the shards are now on {', '.join(self.cluster.team)}")
        raise InputError(f"--dask {self.cluster.address}: workers keep being lost; they may need more memory")

    def derive(self, function: Callable[..., Any], *common: Any, each: Each = None) -> "DaskShards":
        def make(worker: str, numbers: slice, call: Future | bytes) -> Future:
            own = pickle.dumps(each and each[numbers])
            return self._submit(function.__name__, _derive, self._futures()[worker], call, own, workers=[worker])

        return DaskShards(self.cluster, self.count, make, pickle.dumps((function, *common)))

    def _futures(self) -> dict[str, Future]:
        team = self.cluster.team
        if not self._held or self._held[0] is not team:
            # What all shards need goes, if it is large, to one worker, and the others fetch it from there.
            shared = self._submit("arguments", bytes, self.shared) if len(self.shared) > _LARGE else self.shared
            threads = np.cumsum([0, *team.values()])
            ranges = pairwise((-(-threads * self.count // threads[-1])).tolist())
            dealt = [(worker, slice(*ends)) for worker, ends in zip(team, ranges, strict=True) if ends[0] < ends[1]]
            self._held = team, {worker: self.make(worker, numbers, shared) for worker, numbers in dealt}
        return self._held[1]

    def _submit(self, name: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Future:
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            return self.cluster.client.submit(function, *arguments, key=f"{name.strip('_')}-{uuid4().hex}", **options)


def _derive(shards: LocalShards, call: bytes, each: bytes) -> LocalShards:
    """Arguments come packed, which keeps Dask from searching them for tasks."""
    os.environ.setdefault("LATEEN_THREADS", str(get_worker().state.nthreads))
    return shards.derive(*pickle.loads(call), each=pickle.loads(each))


def _say(message: str) -> None:
    logging.getLogger(__name__).warning(message)
