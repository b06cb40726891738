"""The word aligner that proposes senses: an HMM in each direction, whose counts favour links that both believe."""

from itertools import pairwise

import numpy as np

from lateen.data.alignment import Bitext, Senses, Side
from lateen.data.arrays import Floats, Ints, positions
from lateen.kernels.alignment.agreement import agreed
from lateen.kernels.alignment.jumps import REACH, jump_weights, pooled, sum_over_jumps
from lateen.kernels.alignment.lexicon import Lexicon
from lateen.kernels.em import Step, run_em
from lateen.kernels.monitor import Monitor
from lateen.kernels.threads import in_threads

STEPS = 6
_COMMON_WORDS = 50
_JUMP_SMOOTHING = 20.0
_SHARDS = 8


def align_words(
    bitext: Bitext, start: list[Senses], steps: int = STEPS, jump_power: float = 1.0, monitor: Monitor | None = None
) -> list[Senses]:
    """Improve the senses of both directions: that which generates the target, and then the other.

    The counts of jumps are raised to `jump_power`, so under 1 long moves cost less.
    """
    directions = in_threads(_Direction, [bitext, bitext.swapped()])

    def evaluate(counts: list) -> dict[str, Step]:
        senses, jumps = counts
        steps = [
            direction.step(senses[k], senses[1 - k], jumps[k], jump_power) for k, direction in enumerate(directions)
        ]
        costs, *new = map(list, zip(*steps, strict=True))
        return {"cross_entropy": Step(sum(costs) / 2, new)}

    jumps = [np.zeros((direction.classes.max() + 1, 2 * REACH + 1)) for direction in directions]
    return run_em([start, jumps], evaluate, monitor, steps - 1, None)[1]["cross_entropy"].counts[0]


class _Direction:
    def __init__(self, bitext: Bitext) -> None:
        self.bitext, self.lexicon = bitext, Lexicon(bitext)
        # A jump depends on the token before it.
        self.classes = np.where(positions(bitext.target.offsets) > 0, np.roll(token_classes(bitext.target), 1) + 1, 0)
        cuts = np.linspace(0, len(bitext), _SHARDS + 1).astype(int)
        self._shards = [bitext.target.offsets[first : last + 1] for first, last in pairwise(cuts)]

    def step(self, senses: Senses, others: Senses, jumps: Floats, power: float) -> tuple[float, Senses, Floats]:
        cells, target = self.lexicon.cells, self.bitext.target
        ratios = self.lexicon.ratios(senses.positions, agreed(self.bitext, senses, others))
        overall = jumps.sum(axis=0) + 0.6 ** np.abs(np.arange(-REACH, REACH + 1) - 1) + 0.02
        smoothed = jumps + _JUMP_SMOOTHING * overall / overall.sum()
        weights = jump_weights(smoothed**power, self.bitext.source.lengths.max())
        posteriors = np.empty_like(ratios)
        parts = in_threads(
            lambda shard: sum_over_jumps(cells, shard, ratios, self.classes, weights, posteriors), self._shards
        )
        log_total, used = (np.sum(column, axis=0) for column in zip(*parts, strict=True))
        cost = unigram_entropy(target) - log_total / np.log(2) / len(target.words)
        return cost, cells.senses(posteriors, ratios), pooled(used)


def token_classes(side: Side) -> Ints:
    """Each of the commonest words is a class of its own, and the others go by their tags."""
    ranks = np.argsort(np.argsort(-np.bincount(side.words), kind="stable"))[side.words]
    return np.where(ranks < _COMMON_WORDS, ranks, _COMMON_WORDS + side.tags)


def unigram_entropy(side: Side) -> float:
    """In bits per token."""
    return float(-np.log2(np.bincount(side.words)[side.words] / len(side.words)).mean())
