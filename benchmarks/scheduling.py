"""What scheduling costs: in one network, and in a `Compare` of 12 corpora, 4 networks and 3 seeds.

python benchmarks/scheduling.py $LATEEN_DATA --beside OTHER_ENVIRONMENT/bin
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from lateen.data.formats import conllu, read_treebank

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
def scheduler(kind: str, programs: Path, folder: Path) -> Iterator[list[str]]:
    """The options that lead to it."""
    if kind == "local":
        yield ["--local-scheduler"]
        return
    command = [programs / "lateen", "ui", "--port", "0", "--state-path", folder / "state"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            yield ["--scheduler-url", re.findall(r"http://\S+", ui.stdout.readline())[0]]
        finally:
            ui.kill()


def measure(programs: Path, task: list[str], kind: str, workers: str) -> tuple[int, float, float]:
    """The stages, and the wall and CPU seconds of the whole command from an empty store, with the scheduler's."""
    count, _, method = workers.partition("-")
    with tempfile.TemporaryDirectory() as folder:
        start = f"import multiprocessing; multiprocessing.set_start_method({method!r}, True)" if method else ""
        Path(folder, "tasks.py").write_text(f"import lateen.workflows\n{start}")
        before, environment = sum(os.times()[2:4]), os.environ | {"PYTHONPATH": folder}
        with scheduler(kind, programs, Path(folder)) as options:
            command = [programs / "luigi", "--module", "tasks", *task, "--workers", count, "--store", "store", *options]
            started = time.monotonic()
            done = subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True)
            wall = time.monotonic() - started
    return int(re.findall(r"(\d+) stages:", done.stderr)[0]), wall, sum(os.times()[2:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real corpora")
    parser.add_argument("--levels", default="15", help="of FJ, IFJ and GIFJ")
    parser.add_argument("--tasks", nargs="+", default=["GIFJ", "Compare"], choices=["GIFJ", "Compare"])
    parser.add_argument("--schedulers", nargs="+", default=["local", "luigid"], choices=["local", "luigid"])
    parser.add_argument("--workers", nargs="+", default=["1", "2", "2-spawn"], help="each with any start method")
    parser.add_argument("--beside", type=Path, help="the programs of another Lateen, to measure in turn")
    options = parser.parse_args()
    installs = [BIN, *filter(None, [options.beside])]
    with tempfile.TemporaryDirectory() as folder:
        files = write_corpora(options.data, Path(folder))
        networks = ",".join(["Induce", *(f"{name} levels={options.levels}" for name in ("FJ", "IFJ", "GIFJ"))])
        tasks = {
            "GIFJ": ["--corpus", str(options.data.absolute() / "ud/en/train.conllu.gz"), "--levels", options.levels],
            "Compare": ["--corpora", f"{folder}/corpora.csv", "--networks", networks, "--restarts", "no"],
        }
        for programs in installs:  # Kernels may have to be compiled.
            measure(programs, ["FJ", "--corpus", str(files[0])], "local", "1")
        print("| Task | Scheduler | Workers | Stages | Seconds | CPU seconds | Seconds over the other's |")
        print("|---|---|---|--:|--:|--:|--:|")
        for task, kind, workers in product(options.tasks, options.schedulers, options.workers):
            (stages, wall, cpu), *other = (measure(each, [task, *tasks[task]], kind, workers) for each in installs)
            ratio = f"{wall / other[0][1]:.2f}" if other else ""
            print(f"| {task} | {kind} | {workers} | {stages:,} | {wall:.1f} | {cpu:.1f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
