"""What a permutation search found, as scores and as a report."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isfinite
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import counted
from lateen.data.permutation import Costs
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.nodes import Node
from lateen.workflows.reports.plots import Plot

_MOST_CELLS, _MOST_SAMPLED = 32, 8

Progress = list[tuple[float, float]]
"""The CPU seconds used, and the lowest cost found by then."""


def progress_of(nodes: Sequence[Node]) -> Progress:
    seconds = np.cumsum([node.notes["cpu_seconds"] for node in nodes])
    costs = np.minimum.accumulate([inf if node.cost is None else node.cost for node in nodes])
    return list(zip(seconds.tolist(), costs.tolist(), strict=True))


@dataclass
class SearchOutcome:
    name: str
    objective: str
    search: str
    costs: Costs
    searched: Ints
    """The order that the search itself found."""
    progress: Progress
    restarts: Progress = field(default_factory=list)
    searches: list[dict[str, Any]] = field(default_factory=list)
    better: tuple[str, Ints] | None = None
    """A search of the comparison that found a better order, and that order."""

    @property
    def order(self) -> Ints:
        return self.better[1] if self.better else self.searched

    def consider(self, search: str, order: Ints) -> None:
        found, least = self.costs(order), self.costs(self.order)
        if found < least and not np.isclose(found, least, 1e-12, 0):
            self.better = search, order

    @property
    def cpu_seconds(self) -> float:
        return self.progress[-1][0]

    @property
    def goal(self) -> str:
        return "maximise" if self.objective == "gains" else "minimise"

    def value(self, cost: float) -> float | None:
        """A cost in the problem's own terms."""
        value = -cost if self.goal == "maximise" else cost
        return None if not isfinite(value) else int(value) if value.is_integer() else value

    def scores(self) -> dict[str, Any]:
        scores: dict[str, Any] = {
            "problem": self.name,
            "items": self.costs.size,
            "objective": self.objective,
            "goal": self.goal,
            "search": self.search,
            "value": self.value(self.costs(self.order)),
            "found_by": self.better[0] if self.better else self.search,
            "search_value": self.value(self.costs(self.searched)),
            "cpu_seconds": self.cpu_seconds,
        }
        if self.restarts:
            seconds, cost = self.restarts[-1]
            scores["restarts"] = {"searches": len(self.restarts), "value": self.value(cost), "cpu_seconds": seconds}
        if self.searches:
            scores["neighbourhoods"] = [
                row | {"mean": self.value(row["mean"]), "best": self.value(row["best"])} for row in self.searches
            ]
        return scores

    def summary(self) -> str:
        scores = self.scores()
        lines = [f"{self.name}: {counted(scores['items'], 'item')}, {self.objective} to {self.goal}"]
        lines.append(f"{self.search:<11}{scores['search_value']} in {self.cpu_seconds:.1f} CPU seconds")
        if restarts := scores.get("restarts"):
            lines.append(f"restarts   {restarts['value']} in {restarts['cpu_seconds']:.1f} CPU seconds")
        if self.better:
            lines.append(f"order.txt has the best order of the comparison: {scores['value']}, by {scores['found_by']}")
        return "\n".join(lines)

    def report(self) -> Report:
        report = Report("Lateen: Permute", self.name)
        report.code(self.summary())
        if self.restarts:
            self._add_restarts(report)
        if self.searches:
            self._add_searches(report)
        report.heading("The order")
        report.code(" ".join(map(str, self.order)))
        matrix = self.costs.steps if self.costs.pairs is None else self.costs.pairs
        if matrix is not None:
            _add_matrix(report, "as given", matrix, np.arange(len(matrix)))
            _add_matrix(report, "in the order found", matrix, self.order)
        return report

    def _gap(self, cost: float) -> float | None:
        """How far a cost falls short of the result's, in per cent."""
        least = self.costs(self.order)
        return 100 * (cost - least) / abs(least) if least and isfinite(cost) else None

    def _add_restarts(self, report: Report) -> None:
        report.heading("The network against random restarts")
        found, rival = self.costs(self.searched), self.restarts[-1][1]
        winner = "The restarts win" if rival < found else "The network wins"
        verdict = "They tie" if np.isclose(found, rival, 1e-12, 0) else winner
        report.text(
            f"The network's own search ran {counted(len(self.restarts), 'time')} from random orders, until it had "
            f"used the network's CPU time. {verdict}."
        )
        plot = Plot("CPU seconds", f"value, to {self.goal}")
        for name, progress in ("network", self.progress), ("random restarts", self.restarts):
            seconds, values = np.array([(seconds, self.value(cost)) for seconds, cost in progress], float).T
            plot.line(seconds.repeat(2)[1:], values.repeat(2)[:-1], name)  # A value holds until the next.
        report.plot("The best value so far, by CPU time.", plot)

    def _add_searches(self, report: Report) -> None:
        report.heading("Neighbourhoods")
        report.text(
            "Each search ran from the same random orders until no step gained. A step makes one move, a set of moves "
            "that do not overlap (dynasearch), or a tree of them. Searches that are slow at this size are left out."
        )
        rows = [
            {
                "search": row["search"],
                "runs": row["runs"],
                "best value": self.value(row["best"]),
                "mean shortfall, %": self._gap(row["mean"]),
                "steps a run": row["steps"],
                "CPU milliseconds a run": 1000 * row["cpu_seconds"],
            }
            for row in self.searches
        ]
        report.table(rows)


def _add_matrix(report: Report, how: str, matrix: Floats, order: Ints) -> None:
    size = -(-len(order) // _MOST_CELLS)
    stride = -(-size // _MOST_SAMPLED)
    blocks = [order[start : start + size : stride] for start in range(0, len(order), size)]
    sizes, names = np.array(list(map(len, blocks))), [str(block[0]) for block in blocks]
    entries, starts = np.abs(matrix[np.ix_(*[np.concatenate(blocks)] * 2)]), sizes.cumsum() - sizes
    shades = np.searchsorted(np.sort(entries, None), entries) / entries.size
    sums = np.add.reduceat(np.add.reduceat(shades, starts), starts, axis=1)
    sample = "a sample of " * (stride > 1)
    cells = f" A cell is the mean over {sample}{size} items each way, from the one named." if size > 1 else ""
    caption = f"The matrix {how}, by the rank of each entry's size. Darker is larger.{cells}"
    report.heat_map(caption, sums / np.outer(sizes, sizes), names, names)
