"""The calls of docs/python.md on one treebank, for `everything.py`: `python benchmarks/calls.py TREEBANK FOLDER`.

Prints a line of JSON for each: its name, seconds, CPU seconds, and the process's peak megabytes during the call.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


def timed(name: str, call: Callable[[], T]) -> T:
    Path("/proc/self/clear_refs").write_text("5")  # Linux then forgets the peak so far.
    started, used = time.perf_counter(), time.process_time()
    result = call()
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - used
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    print(json.dumps([name, seconds, cpu_seconds, peak / 2**10]), flush=True)
    return result


def main(file: Path, folder: Path) -> None:
    api = timed("`import lateen.workflows.api`", lambda: import_module("lateen.workflows.api"))
    from lateen.workflows import FJ

    text = timed("`api.read`", lambda: api.read(file))
    run = timed("`api.run(FJ)`", lambda: api.run(FJ, corpus=text, store=folder / "store"))
    stages = timed("`run.stages`", run.stages)
    timed("`run.value`", lambda: run.value(stages.key[0]))
    timed("`run.save`", lambda: run.save(folder / "out"))
    grammar = timed("`api.load`", lambda: api.load(folder / "out/grammar.npz"))
    parsed = timed("`api.parse`", lambda: api.parse(grammar, text))
    timed("`parsed.conllu`", parsed.conllu)
    timed("`api.score`", lambda: api.score(parsed))
    timed("`api.accuracy_by`", lambda: api.accuracy_by(parsed, "tag"))
    timed("`api.tokens`", lambda: api.tokens(parsed))
    timed("`api.counts`", lambda: api.counts(grammar))
    timed("`api.trees`", lambda: api.trees(text))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
