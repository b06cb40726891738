"""What a stage costs in one network and in a `Compare` of 12 corpora, 4 networks and 3 seeds.

python benchmarks/scheduling.py $LATEEN_DATA --levels 15
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

from lateen.data.formats import conllu, read_treebank
from lateen.workflows.stages import Store
from lateen.workflows.stages.store.runs import all_runs

BIN = Path(sys.executable).parent
SENTENCES = 100


def write_corpora(data: Path, folder: Path) -> list[Path]:
    """The first sentences of each language, and a table that lists them."""
    files = []
    for source in sorted(data.glob("ud/*/dev.conllu.gz"))[:12]:
        files.append(file := folder / f"{source.parent.name}.conllu")
        file.write_bytes(conllu.write(read_treebank([source]).take(range(SENTENCES))))
    (folder / "corpora.csv").write_text("\n".join(["corpus", *(file.name for file in files)]))
    return files


@contextmanager
def scheduler(kind: str, folder: Path) -> Iterator[list[str]]:
    """The options that lead to it."""
    if kind == "local":
        yield ["--local-scheduler"]
        return
    command = [BIN / "lateen", "ui", "--port", "0", "--state-path", folder / "state"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            yield ["--scheduler-url", re.findall(r"http://\S+", ui.stdout.readline())[0]]
        finally:
            ui.kill()


def measure(task: list[str], kind: str, workers: int) -> str:
    """A row: the whole command from an empty store, with the scheduler's own process."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        before = sum(os.times()[2:4])
        with scheduler(kind, folder) as options:
            command = [BIN / "luigi", "--module", "lateen.workflows", *task, "--workers", str(workers), *options]
            started = time.monotonic()
            subprocess.run([*command, "--store", "store"], cwd=folder, check=True, capture_output=True)
            wall = time.monotonic() - started
        cpu, store = sum(os.times()[2:4]) - before, Store(folder / "store")
        keys = all_runs(store)[0].tasks
        inside = sum(store.notes(key)["cpu_seconds"] for key in keys)
    each = (f"{1000 * seconds / len(keys):.1f}" for seconds in (wall, cpu, cpu - inside))
    return f"| {task[0]} | {kind} | {workers} | {len(keys):,} | {' | '.join(each)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real corpora")
    parser.add_argument("--levels", default="15", help="of FJ, IFJ and GIFJ")
    parser.add_argument("--schedulers", nargs="+", default=["local", "luigid"], choices=["local", "luigid"])
    parser.add_argument("--workers", nargs="+", type=int, default=[1, 2])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = write_corpora(options.data, Path(folder))
        networks = ",".join(["Induce", *(f"{name} levels={options.levels}" for name in ("FJ", "IFJ", "GIFJ"))])
        tasks = [
            ["GIFJ", "--corpus", str(files[4]), "--levels", options.levels],
            ["Compare", "--corpora", f"{folder}/corpora.csv", "--networks", networks, "--restarts", "no"],
        ]
        measure(tasks[0], "local", 1)  # Kernels may have to be compiled.
        print("| Task | Scheduler | Workers | Stages | Wall, ms a stage | CPU | CPU outside operators |")
        print("|---|---|--:|--:|--:|--:|--:|")
        for kind, workers, task in product(options.schedulers, options.workers, tasks):
            print(measure(task, kind, workers), flush=True)


if __name__ == "__main__":
    main()
