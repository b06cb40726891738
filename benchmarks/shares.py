"""The share of a run's CPU time that is in compiled kernels: `python benchmarks/shares.py GIFJ --corpus FILE`.

Takes the options of `luigi`. The whole is the CPU time of this process and its workers, from start-up to the report.
Array code in numpy counts as outside the kernels, and so does compiling or loading them.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from typing import Any

from luigi.cmdline import luigi_run
from numba.core.registry import CPUDispatcher


def main(options: list[str]) -> None:
    in_kernels, call = multiprocessing.Value("d"), CPUDispatcher.__call__

    def timed(kernel: CPUDispatcher, *arguments: Any) -> Any:
        loaded, started = len(kernel.overloads), time.thread_time()
        result = call(kernel, *arguments)
        spent = time.thread_time() - started
        with in_kernels.get_lock():
            in_kernels.value += spent * (len(kernel.overloads) == loaded)
        return result

    CPUDispatcher.__call__ = timed
    with tempfile.TemporaryDirectory() as folder:
        places = ["--store", f"{folder}/store", "--out", f"{folder}/out", "--local-scheduler"]
        try:
            luigi_run(["--module", "lateen.workflows", *options, *places])
        except SystemExit as end:
            if end.code:
                raise
    whole = sum(os.times()[:4])
    print(f"{in_kernels.value:.1f} of {whole:.1f} CPU seconds in kernels: {100 * in_kernels.value / whole:.0f}%")


if __name__ == "__main__":
    main(sys.argv[1:])
