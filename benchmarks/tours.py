"""The whole Permute command, with default options, against one run of LKH on random problems of five kinds.

python benchmarks/tours.py [--sizes 48,500] [--kinds uniform,clustered] [--seeds 3] [--patience 600]
"""

import argparse
import re
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from measuring import measure
from rows import LKH, LUIGI

KINDS = ("uniform", "clustered", "uniform-asymmetric", "clustered-asymmetric", "random-asymmetric")
SIDE = 100_000


def problem_text(kind: str, size: int, seed: int) -> str:
    """An asymmetric step is up to 30% longer than the distance; a random one has no geometry."""
    random = np.random.default_rng([seed, size, KINDS.index(kind)])
    points = random.random((size, 2)) * SIDE
    if kind.startswith("clustered"):
        centres = points[: max(3, size // 50)]
        points = random.choice(centres, size) + random.normal(0, SIDE / 2 / size**0.5, (size, 2))
    if not kind.endswith("asymmetric"):
        cities = "".join(f"{number} {x:.0f} {y:.0f}\n" for number, (x, y) in enumerate(points, 1))
        return f"TYPE: TSP\nDIMENSION: {size}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}EOF\n"
    noise = random.random((size, size))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    steps = SIDE * noise if kind.startswith("random") else distances * (1 + 0.3 * noise)
    rows = "".join(" ".join(map(str, row.tolist())) + "\n" for row in steps.astype(int))
    layout = "EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX"
    return f"TYPE: ATSP\nDIMENSION: {size}\n{layout}\nEDGE_WEIGHT_SECTION\n{rows}EOF\n"


def run(command: str, text: str, patience: int) -> tuple[float, float, float]:
    """The tour's length, and the command's seconds and CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problem.tsp").write_text(text)
        cost = measure(f"timeout {patience} {command} || [ $? = 124 ]", Path(folder))
    found = re.search(r"(?:network|length) +(\d+)", cost.output)
    return int(found[1]) if found else np.nan, cost.seconds, cost.cpu_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="48,500", help="Numbers of cities.")
    parser.add_argument("--kinds", default=",".join(KINDS))
    parser.add_argument("--seeds", type=int, default=3, help="How many problems of each kind and size.")
    parser.add_argument("--patience", type=int, default=600, help="The seconds after which a command is ended.")
    options = parser.parse_args()
    commands = f"{LUIGI} Permute --problem problem.tsp --local-scheduler", LKH.command.format("problem.tsp")
    run(commands[0], problem_text(KINDS[0], 10, 0), 600)  # To compile.
    print("kind", "cities", "length", "over LKH's, %", "seconds", "LKH's", "CPU seconds", "LKH's", sep="\t")
    for size, kind, seed in product(map(int, options.sizes.split(",")), options.kinds.split(","), range(options.seeds)):
        ours, theirs = (run(command, problem_text(kind, size, seed), options.patience) for command in commands)
        times = (f"{result[column]:.2f}" for column in (1, 2) for result in (ours, theirs))
        print(kind, size, ours[0], f"{100 * (ours[0] / theirs[0] - 1):.3f}", *times, sep="\t", flush=True)


if __name__ == "__main__":
    main()
