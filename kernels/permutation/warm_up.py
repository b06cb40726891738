"""Loading the kernels, by using each on a tiny problem."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from lateen.data.alignment import Side
from lateen.data.permutation import BLOCK, Costs
from lateen.data.permutation.reorderer import Examples, Tagging
from lateen.kernels import permutation as kernels
from lateen.kernels.jit import side_by_side
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.descent import descend
from lateen.kernels.permutation.problems import ordering_problem
from lateen.kernels.permutation.walks import anneal


def load_kernels() -> None:
    """Those of any problem, for a process that cannot know which will come. No stage's time then includes loading."""
    for costs_of in Costs.of_pairs, Costs.of_tour:
        load_kernels_for(costs_of(np.tri(4)))


def load_kernels_for(costs: Costs, neighbourhoods: bool = True) -> None:
    """Those of the network that suits these costs, and perhaps those that search any neighbourhood."""
    tiny = (Costs.of_tour if costs.is_route else Costs.of_pairs)(np.tri(4))
    problem = ordering_problem(tiny, 1)
    pool = problem.optimize(problem.nothing, 0, Monitor())
    search = partial(problem.optimize, pool, 0, Monitor())
    if costs.is_route:  # The tiny tour has a direction and is solved by branching, so a second one is bred.
        side_by_side(partial(ordering_problem(Costs.of_tour(np.eye(4)), 1).optimize, pool, 0, Monitor()), search)
    else:
        search()
    if neighbourhoods:
        anneal(Costs.of_pairs(np.tri(4)), descend(tiny, np.arange(4), BLOCK), 1)


def load_learners(learners: Sequence[str]) -> None:
    """These learners' kernels."""
    numbers = np.zeros(2, np.int32)
    tiny = Examples(Side(["a"], numbers, ["a"], numbers, np.array([0, 2])), np.array([1, 0]))
    for learner in learners:
        kernels.learn_reorderer(tiny, tiny, Tagging("auto", ["a"]), learner, epochs=1)
