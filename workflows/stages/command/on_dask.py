"""The `--dask` option, which moves a run's charts to a cluster and changes no result."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from lateen.data.errors import InputError
from lateen.kernels.parallel.shards import CLUSTER

DASK_HELP = "A Dask scheduler, as tcp://HOST:8786, whose workers hold the corpus. Default: $LATEEN_DASK, or none."


def cluster_named(option: str = "") -> str:
    return option or os.environ.get("LATEEN_DASK", "")


@contextmanager
def charts_on(address: str) -> Iterator[None]:
    """Have the kernels use a cluster, if one is named. The connection outlasts the block, for the next stage."""
    with ExitStack() as stack:
        if address:
            # Dask logs a traceback for each fault that Lateen mends, or tells of in one line.
            import distributed  # noqa: F401 (it sets its logger's level when it is first imported)

            stack.callback((logger := logging.getLogger("distributed")).setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
            os.environ[CLUSTER] = address
            stack.callback(os.environ.pop, CLUSTER, None)
        yield


@contextmanager
def on_dask(address: str) -> Iterator[None]:
    """`charts_on`, after checking the cluster. At the end it frees all that the cluster holds for this process."""
    if address and not find_spec("distributed"):
        raise InputError("--dask needs the extra `dask`: in Lateen's folder, run pip install '.[dask]'")
    with charts_on(address), ExitStack() as stack:
        if address:
            from lateen.kernels.parallel import dask_shards

            stack.callback(dask_shards.disconnect)
            dask_shards.cluster_at(address).form_team()
        yield
