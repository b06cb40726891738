"""The share of a run's CPU time that is in kernels: `python benchmarks/shares.py GIFJ --corpus FILE`.

Takes the options of `luigi`. The whole is the CPU time of this process and its forked workers, from start-up to the
report. One figure is for `lateen.kernels`, as stages call it: all but scheduling, imports, views, files and the report.
The other is for numba's compiled code alone, without the numpy around it. Neither counts loading kernels.
"""

import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from luigi.cmdline import luigi_run
from numba.core.registry import CPUDispatcher

from lateen.kernels import grammar

ENTRIES = ("agreed_trees", "decode", "harmonic", "parse", "fit_model", "structural_bias", "symmetrize")


def timed(function: Callable[..., Any], clock: Callable[[], float], seconds: Any) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **options: Any) -> Any:
        started, known = clock(), len(getattr(arguments[0], "overloads", ()))
        result = function(*arguments, **options)
        with seconds.get_lock():
            seconds.value += (clock() - started) * (len(getattr(arguments[0], "overloads", ())) == known)
        return result

    return call


def main(options: list[str]) -> None:
    package, compiled = multiprocessing.Value("d"), multiprocessing.Value("d")
    grammar.load_kernels()
    grammar.load_kernels = lambda: None
    CPUDispatcher.__call__ = timed(CPUDispatcher.__call__, time.thread_time, compiled)
    for owner, name in [(grammar.LexicalisedParsing, "optimize"), *((grammar, name) for name in ENTRIES)]:
        setattr(owner, name, timed(getattr(owner, name), time.process_time, package))
    with tempfile.TemporaryDirectory() as folder:
        places = ["--store", f"{folder}/store", "--out", f"{folder}/out", "--local-scheduler"]
        try:
            luigi_run(["--module", "lateen.workflows", *options, *places])
        except SystemExit as end:
            if end.code:
                raise
    whole = sum(os.times()[:4])
    shares = f"{package.value / whole:.0%} in lateen.kernels, and {compiled.value / whole:.0%} in compiled code"
    print(f"{whole:.1f} CPU seconds: {shares}")


if __name__ == "__main__":
    main(sys.argv[1:])
