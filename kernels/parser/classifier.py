"""A greedy averaged perceptron that names each token from left to right. The tagger and the labeller are both one."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.parser import Classifier, Column
from lateen.data.treebank import EMPTY
from lateen.kernels.features.hashing import ROW, mixed, new_weights, slot
from lateen.kernels.jit import kernel
from lateen.kernels.monitor import Monitor

EPOCHS = 4
MARGIN = 25.0
_HISTORY = 3
"""Keys that are added for each token: the last name, the last two, and the last with the token's first key."""


def learn_classifier(keys: Ints, offsets: Ints, gold: Column, unknown: str, seed: int, monitor: Monitor) -> Classifier:
    """Learn the ROW commonest names from `keys[token]`. Tokens that are named `unknown` teach nothing."""
    counts = np.bincount(gold.numbers, minlength=len(gold.names)) * (np.array(gold.names) != unknown)
    common = np.argsort(-counts, kind="stable")[: min(ROW, np.count_nonzero(counts))]
    classes = np.full(len(counts), -1, np.int32)
    classes[common] = np.arange(len(common))
    weights = new_weights(min(max(len(gold.numbers).bit_length() + 4, 18), 23))
    lag, random, wanted = np.zeros(len(weights)), np.random.default_rng(seed), classes[gold.numbers]
    allowed, anything = np.ones((1, len(common)), bool), np.zeros(len(wanted), np.int32)
    epochs = EPOCHS if len(common) else 0
    for epoch in range(epochs):
        order = random.permutation(len(offsets) - 1)
        found = _sweep(keys, offsets, order, allowed, anything, weights, wanted, lag, epoch * len(order))
        monitor.step((epoch + 1) / epochs, mistakes=int(np.count_nonzero((found != wanted) & (wanted >= 0))))
    averaged = weights - lag / (EPOCHS * (len(offsets) - 1))
    return Classifier([gold.names[number] for number in common] or [EMPTY], averaged.astype(np.float32))


def classify(model: Classifier, keys: Ints, offsets: Ints, allowed: np.ndarray, kinds: Ints) -> Column:
    """The best name for each token, among those that `allowed[kinds[token]]` flags."""
    order, nothing = np.arange(len(offsets) - 1), np.empty(0, np.int32)
    found = _sweep(keys, offsets, order, allowed, kinds.astype(np.int32), model.weights, nothing, np.empty(0), 0)
    return Column(model.names, found)


@kernel
def _sweep(
    keys: Ints, offsets: Ints, order: Ints, allowed: np.ndarray, kinds: Ints,
    weights: Floats, gold: Ints, lag: Floats, time: int,
) -> Ints:  # fmt: skip
    """Name the tokens of the sentences in `order`; and unless `gold` is empty, learn from wins by too little."""
    size, templates = allowed.shape[1], keys.shape[1]
    found, scores = np.zeros(offsets[-1], np.int32), np.empty(size, np.float32)
    active = np.empty(templates + _HISTORY, np.uint32)
    for visit, sentence in enumerate(order):
        last = before = ROW
        for token in range(offsets[sentence], offsets[sentence + 1]):
            for template in range(templates):
                active[template] = keys[token, template]
            active[templates], active[templates + 1] = mixed(1, last), mixed(mixed(2, last), before)
            active[templates + 2] = mixed(keys[token, 0], last)
            scores[:] = 0
            for key in active:
                row = weights[slot(weights, key, 0) :]
                for name in range(size):
                    scores[name] += row[name]
            wanted = gold[token] if len(gold) else -1
            rival, best = 0, -np.inf
            for name in range(size):
                if scores[name] > best and name != wanted and allowed[kinds[token], name]:
                    rival, best = name, scores[name]
            if wanted >= 0 and scores[wanted] <= best + MARGIN:
                for key in active:
                    for sign in (1, -1):
                        name = wanted if sign == 1 else rival
                        weights[slot(weights, key, name)] += sign
                        lag[slot(weights, key, name)] += sign * (time + visit)
            found[token] = wanted if wanted >= 0 and scores[wanted] > best else rival
            before, last = last, found[token]
    return found
