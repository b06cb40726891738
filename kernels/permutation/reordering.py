"""Reordering sentences by learned costs of pairs (Tromble and Eisner 2009), and scoring the result."""

from collections.abc import Sequence

import numpy as np
from sacrebleu.metrics import BLEU

from lateen.data.alignment import Side
from lateen.data.arrays import Floats, Ints
from lateen.data.permutation.costs import precedence
from lateen.data.permutation.reorderer import Examples, Reorderer, reordered_lines
from lateen.kernels.features.hashing import hashed
from lateen.kernels.features.pairs import WORD_PAIR_TEMPLATES, PairFeatures, pair_scores
from lateen.kernels.jit import kernel
from lateen.kernels.permutation.blocks import Blocks, pair_sums
from lateen.kernels.permutation.cky import best_moves

# fmt: off
_ALL_TEMPLATES = (
    *WORD_PAIR_TEMPLATES,
    # Where a block may begin or end, and what it may pass over.
    "h.tag-1 h.tag", "h.tag h.tag+1", "m.tag-1 m.tag", "m.tag m.tag+1",
    "h.word-1 h.word", "h.word h.word+1", "m.word-1 m.word", "m.word m.word+1",
    "h.tag-1 h.tag m.word", "h.word m.tag m.tag+1",
    "h.tag b.tag", "b.tag m.tag", "b.tag m.tag m.tag+1", "b.tag m.word",
)
"""`h` is the earlier word of a pair, and `m` the later."""
# fmt: on
TEMPLATES = {"tags": [template for template in _ALL_TEMPLATES if "word" not in template], "words": [*_ALL_TEMPLATES]}
MOST_STEPS = 20
"""Far more than a sentence takes to reach a local optimum."""


def features_of(text: Side, templates: Sequence[str]) -> PairFeatures:
    """The features of every pair of words in a sentence."""
    columns = {"word": hashed(text.vocabulary)[text.words], "tag": hashed(text.tag_names)[text.tags]}
    return PairFeatures.of(templates, columns, text.offsets)


def pair_costs(features: PairFeatures, weights: Floats, sentence: int) -> Floats:
    """At [r, l] below the diagonal, the cost of putting the later word r before l. Keeping a pair is free."""
    length = features.offsets[sentence + 1] - features.offsets[sentence]
    return pair_scores(features, weights, np.array([sentence]), True).reshape(length, length)


@kernel
def descend_by_trees(pairs: Floats, start: Ints, steps: int) -> Ints:
    """`descend` through twisted trees, without its checks, which would cost more than a short sentence does."""
    order, size = start, len(start)
    for _ in range(steps):
        nested = size > 0  # Always, but numba would compile `best_moves` again for a constant.
        moved = best_moves(Blocks(pair_sums(pairs, order), np.zeros((0, 0, 0))), size, size, nested)
        changed = False
        for place in range(size):
            changed |= moved[place] != place
            moved[place] = order[moved[place]]
        order = moved
        if not changed:
            break
    return order


def best_orders(features: PairFeatures, weights: Floats, steps: int) -> Ints:
    """For each sentence in turn, its words' positions in the order that so many steps of descent reach."""
    lengths = enumerate(np.diff(features.offsets).tolist())
    return np.concatenate(
        [descend_by_trees(pair_costs(features, weights, at), np.arange(n), steps) for at, n in lengths]
    )


def reorder(model: Reorderer, text: Side) -> Ints:
    """For each sentence in turn, its words' positions in their new order. `model.tagging.read` gives the text."""
    return best_orders(features_of(model.tagging.tagged(text), model.templates), model.weights, model.steps)


class OrderScorer:
    """Scores orders against those that were derived from the links."""

    def __init__(self, examples: Examples) -> None:
        self._examples, text = examples, examples.text
        self._tokens = [str(word) for word in text.words.tolist()]  # Numbers, since a token may hold a space.
        self._bleu = BLEU(tokenize="none", force=True, references=[self._lines(examples.orders)])

    def _lines(self, orders: Ints) -> list[str]:
        return reordered_lines(self._tokens, self._examples.text.offsets, orders)

    def bleu(self, orders: Ints) -> float:
        return self._bleu.corpus_score(self._lines(orders), None).score

    def tau(self, orders: Ints) -> float:
        """Kendall's, averaged over the sentences of two words or more."""
        taus = []
        for sentence, order in enumerate(np.split(orders, self._examples.text.offsets[1:-1])):
            if len(order) > 1:
                discordant = np.count_nonzero(precedence(order) > precedence(self._examples.order(sentence)))
                taus.append(1 - 4 * discordant / (len(order) * (len(order) - 1)))
        return float(np.mean(taus or 1.0))

    def scores(self, orders: Ints) -> dict[str, float]:
        return {"bleu": self.bleu(orders), "tau": self.tau(orders)}
