"""A run's progress on standard error: one bar in a terminal, and a plain line now and then in a pipe.

Stages finish in separate worker processes, so they count themselves in a file that the environment names.
"""

import json
import os
import shutil
import sys
import time
from pathlib import Path

from tqdm import tqdm

_VARIABLE = "LATEEN_PROGRESS"
_LINES_IN_A_PIPE = 20


def start(counter: Path, total: int, cached: int) -> None:
    counter.parent.mkdir(parents=True, exist_ok=True)
    counter.write_bytes(b"")
    os.environ[_VARIABLE] = json.dumps([str(counter), total - cached, time.time()])
    print(f"{total} stages: {cached} cached, {total - cached} to run", file=sys.stderr, flush=True)


def advance(label: str) -> None:
    if _VARIABLE not in os.environ:
        return
    counter, total, started = json.loads(os.environ[_VARIABLE])
    with Path(counter).open("ab", buffering=0) as file:
        file.write(b".")
        done = file.tell()
    total, elapsed = max(total, done), time.time() - started
    if sys.stderr.isatty():
        layout = "{percentage:3.0f}%|{bar:24}| {n}/{total}, {remaining} left  {desc}"
        width = shutil.get_terminal_size().columns - 1
        bar = tqdm.format_meter(done, total, elapsed, ncols=width, prefix=label, bar_format=layout)
        print(f"\r{bar}\x1b[K", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done == total or done % -(-total // _LINES_IN_A_PIPE) == 0:
        sys.stderr.write(f"[{done}/{total}] {tqdm.format_interval(elapsed)} {label}\n")
        sys.stderr.flush()


def finish() -> None:
    if _VARIABLE in os.environ:
        Path(json.loads(os.environ.pop(_VARIABLE))[0]).unlink(missing_ok=True)
