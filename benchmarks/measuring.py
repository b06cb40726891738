"""What a shell command costs, with all the processes that it starts. This needs Linux."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import IO, NamedTuple

import psutil

HERE = Path(__file__).absolute().parent


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str = ""


@contextmanager
def running(command: str, folder: Path, log: IO[str] | int = subprocess.DEVNULL, **variables: str) -> Iterator[int]:
    """The process id of a command that ends with the block. It sees this environment and the scripts here."""
    paths = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(HERE)}
    options = {"cwd": folder, "env": os.environ | paths | variables, "stdout": log, "stderr": log, "process_group": 0}
    with subprocess.Popen(["bash", "-c", command], **options) as process:
        try:
            yield process.pid
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def measure(command: str, folder: Path, until: Callable[[], object] | None = None, **variables: str) -> Cost:
    """Up to the command's end, or to the return of `until`. Raises ChildProcessError if it fails."""
    started, ended, sums = time.perf_counter(), Event(), [0]
    with tempfile.TemporaryFile("w+") as log, running(command, folder, log, **variables) as pid:
        Thread(target=_watch_memory, args=(psutil.Process(pid), ended, sums), daemon=True).start()
        if until:
            until()
            os.killpg(pid, signal.SIGKILL)
        _, status, usage = os.wait4(pid, 0)
        seconds = time.perf_counter() - started
        ended.set()
        log.seek(0)
        output = log.read()
    if status and not until:
        raise ChildProcessError(f"failed: {command}\n{output[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, max(usage.ru_maxrss / 2**10, max(sums) / 2**20), output)


def _watch_memory(top: psutil.Process, ended: Event, sums: list[int]) -> None:
    """The system keeps only the largest process's peak, so sum a tree's proportional sizes, which count a page once."""
    while not ended.wait(0.2):
        with suppress(psutil.Error):
            if children := top.children(recursive=True):
                sums.append(sum(process.memory_full_info().pss for process in [top, *children]))
