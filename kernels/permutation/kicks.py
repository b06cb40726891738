"""Iterated local search for linear ordering: a round kicks the order, lets it settle, and keeps it by annealing."""

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.permutation.inserts import Inserts, kick_order, settle_order

_HEAT = 1.5


def iterate(pairs: Floats, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
    """The best order met.

    A kick reverses a pair that is one of the `doubts`. The temperature falls evenly to 0. It is a multiple of the
    geometric mean of the setbacks so far, which suits costs of any scale.
    """
    aims = np.ascontiguousarray(np.argwhere(doubts))
    return _iterate(Inserts.of(pairs), order.astype(np.uint16), aims, rounds, _HEAT * doubts.mean(), seed)


@inlined
def _copy(source: Ints, target: Ints) -> None:
    for place in range(len(source)):
        target[place] = source[place]


@kernel
def _iterate(inserts: Inserts, order: Ints, doubts: Ints, rounds: int, heat: float, seed: int) -> Ints:
    np.random.seed(seed)
    kept, best = order.copy(), order.copy()
    cost, least, setbacks, log_setbacks = 0, 0, 0, 0.0
    for number in range(rounds + 1):
        doubt = int(np.random.random() * len(doubts))
        change = kick_order(inserts, order, doubts[doubt, 0], doubts[doubt, 1]) if number else 0
        change += settle_order(inserts, order)
        if change > 0:
            setbacks, log_setbacks = setbacks + 1, log_setbacks + np.log(change)
            temperature = heat * np.exp(log_setbacks / setbacks) * (1 - number / rounds)
            if change > -temperature * np.log(np.random.random()):
                _copy(kept, order)
                continue
        cost += change
        _copy(order, kept)
        if cost < least:
            least = cost
            _copy(order, best)
    return best
