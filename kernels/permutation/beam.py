"""Beam search from left to right: the baseline that local search is compared with."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError
from lateen.data.permutation import Automaton, Costs
from lateen.kernels.permutation.limits import check_beam


def beam_search(costs: Costs, width: int) -> Ints:
    """Keep the best `width` prefixes of each length, merging those with the same future. Exact if none is dropped."""
    check_beam(costs, width)
    size = costs.size
    automaton = costs.automaton or Automaton(np.zeros((size, 1, 1)), np.zeros((1, 1)))
    # What a pair costs in either order is left out, so that prefixes compare fairly.
    pairs = np.zeros((size, size)) if costs.pairs is None else costs.pairs - np.minimum(costs.pairs, costs.pairs.T)
    # Prefixes are merged by sums of random codes: for their items, their end items, and their end states.
    codes = np.random.default_rng(0).integers(2**64, size=(5, max(size, len(automaton.ends))), dtype=np.uint64)

    starts = states = np.flatnonzero(np.isfinite(automaton.ends).any(1))
    scores: Floats = np.zeros(len(starts))
    prefixes, keys = np.zeros((len(starts), 0), int), codes[0, starts]
    placed, owed = np.zeros((len(starts), size), bool), np.tile(pairs.sum(1), (len(starts), 1))
    for length in range(size):
        added = np.where(placed, np.inf, scores[:, None] + owed)
        if costs.triples is not None:  # A triple is paid for when its middle item is placed.
            added += np.einsum("byz,bz->by", np.tensordot(placed, costs.triples, 1), ~placed)
        if costs.steps is not None and length:
            added += costs.steps[prefixes[:, -1]] + (costs.steps[:, prefixes[:, 0]].T if length == size - 1 else 0)
        elif costs.parts == ["steps"]:  # A tour may as well start at item 0.
            added[:, 1:] = np.inf
        candidates = added[:, :, None] + automaton.arcs[:, states].transpose(1, 0, 2)
        if length == size - 1:
            candidates += automaton.ends[starts][:, None]
        ranked = np.flatnonzero(np.isfinite(candidates))
        if not len(ranked):
            raise InputError("the automaton accepts no order in the beam; widen it")
        ranked = ranked[np.argsort(candidates.ravel()[ranked], kind="stable")]
        parents, items, states = np.unravel_index(ranked, candidates.shape)
        keys = keys[parents] + codes[1, items] + (codes[2, items] if costs.steps is not None and not length else 0)
        futures = keys + codes[3, states] + (codes[4, items] if costs.steps is not None else 0)
        kept = np.sort(np.unique(futures, return_index=True)[1])[:width]
        parents, items, states, keys = parents[kept], items[kept], states[kept], keys[kept]
        scores, starts = candidates[parents, items, states], starts[parents]
        prefixes, owed = np.column_stack([prefixes[parents], items]), owed[parents] - pairs[:, items].T
        placed = placed[parents] | (items[:, None] == np.arange(size))
    return prefixes[0]
