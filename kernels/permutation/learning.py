"""Learning the costs of reversing pairs of words."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.permutation.costs import precedence
from lateen.data.permutation.reorderer import Examples, Reorderer, Tagging
from lateen.kernels.features.hashing import new_weights
from lateen.kernels.features.pairs import PairFeatures, add_pairs
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation import updates
from lateen.kernels.permutation.reordering import (
    MOST_STEPS,
    TEMPLATES,
    OrderScorer,
    best_orders,
    features_of,
    pair_costs,
)

_MOST_BITS = 22
_RULES = {"perceptron": updates.perceptron, "contrastive": updates.contrastive, "per-iterate": updates.per_iterate}


def learn_reorderer(
    training: Examples, dev: Examples, tagging: Tagging, learner: str = "perceptron", features: str = "words",
    epochs: int = 5, seed: int = 0, monitor: Monitor | None = None,
) -> Reorderer:  # fmt: skip
    """Stops at the first epoch that does not raise BLEU on `dev`, which also chooses between one step and many."""
    monitor, templates, scorer = monitor or Monitor(), TEMPLATES[features], OrderScorer(dev)
    seen, held_out = (features_of(tagging.tagged(part.text), templates) for part in (training, dev))
    sentences = np.flatnonzero(training.text.lengths > 1)
    bits = min(_MOST_BITS, int(seen.pair_offsets[-1] * len(templates)).bit_length() + 2)
    if learner == "bayes":
        candidates = iter([naive_bayes(seen, training, sentences, bits)])
    else:
        candidates = online(seen, training, sentences, bits, learner, seed)
    model, highest = Reorderer(tagging, templates, new_weights(bits), 1), -1.0
    for epoch, weights in enumerate(islice(candidates, epochs), 1):
        bleus = {steps: scorer.bleu(best_orders(held_out, weights, steps)) for steps in (1, MOST_STEPS)}
        steps = max(bleus, key=bleus.__getitem__)
        monitor.step(epoch / epochs, dev_bleu=bleus[steps])
        if bleus[steps] <= highest:
            break
        model, highest = Reorderer(tagging, templates, weights, steps), bleus[steps]
        monitor.note(dev_bleu=highest, epochs=epoch, search_steps=steps)
    return model


def naive_bayes(features: PairFeatures, examples: Examples, sentences: Ints, bits: int) -> Floats:
    """A weight is the log odds that a pair with its feature keeps its order."""
    kept, flipped = np.zeros((2, len(new_weights(bits))))
    for sentence in sentences.tolist():
        before = precedence(examples.order(sentence)).astype(float)
        add_pairs(features, kept, sentence, np.ascontiguousarray(np.tril(before.T)))
        add_pairs(features, flipped, sentence, np.tril(before))
    return (np.log(kept + 0.5) - np.log(flipped + 0.5)).astype(np.float32)


def online(
    features: PairFeatures, examples: Examples, sentences: Ints, bits: int, learner: str, seed: int
) -> Iterator[Floats]:
    """After each epoch, the mean of the weights over all the sentences so far."""
    random, clock = np.random.default_rng(seed), 0
    weights, timed, scratch = (new_weights(bits) for _ in range(3))
    while True:
        for sentence in random.permutation(sentences).tolist():
            pairs, gold = pair_costs(features, weights, sentence), examples.order(sentence)
            if learner == "mira":
                amounts = updates.mira(pairs, gold, features, scratch, sentence)
            else:
                amounts = _RULES[learner](pairs, gold)
            if amounts.any():
                add_pairs(features, weights, sentence, amounts)
                add_pairs(features, timed, sentence, clock * amounts)
            clock += 1
        yield weights - timed / max(1, clock)
