"""The second layer of a stack: a perceptron whose inputs are the arc scores of other parsers (Hisamoto 2013)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.heads import NO_HEAD
from lateen.data.parser import Knowledge, Scorer, Sentences
from lateen.kernels.chart import arc_cells
from lateen.kernels.monitor import Monitor
from lateen.kernels.parser.decoding import decode, reachable
from lateen.kernels.parser.features import Arcs

_EPOCHS, _BATCH, _STEP = 3, 32, 0.01


def stack(
    members: Sequence[Scorer], held_out: Sentences, knowledge: Knowledge, seed: int = 0, monitor: Monitor | None = None
) -> Scorer:
    """Weigh the members on text that they did not learn from. Both layers are linear, so the result is one scorer."""
    arcs, decoder, random = Arcs(held_out, knowledge), members[0].decoder, np.random.default_rng(seed)
    inputs = np.stack([arcs.scores(member) for member in members], axis=1)
    spreads = np.where(inputs.std(axis=0) > 0, inputs.std(axis=0), 1)
    gold = reachable(held_out.gold.heads, held_out.offsets, decoder)
    votes = np.full(len(members), 1 / len(members))
    total = votes.copy()
    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(len(held_out)), 1 + len(held_out) // _BATCH):
            offsets, wanted, scores = arcs.offsets(batch), gold[held_out.tokens_of(batch)], inputs[arcs.pairs_of(batch)]
            found = decode(scores @ (votes / spreads), offsets, decoder)
            gaps = scores[arc_cells(wanted, offsets)] - scores[arc_cells(found, offsets)]
            lead = gaps[wanted != NO_HEAD].sum(axis=0)
            # Mistakes always pull the votes' sum down, and their scale changes no tree, so it is held at 1.
            votes += _STEP * (lead / spreads - (lead / spreads).mean()) / len(members)
            total += votes
    shares = total / spreads / (total / spreads).sum()
    (monitor or Monitor()).note(shares=shares.tolist())
    return mixture(members, shares)


def mixture(members: Sequence[Scorer], shares: Floats) -> Scorer:
    """The scorer whose scores are the members' in these shares, which add up to 1."""
    weights, products = np.zeros_like(members[0].weights), []
    for member, share in zip(members, shares.tolist(), strict=True):
        weights += share * member.weights
        products += [replace(product, matrices=share * product.matrices) for product in member.products]
    return Scorer(weights, members[0].decoder, products)
