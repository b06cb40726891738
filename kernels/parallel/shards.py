"""A corpus in shards, and what is made of each. They are in this process, or on a Dask cluster.

Shards depend on the corpus alone, and callers sum over them in order, so results do not depend on where they are.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from lateen.data.corpus import Corpus
from lateen.kernels.parallel.threads import in_threads

CLUSTER = "_LATEEN_CLUSTER"
"""The environment variable that holds the address of a run's cluster, while the run lasts."""

Each = Sequence[tuple[Any, ...]] | None
"""For each shard, arguments of its own."""


class Shards(Protocol):
    """Functions get a shard's value, then `common`, then its own arguments. They must be found by their names."""

    def map(self, function: Callable[..., Any], *common: Any, each: Each = None) -> list[Any]:
        """The results, brought here."""

    def derive(self, function: Callable[..., Any], *common: Any, each: Each = None) -> "Shards":
        """The results, left with their shards."""


@dataclass(frozen=True)
class LocalShards:
    """Shards in this process, worked on by its threads."""

    values: Sequence[Any]

    def map(self, function: Callable[..., Any], *common: Any, each: Each = None) -> list[Any]:
        pairs = list(zip(self.values, each or [()] * len(self.values), strict=True))
        return in_threads(lambda pair: function(pair[0], *common, *pair[1]), pairs)

    def derive(self, function: Callable[..., Any], *common: Any, each: Each = None) -> "LocalShards":
        return LocalShards(self.map(function, *common, each=each))


def shards_of(corpus: Corpus) -> Shards:
    """A cluster gets any large corpus, and makes for itself the views and subsets of one."""
    address = os.environ.get(CLUSTER)
    return (
        _remote(corpus, address)
        if address and (corpus.origin or len(corpus.shards) > 1)
        else LocalShards(corpus.shards)
    )


def _remote(corpus: Corpus, address: str) -> Shards:
    from lateen.kernels.parallel.dask_shards import cluster_at

    if not corpus.origin:
        return cluster_at(address).shards_of(corpus)
    source, method, arguments = corpus.origin
    return _remote(source, address).derive(getattr(Corpus, method), each=[(argument,) for argument in arguments])
