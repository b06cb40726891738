"""Passes over a forest. A node has a cost for each state that an automaton enters and leaves it in."""

from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.permutation.blocks import Blocks, exchange_change
from lateen.kernels.permutation.forest import Forest


@inlined
def _least(first: float, second: float, temperature: float) -> float:
    """-τ log(exp(-first/τ) + exp(-second/τ)), which at τ = 0 is the minimum."""
    gap = abs(first - second)
    if gap < 40 * temperature:
        return min(first, second) - temperature * np.log1p(np.exp(-gap / temperature))
    return min(first, second)


@kernel
def inside(forest: Forest, blocks: Blocks, arcs: Floats, temperature: float) -> Floats:
    """`arcs` are those of each position's item."""
    size, states = len(arcs), arcs.shape[1]
    costs = np.full((len(forest.offsets) - 1, states, states), np.inf)
    for q in range(states):
        costs[size, q, q] = 0.0
        for position in range(size):
            for r in range(states):
                costs[position, q, r] = arcs[position, q, r]
    edges = forest.edges
    for node in range(size + 1, len(costs)):
        for edge in range(forest.offsets[node], forest.offsets[node + 1]):
            first, second = edges[edge, 0], edges[edge, 1]
            change = exchange_change(blocks, edges[edge, 2], edges[edge, 3], edges[edge, 4])
            for q in range(states):
                for between in range(states):
                    so_far = change + costs[first, q, between]
                    if so_far < np.inf:
                        for r in range(states):
                            cost = so_far + costs[second, between, r]
                            costs[node, q, r] = _least(costs[node, q, r], cost, temperature)
    return costs


@inlined
def _option(forest: Forest, blocks: Blocks, costs: Floats, edge: int, q: int, between: int, r: int) -> float:
    edges = forest.edges
    change = exchange_change(blocks, edges[edge, 2], edges[edge, 3], edges[edge, 4])
    return change + costs[edges[edge, 0], q, between] + costs[edges[edge, 1], between, r]


@kernel
def trace(
    forest: Forest, blocks: Blocks, costs: Floats, totals: Floats, forced: Ints, temperature: float, noise: Floats
) -> tuple[Ints, Ints, Floats]:
    """One tree, by a choice at each node from the top: first the `forced` ones, and then by the temperature.

    `totals` are the costs of whole paths, by their end states; the first choice is among these. Gives the positions in
    their new order, the choices, and a row (extra cost, step, choice) for each free choice that was passed over.
    """
    size, states = len(blocks.pairs) - 1, len(totals)
    positions, choices = [size for _ in range(0)], [size for _ in range(0)]
    passed_over = [(0.0, 0.0, 0.0)]
    top = len(costs)
    pending: list[Any] = [(top, 0, 0)]
    while pending:
        node, q, r = pending.pop()
        if node <= size:
            if node < size:
                positions.append(node)
            continue
        start = forest.offsets[node]
        options = np.empty(states * (states if node == top else forest.offsets[node + 1] - start))
        choice, step = 0, len(choices)
        for option in range(len(options)):
            row, state = divmod(option, states)
            options[option] = (
                totals[row, state] if node == top else _option(forest, blocks, costs, start + row, q, state, r)
            )
            if options[option] < options[choice]:
                choice = option
        if step < len(forced):
            choice = forced[step]
        elif temperature:
            choice = _draw(options, options[choice], temperature, noise[step])
        else:
            for option in range(len(options)):
                if option != choice and options[option] < np.inf:
                    passed_over.append((options[option] - options[choice], float(step), float(option)))
        choices.append(choice)
        row, state = divmod(choice, states)
        if node == top:
            pending.append((top - 1, row, state))
        else:
            pending.append((np.int64(forest.edges[start + row, 1]), state, r))
            pending.append((np.int64(forest.edges[start + row, 0]), q, state))
    return np.array(positions), np.array(choices), np.array(passed_over)[1:]


@inlined
def _draw(options: Floats, least: float, temperature: float, uniform: float) -> int:
    """Overwrites the options with their cumulative weights."""
    total = 0.0
    for option in range(len(options)):
        total += np.exp((least - options[option]) / temperature)
        options[option] = total
    choice = 0
    while options[choice] <= uniform * total:
        choice += 1
    return choice


@kernel
def flip_corners(forest: Forest, blocks: Blocks, costs: Floats, chances: Floats, temperature: float) -> Floats:
    """Pass the `chances` of the root's states down. Summed along both axes, the result is each pair's of flipping."""
    size, states = len(blocks.pairs) - 1, len(chances)
    reached, corners = np.zeros(costs.shape), np.zeros((size + 1, size + 1))
    for node in range(len(costs) - 1, size, -1):
        for q in range(states):
            for r in range(states):
                whole = chances[q, r] if node == len(costs) - 1 else reached[node, q, r]
                if not whole:
                    continue
                for edge in range(forest.offsets[node], forest.offsets[node + 1]):
                    i, j, k = forest.edges[edge, 2], forest.edges[edge, 3], forest.edges[edge, 4]
                    for between in range(states):
                        extra = _option(forest, blocks, costs, edge, q, between, r) - costs[node, q, r]
                        chance = whole * np.exp(-extra / temperature)
                        reached[forest.edges[edge, 0], q, between] += chance
                        reached[forest.edges[edge, 1], between, r] += chance
                        if k:
                            corners[i, j] += chance
                            corners[i, k] -= chance
                            corners[j, j] -= chance
                            corners[j, k] += chance
    return corners
