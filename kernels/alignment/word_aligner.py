"""The word aligner that proposes senses: an HMM in each direction, whose counts favour links that both believe."""

import numpy as np

from lateen.data.alignment import Bitext, Senses, Side
from lateen.data.arrays import Floats, Ints, positions
from lateen.kernels.alignment.agreement import agreed
from lateen.kernels.alignment.cells import Block, keep_likeliest
from lateen.kernels.alignment.jumps import REACH, jump_weights, pooled, sum_over_jumps
from lateen.kernels.alignment.word_table import WordTable
from lateen.kernels.em import Step, run_em
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads

STEPS = 6
_COMMON_WORDS = 50
_JUMP_SMOOTHING = 20.0


def align_words(
    bitext: Bitext, start: list[Senses], steps: int = STEPS, jump_power: float = 1.0, monitor: Monitor | None = None
) -> list[Senses]:
    """Improve the senses of both directions: that which generates the target, and then the other.

    The counts of jumps are raised to `jump_power`, so under 1 long moves cost less.
    """
    directions = in_threads(_Direction, [bitext, bitext.swapped()])

    def evaluate(counts: list) -> dict[str, Step]:
        senses, jumps = counts
        steps = in_threads(lambda k: directions[k].step(senses[k], senses[1 - k], jumps[k], jump_power), range(2))
        costs, *new = map(list, zip(*steps, strict=True))
        return {"cross_entropy": Step(sum(costs) / 2, new)}

    jumps = [np.zeros((direction.classes.max() + 1, 2 * REACH + 1)) for direction in directions]
    return run_em([start, jumps], evaluate, monitor, steps - 1, None)[1]["cross_entropy"].counts[0]


class _Direction:
    def __init__(self, bitext: Bitext) -> None:
        self.bitext, self.words = bitext, WordTable(bitext)
        # A jump depends on the token before it.
        self.classes = np.where(positions(bitext.target.offsets) > 0, np.roll(token_classes(bitext.target), 1) + 1, 0)
        self._blocks, self._entropy = self.words.cells.blocks(bitext), unigram_entropy(bitext.target)

    def step(self, senses: Senses, others: Senses, jumps: Floats, power: float) -> tuple[float, Senses, Floats]:
        table = self.words.ratios(senses.positions, agreed(self.bitext, senses, others))
        overall = jumps.sum(axis=0) + 0.6 ** np.abs(np.arange(-REACH, REACH + 1) - 1) + 0.02
        smoothed = jumps + _JUMP_SMOOTHING * overall / overall.sum()
        weights, found = jump_weights(smoothed**power, self.bitext.source.lengths.max()), self.words.cells.no_senses()

        def expect(block: Block) -> tuple[float, Floats]:
            ratios = table.of(block)
            log_total, posteriors, used = sum_over_jumps(block, ratios, self.classes[block.tokens], weights)
            keep_likeliest(block, posteriors, ratios, found)
            return log_total, pooled(used)

        log_total, used = (np.sum(column, axis=0) for column in zip(*in_threads(expect, self._blocks), strict=True))
        return self._entropy - log_total / np.log(2) / len(self.classes), found, used


def token_classes(side: Side) -> Ints:
    """Each of the commonest words is a class of its own, and the others go by their tags."""
    ranks = np.argsort(np.argsort(-np.bincount(side.words), kind="stable"))[side.words]
    return np.where(ranks < _COMMON_WORDS, ranks, _COMMON_WORDS + side.tags)


def unigram_entropy(side: Side) -> float:
    """In bits per token."""
    return float(-np.log2(np.bincount(side.words)[side.words] / len(side.words)).mean())
