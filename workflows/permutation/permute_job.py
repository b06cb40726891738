"""The task that orders the items of one problem."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Any

from lateen.data.errors import InputError
from lateen.data.permutation import MAX_CITIES, MAX_ITEMS, Costs, Neighbourhood, read_problem
from lateen.data.permutation.neighbourhood import KINDS
from lateen.data.permutation.problems import OBJECTIVES
from lateen.kernels import permutation as kernels
from lateen.kernels.permutation import limits
from lateen.workflows.permutation import operators
from lateen.workflows.permutation.networks import STARTS, network, problem_and_starts
from lateen.workflows.permutation.permute_report import SearchOutcome, progress_of
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Job, Plan, Results, Stage, Store, best, input_file
from lateen.workflows.stages.options import choice_option, flag_option, number_option, refuse_unused, text_option

_UNUSED = {"network": ("narrow", "span", "beam"), "anneal": ("beam",), "beam": ("narrow", "span", "rounds", "starts")}


class Permute(Job):
    """Find a good order for a linear ordering problem, a travelling salesman, or any saved costs."""

    problem = text_option(
        "",
        f"A LOLIB, TSPLIB or .npy file, or saved costs (.npz), of up to {MAX_ITEMS:,} items or {MAX_CITIES:,} cities.",
    )
    objective = choice_option(
        "auto",
        ("auto", *OBJECTIVES),
        "What the matrix holds: gains or costs of one item anywhere before another, or the steps of a tour. "
        "auto is tour for TSPLIB, and else gains.",
    )
    encoding = text_option("utf-8", "The encoding of the problem file. Default: utf-8.")
    search = choice_option(
        "network", ("network", *KINDS, "anneal", "beam"), "The fork/join network, or one search on its own."
    )
    rounds = number_option(
        None,
        f"Effort: the most kicks in each search of the network, by default to suit the problem's size; the most "
        f"generations for a tour; or the steps of annealing, by default {limits.ANNEALING_STEPS}.",
        most=10**12,
    )
    starts = number_option(STARTS, "How many searches begin from nothing. More give better tours.", least=1, most=256)
    narrow = number_option(MAX_ITEMS, "Outside the network, the most items in a move's narrower block.", 1, MAX_ITEMS)
    span = number_option(MAX_ITEMS, "Outside the network, the most items in both blocks of a move.", 2, MAX_ITEMS)
    beam = number_option(100, "The width of --search beam.", least=1)
    comparison = flag_option("Compare with the neighbourhoods and random restarts even for a tour or a path.")
    no_comparison = flag_option("Leave that comparison out for any problem, to halve the time.")

    writes = ("order.txt",)

    def plan(self) -> Plan:
        if not self.problem:
            raise InputError("name a LOLIB, TSPLIB or .npy file with --problem")
        costs, objective = read_problem(file := input_file(self.problem), self.objective, self.encoding)
        rounds = limits.ANNEALING_STEPS if self.search == "anneal" and self.rounds is None else self.rounds
        problem, starts = problem_and_starts(costs, rounds, self.starts)
        if self.no_comparison:
            refuse_unused(self, ("comparison",), "with --no-comparison")
        compares = self.comparison or not (self.no_comparison or costs.is_route)
        comparison = [operators.compare_searches(problem)] if compares else []
        solution = self._solution(costs, problem, starts)
        search = Search(file, objective, self.search, self.seed, costs, problem, solution, comparison)
        neighbourhoods = compares or self.search != "network"
        return Plan(
            [solution, *comparison],
            search.results,
            lambda: kernels.load_kernels_for(costs, neighbourhoods),
            search.restarts,
        )

    def _solution(self, costs: Costs, problem: Stage, starts: list[Stage]) -> Stage:
        unused = _UNUSED.get(self.search, ("rounds", "beam"))
        refuse_unused(self, unused, f"with --search {self.search}")
        if self.search == "network":
            return network(costs, problem, starts)
        if self.search == "beam":
            limits.check_beam(costs, self.beam)
            return operators.beam_search(problem, self.beam)
        if self.search == "anneal":
            neighbourhood = Neighbourhood("trees" if costs.is_cyclic else "dynasearch", self.narrow, self.span)
            limits.check_chart(costs, neighbourhood)
            return best(problem, [operators.annealing(problem, start, neighbourhood) for start in starts])
        neighbourhood = Neighbourhood(self.search, self.narrow, self.span)
        limits.check_step(costs, neighbourhood)
        return best(problem, [operators.steepest_descent(problem, start, neighbourhood) for start in starts])


@dataclass(frozen=True)
class Search:
    """A problem, with the stages that solve it."""

    file: Path
    objective: str
    method: str
    seed: int
    costs: Costs
    problem: Stage
    solution: Stage
    comparison: list[Stage]
    """The stage that compares the neighbourhoods, unless that is left out."""

    def restarts(self, store: Store) -> Iterator[Sequence[Stage]]:
        """Beside the network, and with the CPU time that it took."""
        if self.method == "network" and self.comparison:
            yield [operators.random_restarts(self.problem, store.cpu_seconds([self.solution]))]

    def results(self, store: Store) -> Results:
        problem, nodes = store.value(self.problem), nodes_of(store, [self.solution])
        searched = problem.order_of(store.value(self.solution))
        outcome = SearchOutcome(self.file.name, self.objective, self.method, self.costs, searched, progress_of(nodes))
        for row in store.value(self.comparison[0]) if self.comparison else ():
            outcome.searches.append({name: value for name, value in row.items() if name != "order"})
            outcome.consider(row["search"], problem.order_of(problem.counts_of(row["order"])))
        for (restarts,) in self.restarts(store):
            outcome.restarts = [(step["cpu_seconds"], step["score"]) for step in store.notes(restarts)["trace"]]
            outcome.consider("random restarts", problem.order_of(store.value(restarts)))
        if not isfinite(self.costs(order := outcome.order)):
            raise InputError(f"{self.file}: the search met no order that the automaton accepts; try --search beam")
        scores: dict[str, Any] = {"task": "Permute", "seed": self.seed, **outcome.scores()}
        cost = (
            "the gains of a node's order, with a minus sign" if self.objective == "gains" else "that of a node's order"
        )
        describe_network(report := outcome.report(), nodes, about_cost=cost)
        return Results(outcome.summary(), scores, report, {"order.txt": "".join(f"{x}\n" for x in order)})
