"""How a run's time and memory grow with its corpus and its cores, here and on Dask. This needs Linux.

The UD treebanks of DATA are joined, which makes a million words. A size under 1 takes every so many sentences of
them, and a size over 1 repeats them. Each "machine" is a set of cores that its processes are pinned to: one for the
run, and with --dask one for each Dask worker. The first worker shares the run's, as the scheduler does.
"""

import filecmp
import gzip
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path

import click
from measuring import measure, running

LOOPBACK = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"


def write_corpus(data: Path, size: float, path: Path) -> None:
    text = b"".join(gzip.decompress(file.read_bytes()) for file in sorted(data.glob("ud/*/*.conllu.gz")))
    sentences = text.strip().split(b"\n\n")[:: round(max(1 / size, 1))]
    path.write_bytes((b"\n\n".join(sentences) + b"\n\n") * round(max(size, 1)))


def pinned(machine: int, cores: int) -> str:
    chosen = sorted(os.sched_getaffinity(0))[machine * cores : (machine + 1) * cores]
    if len(chosen) < cores:
        raise click.UsageError(f"there are too few cores for {machine + 1} machines of {cores}")
    return f"taskset -c {','.join(map(str, chosen))}"


@contextmanager
def cluster(folder: Path, machines: int, cores: int) -> Iterator[str]:
    """The option that names a cluster of so many workers, if there are any."""
    if not machines:
        yield ""
        return
    from distributed import Client

    (file := folder / "dask.json").unlink(missing_ok=True)
    options = f"{LOOPBACK} --scheduler-file {file}"
    with ExitStack() as stack:
        stack.enter_context(running(f"{pinned(0, cores)} dask scheduler --port 0 {options}", folder))
        for machine in range(machines):
            worker = f"dask worker --no-nanny --nthreads {cores} --memory-limit 0 {options}"
            stack.enter_context(running(f"{pinned(machine, cores)} {worker}", folder))
        with Client(scheduler_file=str(file)) as client:
            client.wait_for_workers(machines)
            address = client.scheduler.address
        yield f"--dask {address}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--task", default="GIFJ", help="With any options.")
@click.option("--sizes", default="0.1,1", help="In millions of words.")
@click.option("--cores", default="1", help="Of a machine.")
@click.option("--dask", default="0", help="Numbers of Dask workers; 0 is a run without Dask.")
def main(data: Path, task: str, sizes: str, cores: str, dask: str) -> None:
    print(
        "| Words | Cores a machine | Dask workers | Seconds | MB of the run | Same trees |\n|--:|--:|--:|--:|--:|---|"
    )
    with tempfile.TemporaryDirectory() as name:
        folder, luigi = Path(name), "luigi --module lateen.workflows"
        measure(f"{luigi} FJ --levels 2 --local-scheduler", folder)  # Compiles the kernels.
        for size in sizes.split(","):
            write_corpus(data, float(size), folder / "corpus.conllu")
            settings = product(map(int, cores.split(",")), map(int, dask.split(",")))
            for number, (count, machines) in enumerate(settings):
                with cluster(folder, machines, count) as option:
                    places = f"--corpus corpus.conllu --store store --out {size}-{number} {option}"
                    cost = measure(f"{pinned(0, count)} {luigi} {task} {places} --local-scheduler", folder)
                shutil.rmtree(folder / "store")
                words = json.loads((folder / f"{size}-0/scores.json").read_text())["training"]["words"]
                trees = (folder / f"{size}-{run}/parsed.conllu" for run in (0, number))
                same = "" if not number else "yes" if filecmp.cmp(*trees, shallow=False) else "no"
                print(
                    f"| {words:,} | {count} | {machines} | {cost.seconds:.1f} | {cost.megabytes:,.0f} | {same} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
