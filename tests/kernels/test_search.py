from lateen.kernels.em import Step, run_em
from lateen.kernels.monitor import Monitor
from lateen.kernels.search import recombine


def along(costs, soft, hard):
    """Two objectives over named points: each point's pair of costs, and where each kind of step leads."""
    return lambda at: {"soft": Step(costs[at][0], soft[at]), "hard": Step(costs[at][1], hard[at])}


def test_lateen_em_drops_a_harmful_step_switches_and_stops_when_both_fail():
    costs = {"a": (9, 9), "b": (8, 8), "harms hard": (7, 9), "c": (8, 6), "d": (5, 6), "flat": (5, 6)}
    soft = dict.fromkeys(costs, "flat") | {"a": "b", "b": "harms hard", "c": "d"}
    hard = dict.fromkeys(costs, "flat") | {"b": "c", "c": "c"}
    monitor = Monitor()
    assert run_em("a", along(costs, soft, hard), monitor)[0] == "d"
    assert [(step["soft"], step["hard"]) for step in monitor.trace] == [costs[at] for at in "abcd"]


def test_without_a_tolerance_em_takes_exactly_the_steps_asked_for():
    assert run_em(0, lambda at: {"cost": Step(1.0, at + 1)}, max_steps=7, tolerance=None)[0] == 7


class Mean:
    """Solutions are numbers, best near zero, and a sum optimises to its mean."""

    def optimize(self, start, seed, monitor):
        return start

    def score(self, solution):
        return abs(solution)

    def add(self, solutions):
        return sum(solutions) / len(solutions)


def test_the_iterative_combiner_replaces_the_worst_until_the_newcomer_is_the_worst():
    monitor = Monitor()
    assert recombine(Mean(), [8, -4], 3, 0, monitor) == 0.5  # By way of 2 and -1.
    assert monitor.notes["winner"] == 2
    monitor = Monitor()
    assert recombine(Mean(), [3, 3, 3], 20, 0, monitor) == 3
    assert len(monitor.trace) == 1 and monitor.notes["winner"] == 0
