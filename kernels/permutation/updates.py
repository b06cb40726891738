"""What each online learner makes of one sentence.

Given the costs of its pairs and the true order, a rule says how much to add to the weights of each pair [r, l].
"""

from itertools import islice

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.permutation import Costs
from lateen.data.permutation.costs import precedence
from lateen.kernels.features.pairs import PairFeatures, add_pairs, most_keys, pair_score
from lateen.kernels.jit import kernel
from lateen.kernels.permutation.chart import Chart
from lateen.kernels.permutation.reordering import MOST_STEPS, descend_by_trees

MARGIN = 10.0
"""By how much a wrong reversal must lose."""
RATE = 0.02
NEGLIGIBLE = 1e-3
"""Most pairs have a smaller chance than this to flip, and are not worth an update."""
K_BEST = 5
_ITERATES = 5
_MIRA_PASSES = 200


@kernel
def difference(wrong: Ints, right: Ints) -> Floats:
    """1 for each pair that only `wrong` reverses, and -1 for each that only `right` does."""
    amounts = np.zeros((len(right), len(right)))
    for later in range(len(right)):
        for earlier in range(later):
            if wrong[earlier] > wrong[later]:
                amounts[wrong[earlier], wrong[later]] += 1
            if right[earlier] > right[later]:
                amounts[right[earlier], right[later]] -= 1
    return amounts


@kernel
def _tempted(pairs: Floats, gold: Ints) -> Floats:
    """Costs under which each wrong reversal is cheaper by a margin, since one spoils more than a right one mends."""
    costs = pairs.copy()
    for later in range(len(gold)):
        for earlier in range(later):
            if gold[earlier] < gold[later]:
                costs[gold[later], gold[earlier]] -= MARGIN
    return costs


def _damped(amounts: Floats) -> Floats:
    """Of length 1, or a stray link, which reverses many pairs, would outweigh many sound sentences."""
    return amounts / max(1.0, float(np.linalg.norm(amounts)))


def perceptron(pairs: Floats, gold: Ints) -> Floats:
    """Against the local optimum that is reached from the source order."""
    return _damped(difference(descend_by_trees(_tempted(pairs, gold), np.arange(len(gold)), MOST_STEPS), gold))


def per_iterate(pairs: Floats, gold: Ints) -> Floats:
    """At each step of the search, the model's best neighbour against the one nearest to the true order."""
    costs, losses = _tempted(pairs, gold), np.ascontiguousarray(precedence(gold).T, float)
    order: Ints = np.arange(len(gold))
    amounts = np.zeros_like(pairs)
    for _ in range(_ITERATES):
        chosen = descend_by_trees(costs, order, 1)
        amounts += difference(chosen, descend_by_trees(losses, order, 1))
        if np.array_equal(chosen, order):
            break
        order = chosen
    return _damped(amounts)


def contrastive(pairs: Floats, gold: Ints) -> Floats:
    """A gradient step on the log of the true order's chance among its neighbours (Smith and Eisner 2005)."""
    flips, places = np.triu(Chart(Costs(len(gold), pairs), gold).flip_chances(), 1), np.argsort(gold)
    flips[flips < NEGLIGIBLE] = 0
    return RATE * np.tril((flips.T - flips)[places[:, None], places])


def mira(pairs: Floats, gold: Ints, features: PairFeatures, scratch: Floats, sentence: int) -> Floats:
    """The least change after which each of the k best neighbours loses by as many as the pairs that it flips."""
    ranked = islice(Chart(Costs(len(gold), pairs), gold).ranked(), K_BEST + 1)
    rivals = np.array([rival for _, order in ranked if (rival := difference(order, gold)).any()][:K_BEST])
    shortfalls = (np.abs(rivals) - rivals * pairs).sum((1, 2))
    if shortfalls.max() <= 0:
        return np.zeros_like(pairs)
    return np.einsum("k,krl->rl", _least_steps(_products(features, scratch, sentence, rivals), shortfalls), rivals)


@kernel
def _products(features: PairFeatures, scratch: Floats, sentence: int, rivals: Floats) -> Floats:
    """The inner products of the rivals' feature vectors. `scratch` is a table of zeros, and is left so."""
    keys = np.empty(most_keys(features, sentence), np.uint32)
    count, size = len(rivals), rivals.shape[1]
    products = np.zeros((count, count))
    for one in range(count):
        add_pairs(features, scratch, sentence, rivals[one])
        for other in range(one + 1):
            for r in range(size):
                for left in range(r):
                    if rivals[other, r, left]:
                        score = pair_score(features, scratch, sentence, left, r, keys)
                        products[one, other] += rivals[other, r, left] * score
            products[other, one] = products[one, other]
        add_pairs(features, scratch, sentence, -rivals[one])
    return products


@kernel
def _least_steps(products: Floats, shortfalls: Floats) -> Floats:
    """Hildreth's method for the dual. Rivals that no weights could all beat would diverge, so a step is at most 1."""
    steps = np.zeros(len(shortfalls))
    for _ in range(_MIRA_PASSES):
        for one in range(len(steps)):
            lacking = shortfalls[one]
            for other in range(len(steps)):
                lacking -= products[one, other] * steps[other]
            if products[one, one]:
                steps[one] = min(1.0, max(0.0, steps[one] + lacking / products[one, one]))
    return steps
