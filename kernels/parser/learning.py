"""Learning arc weights online: the averaged perceptron, and one-best MIRA (McDonald, Crammer and Pereira 2005)."""

from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.parser import Knowledge, Scorer, Sentences, Settings, Vectors
from lateen.data.treebank import NO_HEAD
from lateen.kernels.hashing import PairFeatures, most_keys, new_weights, pair_keys, pair_scores, pair_shifts, slot
from lateen.kernels.jit import kernel
from lateen.kernels.monitor import Monitor
from lateen.kernels.parser.decoding import cells, decode, reachable, suited_decoder
from lateen.kernels.parser.features import Arcs
from lateen.kernels.parser.products import LearningTerm
from lateen.kernels.scoring import percent

PERCEPTRON_STEP = 2.0**-8
"""Any step gives the same trees from hashed weights alone. This one is near MIRA's, so dense scores suit both."""
BATCH = 64
BITS = 4


class Table(NamedTuple):
    """Weights under training. Their average after t visits is `weights - lag / t`."""

    weights: Floats
    lag: Floats
    scratch: Ints

    @classmethod
    def for_tokens(cls, tokens: int) -> "Table":
        weights = new_weights(min(max(int(tokens).bit_length() + BITS, 18), 24))
        return cls(weights, np.zeros(len(weights)), np.zeros(len(weights), np.int16))

    def averaged(self, time: int) -> Floats:
        return (self.weights - self.lag / max(time, 1)).astype(np.float32)


def learn_arcs(
    text: Sentences, dev: Sentences | None, knowledge: Knowledge, settings: Settings, vectors: Vectors | None = None,
    seed: int = 0, monitor: Monitor | None = None,
) -> Scorer:  # fmt: skip
    """Learn from the known heads. Given `dev`, the weights are those of the epoch that parses it best."""
    monitor, random = monitor or Monitor(), np.random.default_rng(seed)
    learner, held_out = _Learner(Arcs(text, knowledge), settings, vectors), Arcs(dev, knowledge) if dev else None
    # The chart takes several sentences at once, so all of a batch is decoded before any of its updates.
    batches = -(-len(text) // int(np.clip(len(text) // 32, 1, BATCH)))
    best = 0.0
    for epoch in range(settings.epochs):
        wrong = sum(learner.visit(batch) for batch in np.array_split(random.permutation(len(text)), batches))
        figures: dict[str, Any] = {"wrong_heads": wrong}
        scorer, accuracy = learner.scorer(), best
        if held_out:
            gold = held_out.text.gold.heads
            figures["dev_accuracy"] = accuracy = percent((held_out.best_trees(scorer) == gold)[gold != NO_HEAD]) or 0.0
        if accuracy >= best:
            chosen, best = scorer, accuracy
            monitor.note(epochs=epoch + 1)
        monitor.step((epoch + 1) / settings.epochs, **figures)
    return chosen


class _Learner:
    def __init__(self, arcs: Arcs, settings: Settings, vectors: Vectors | None) -> None:
        text = arcs.text
        self.arcs, self.settings, self.time = arcs, settings, 0
        self.table = Table.for_tokens(text.offsets[-1])
        self.terms = [LearningTerm(vectors, text, settings.tune_vectors)] if vectors else []
        self.decoder = suited_decoder(text.gold.heads, text.offsets) if settings.decoder == "auto" else settings.decoder
        self.gold = reachable(text.gold.heads, text.offsets, self.decoder)

    def visit(self, sentences: Ints) -> int:
        """Parse some sentences and learn from each. Gives the number of wrong heads."""
        arcs, offsets, mira = self.arcs, self.arcs.offsets(sentences), self.settings.learner == "mira"
        gold = self.gold[arcs.text.tokens_of(sentences)]
        dense, wanted = arcs.dense_scores(sentences, self.terms), cells(gold, offsets)
        scores = dense + pair_scores(arcs.features, self.table.weights, sentences, False)
        if mira:
            scores[wanted] -= gold != NO_HEAD  # So the tree that is found is the one that most violates its margin.
        found = decode(scores, offsets, self.decoder)
        found = np.where(gold == NO_HEAD, gold, found)
        leads = dense[wanted] - dense[cells(found, offsets)]
        steps = update(arcs.features, self.table, sentences, gold, found, leads, mira, self.time)
        for term in self.terms:
            for number in np.flatnonzero(steps).tolist():
                words = slice(*offsets[number : number + 2])
                amounts = steps[number] * (_matrix(gold[words]) - _matrix(found[words]))
                term.update(sentences[number], amounts, self.time + number)
        self.time += len(sentences)
        return int(np.count_nonzero(found != gold))

    def scorer(self) -> Scorer:
        averaged = self.settings.averaged
        weights = self.table.averaged(self.time) if averaged else self.table.weights.copy()
        products = [term.product(self.time if averaged else None) for term in self.terms]
        return Scorer(weights, self.decoder, products)


def _matrix(heads: Ints) -> Floats:
    return np.eye(len(heads))[np.where(heads > 0, heads - 1, np.arange(len(heads)))]


@kernel
def update(
    features: PairFeatures, table: Table, sentences: Ints, gold: Ints, found: Ints, leads: Floats, mira: bool, time: int
) -> Floats:
    """Move the weights from each found tree towards the gold one, and give the steps.

    `leads` are the gold arcs' leads in dense score. MIRA takes the least step that wins by the number of wrong heads.
    """
    weights, lag, difference = table
    steps, start = np.zeros(len(sentences)), 0
    for number, sentence in enumerate(sentences):
        n = features.offsets[sentence + 1] - features.offsets[sentence]
        keys = np.empty(most_keys(features, sentence), np.uint32)
        touched, count, shortfall = np.empty(4 * n * len(keys), np.uint64), 0, 0.0
        for word in range(n):
            if gold[start + word] == found[start + word]:
                continue
            shortfall += 1 - leads[start + word]
            for sign in (1, -1):
                head = (gold if sign == 1 else found)[start + word] - 1
                head = word if head < 0 else head
                for key in keys[: pair_keys(features, sentence, head, word, keys)]:
                    for shift in pair_shifts(head, word):
                        touched[count] = slot(weights, key, shift)
                        difference[touched[count]] += sign
                        shortfall -= sign * weights[touched[count]]
                        count += 1
        # A weight that is touched several times counts once: on the first pass it is read, and then hidden.
        changes, norm = np.empty(count), 0.0
        for at in range(count):
            changes[at], difference[touched[at]] = difference[touched[at]], 0
            norm += changes[at] ** 2
        if norm > 0:
            steps[number] = max(0.0, shortfall / norm) if mira else PERCEPTRON_STEP
        for at in range(count):
            weights[touched[at]] += steps[number] * changes[at]
            lag[touched[at]] += (time + number) * steps[number] * changes[at]
        start += n
    return steps
