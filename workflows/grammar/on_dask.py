"""The `--dask` option, which moves a run's charts to a cluster and changes no result."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

from lateen.data.errors import InputError
from lateen.workflows.stages.options import text_option


def dask_option() -> Any:
    description = "A Dask scheduler, as tcp://HOST:8786, whose workers hold the corpus. Default: $LATEEN_DASK, or none."
    return text_option("", description, significant=False)


@contextmanager
def on_dask(option: str = "") -> Iterator[None]:
    """Check the cluster, and name it in the environment, where every stage's process finds it."""
    if not (address := option or os.environ.get("LATEEN_DASK")):
        yield
        return
    if not find_spec("distributed"):
        raise InputError("--dask needs the extra `dask`: in Lateen's folder, run pip install '.[dask]'")
    from lateen.kernels import dask_shards
    from lateen.kernels.shards import CLUSTER

    with ExitStack() as stack:
        # Dask logs a traceback for each fault that Lateen mends, or tells of in one line.
        stack.callback((logger := logging.getLogger("distributed")).setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)
        stack.callback(dask_shards.disconnect)
        dask_shards.cluster_at(address).form_team()
        dask_shards.disconnect()  # A connection does not survive a fork, so each process makes its own.
        os.environ[CLUSTER] = address
        stack.callback(os.environ.pop, CLUSTER, None)
        yield
