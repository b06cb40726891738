"""Searches from random orders, to compare with one another and with a network."""

import time
from contextlib import suppress
from typing import Any

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.errors import InputError
from lateen.data.permutation import BLOCK, INSERT, SWAP, Costs
from lateen.data.permutation.neighbourhood import KINDS
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.beam import beam_search
from lateen.kernels.permutation.descent import descend
from lateen.kernels.permutation.limits import ANNEALING_STEPS, step_work, widest, within
from lateen.kernels.permutation.problems import OrderProblem
from lateen.kernels.permutation.walks import anneal

_MOVES = {"SWAP": SWAP, "INSERT": INSERT, "BLOCK": BLOCK}
_WORK_A_ROW = 5e8
_MOST_RUNS = 10


def restart(problem: OrderProblem, seconds: float, seed: int, monitor: Monitor) -> Ints:
    """The best of the problem's own searches from no counts, until they have used this much CPU time."""
    started, nothing = time.process_time(), problem.nothing
    best: Ints = nothing
    least, used = np.inf, 0.0
    while best is nothing or used < seconds:
        solution = problem.optimize(nothing, seed + len(monitor.trace), Monitor())
        if (score := problem.score(solution)) <= least:
            best, least = solution, score
        used = time.process_time() - started
        monitor.step(min(1, used / seconds), score=least, cpu_seconds=used)
    return best


def compare_searches(costs: Costs, seed: int) -> list[dict[str, Any]]:
    """A row and a best `order` for each search that is quick at this size. All begin from the same random orders."""
    random = np.random.default_rng(seed)
    starts = [random.permutation(costs.size) for _ in range(_MOST_RUNS)]
    rows = []

    def measure(name: str, work: float, search: Any) -> None:
        started, monitor = time.process_time(), Monitor()
        orders = [search(start, monitor) for start in starts[: max(1, int(_WORK_A_ROW / 4 / work))]]
        found = list(map(costs, orders))
        seconds, steps = (time.process_time() - started) / len(found), len(monitor.trace) / len(found)
        figures = {"runs": len(found), "mean": float(np.mean(found)), "best": min(found), "steps": steps or None}
        rows.append({"search": name, **figures, "cpu_seconds": seconds, "order": orders[np.argmin(found)]})

    for kind in KINDS:
        steps = {"move": 2 * costs.size, "dynasearch": costs.size, "trees": 10 + costs.size // 10}[kind]
        for name, move in _MOVES.items():
            if within(_WORK_A_ROW / steps, costs, neighbourhood := move.as_kind(kind)):
                work = steps * step_work(costs, neighbourhood)
                measure(
                    f"{name} {kind}", work, lambda start, monitor, n=neighbourhood: descend(costs, start, n, monitor)
                )
    # Annealing cannot start where an automaton accepts no neighbour.
    cooled = widest(_WORK_A_ROW / 2 / ANNEALING_STEPS, costs, KINDS[::-1], chart=True)
    if cooled and np.isfinite([costs(start) for start in starts]).all():
        name = f"annealing, {cooled.kind} with narrow {cooled.narrow} and span {cooled.span}"
        work = ANNEALING_STEPS * step_work(costs, cooled, chart=True)
        measure(name, work, lambda start, _: anneal(costs, start, ANNEALING_STEPS, cooled, int(random.integers(2**32))))
    width = int(np.clip(2e6 / costs.size**2 / (len(costs.automaton.ends) if costs.automaton else 1), 1, 100))
    with suppress(InputError):  # A narrow beam may hold no order that the automaton accepts.
        measure(f"beam of {width}", np.inf, lambda *_: beam_search(costs, width))
    return rows
