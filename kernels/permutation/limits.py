"""What a search would take, so that one out of reach is refused before it starts. This loads no kernel."""

from lateen.data.errors import InputError
from lateen.data.permutation import MAX_ITEMS, SWAP, Costs, Neighbourhood
from lateen.data.permutation.neighbourhood import KINDS

MAX_CHART_MOVES = 1_000_000
MAX_CHART_CELLS = 50_000_000
MAX_CANDIDATES = 20_000_000
"""Of a beam: its width × items × states."""
ANNEALING_STEPS = 100
_MOST_GENERATIONS = 10_000
"""Breeding stands still long before."""


def needs_states(costs: Costs, neighbourhood: Neighbourhood) -> bool:
    """Whether the best neighbour takes a chart over an automaton's states."""
    return costs.automaton is not None or (costs.steps is not None and neighbourhood.kind != "move")


def _states(costs: Costs) -> int:
    return (1 if costs.steps is None else costs.size) * (len(costs.automaton.ends) if costs.automaton else 1)


def step_work(costs: Costs, neighbourhood: Neighbourhood, chart: bool = False) -> int:
    """Roughly the nanoseconds of one step to the best neighbour, or of one `chart` of sums."""
    size, moves, states = costs.size, neighbourhood.moves(costs.size), _states(costs)
    work = 30_000 + 5 * size**2 + (0 if costs.triples is None else 300_000 + 150 * size**3)
    if not chart and not needs_states(costs, neighbourhood):
        return work + 3 * moves
    # Where the state is the last item read, a span can be left in no more states than it has items.
    exits = min(neighbourhood.span, size) if states >= size else states
    return work + 10_000 * size + moves * (100 + 3 * states**2 * exits)


def check_step(costs: Costs, neighbourhood: Neighbourhood) -> None:
    """Refuse a problem for which one step in the neighbourhood is too large."""
    if needs_states(costs, neighbourhood):
        check_chart(costs, neighbourhood)
    _check_costs(costs, neighbourhood)


def check_chart(costs: Costs, neighbourhood: Neighbourhood) -> None:
    """Refuse a problem whose chart is too large."""
    _check_costs(costs, neighbourhood)
    size, moves, states = costs.size, neighbourhood.moves(costs.size), _states(costs)
    cells = 3 * size * min(neighbourhood.span, size) * states**2
    if cells > MAX_CHART_CELLS or moves > MAX_CHART_MOVES:
        raise InputError(
            f"a chart over {size:,} items, {moves:,} moves and {states:,} states has {cells:,} cells; "
            f"the limits are {MAX_CHART_MOVES:,} moves and {MAX_CHART_CELLS:,} cells, so lower --span or --narrow"
        )


def check_beam(costs: Costs, width: int) -> None:
    """Refuse a beam that is too wide for the problem."""
    _check_size(costs)
    most = MAX_CANDIDATES // (costs.size * (len(costs.automaton.ends) if costs.automaton else 1))
    if not 1 <= width <= most:
        raise InputError(f"a beam of {width:,}; for this problem it must be from 1 to {most:,}")


def _check_size(costs: Costs) -> None:
    if costs.size > MAX_ITEMS:
        raise InputError(f"{costs.size:,} cities; only the network searches more than {MAX_ITEMS:,}")


def _check_costs(costs: Costs, neighbourhood: Neighbourhood) -> None:
    _check_size(costs)
    if neighbourhood.kind == "trees" and not costs.is_cyclic:
        raise InputError("twisted trees need triples that cost the same in every rotation; use move or dynasearch")


def within(work: float, costs: Costs, neighbourhood: Neighbourhood, chart: bool = False) -> bool:
    """Whether one step is possible, and takes at most this work."""
    try:
        (check_chart if chart else check_step)(costs, neighbourhood)
    except InputError:
        return False
    return step_work(costs, neighbourhood, chart) <= work


def widest(work: float, costs: Costs, kinds: tuple[str, ...], chart: bool = False) -> Neighbourhood | None:
    """The neighbourhood of the widest moves within this work a step, of the first of `kinds` that allows them."""
    size = max(2, costs.size)
    limits = [(size, size), (3, size), (1, size), *((3, span) for span in (32, 16, 8, 4)), (1, 2)]
    candidates = (Neighbourhood(kind, *limit) for limit in limits for kind in kinds)
    return next((found for found in candidates if within(work, costs, found, chart)), None)


def kick_neighbourhood(costs: Costs) -> Neighbourhood:
    """Where summed costs, triples and automata descend after a kick."""
    found = widest(1e7, costs, KINDS[::-1]) or widest(1e8, costs, KINDS[::-1]) or SWAP
    check_step(costs, found)
    return found


def default_rounds(costs: Costs) -> int:
    """Effort that grows with the problem until it meets a ceiling on work."""
    size = costs.size
    if costs.parts == ["pairs"]:
        return min(4 * size**2, 4_000_000 // size, 1_000_000_000 // size**2)
    if costs.is_route:
        return _MOST_GENERATIONS
    return min(size**2 // 4, 20_000_000 // step_work(costs, kick_neighbourhood(costs))) + 1
