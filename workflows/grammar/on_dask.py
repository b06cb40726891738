"""The `--dask` option, which moves a run's charts to a cluster and changes no result."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from lateen.data.errors import InputError
from lateen.kernels.shards import DASK
from lateen.workflows.stages.options import text_option


def dask_option() -> Any:
    description = f"A Dask scheduler, as tcp://HOST:8786, whose workers hold the corpus. Default: ${DASK}, or none."
    return text_option("", description, significant=False)


@contextmanager
def on_dask(option: str) -> Iterator[None]:
    """Check the cluster, and name it in the environment, where every stage's process finds it."""
    if not (address := option or os.environ.get(DASK)):
        yield
        return
    if not find_spec("distributed"):
        raise InputError("--dask needs the extra `dask`: in Lateen's folder, run pip install '.[dask]'")
    from lateen.kernels import dask_shards

    try:
        dask_shards.cluster_at(address).form_team()
        dask_shards.disconnect()  # A connection does not survive Luigi's forks, so stages make their own.
        with patch.dict(os.environ, {DASK: address}):
            yield
    finally:
        dask_shards.disconnect()
