"""Permute's default network on LOLIB and TSPLIB, against the best known values and random restarts.

python benchmarks/permutation.py $LATEEN_DATA [--only xLOLIB] [--restarts] [--seed 0]
"""

import argparse
import csv
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from lateen.data.permutation import read_problem
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation import load_kernels_for, ordering_problem, restart
from lateen.kernels.permutation.limits import default_rounds
from lateen.workflows.permutation import permute
from lateen.workflows.stages import Store


def instances(data: Path) -> Iterator[tuple[Path, float]]:
    """Each file, with its lowest known cost."""
    for folder, column, sign in ("lolib", "value", -1), ("tsplib", "optimum", 1):
        for row in csv.DictReader((data / folder / "best-known.tsv").read_text().splitlines(), delimiter="\t"):
            yield data / folder / row["file"], sign * float(row[column])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder that holds lolib/ and tsplib/.")
    parser.add_argument("--only", default="", help="Only files whose path holds this text.")
    parser.add_argument("--restarts", action="store_true", help="Also run random restarts for the same CPU time.")
    parser.add_argument("--seed", type=int, default=0, help="Seeds every random choice.")
    options = parser.parse_args()
    print("file", "items", "value", "gap %", "CPU seconds", "restarts' gap %" * options.restarts, sep="\t")
    for path, known in instances(options.data):
        if options.only not in str(path):
            continue
        costs, _ = read_problem(path)
        load_kernels_for(costs)
        with tempfile.TemporaryDirectory() as folder:
            started = time.process_time()
            found = costs(permute(costs, seed=options.seed, store=Store(folder)))
            seconds = time.process_time() - started
        row = [
            path.name,
            costs.size,
            f"{abs(found):.0f}",
            f"{100 * (found - known) / abs(known):.4f}",
            f"{seconds:.1f}",
        ]
        if options.restarts:
            problem = ordering_problem(costs, default_rounds(costs))
            rival = problem.score(restart(problem, seconds, 1000 * options.seed, Monitor()))
            row.append(f"{100 * (rival - known) / abs(known):.4f}")
        print(*row, sep="\t", flush=True)


if __name__ == "__main__":
    main()
