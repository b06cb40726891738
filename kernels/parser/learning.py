"""Learning arc weights online: the averaged perceptron, and one-best MIRA (McDonald, Crammer and Pereira 2005)."""

from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.heads import NO_HEAD
from lateen.data.parser import Knowledge, Scorer, Sentences, Settings, Vectors
from lateen.kernels.chart import arc_cells
from lateen.kernels.features.hashing import new_weights, slot
from lateen.kernels.features.pairs import PairFeatures, most_keys, pair_keys, pair_shifts
from lateen.kernels.jit import kernel
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.parser.decoding import decode, reachable, suited_decoder
from lateen.kernels.parser.features import Arcs
from lateen.kernels.parser.products import LearningTerm
from lateen.kernels.pieces import groups_of
from lateen.kernels.scoring import percent

PERCEPTRON_STEP = 2.0**-8
"""Any step gives the same trees from hashed weights alone. This one is near MIRA's, so dense scores suit both."""
_BATCH, _PAIRS_A_THREAD = 64, 5_000
_KEYS_A_TOKEN = 16


class Table(NamedTuple):
    """Weights under training. Their average after t visits is `weights - lag / t`."""

    weights: Floats
    lag: Floats
    scratch: Ints

    @classmethod
    def for_tokens(cls, tokens: int) -> "Table":
        weights = new_weights(min(max(int(tokens * _KEYS_A_TOKEN).bit_length(), 18), 24))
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
    batches = -(-len(text) // int(np.clip(len(text) // 32, 1, _BATCH)))
    best = 0.0
    for epoch in range(settings.epochs):
        wrong = sum(learner.visit(batch) for batch in np.array_split(random.permutation(len(text)), batches))
        figures: dict[str, Any] = {}
        scorer, accuracy = learner.scorer(), best
        if held_out:
            gold = held_out.text.gold.heads
            figures["dev_accuracy"] = accuracy = percent((held_out.best_trees(scorer) == gold)[gold != NO_HEAD]) or 0.0
        if accuracy >= best:
            chosen, best = scorer, accuracy
            monitor.note(epochs=epoch + 1)
        monitor.step((epoch + 1) / settings.epochs, **figures, wrong_heads=wrong)
    return chosen


class _Learner:
    def __init__(self, arcs: Arcs, settings: Settings, vectors: Vectors | None) -> None:
        text = arcs.text
        self.arcs, self.settings, self.mira, self.time = arcs, settings, settings.learner == "mira", 0
        self.table = Table.for_tokens(text.offsets[-1])
        self.terms = [LearningTerm(vectors, text, settings.tune_vectors)] if vectors else []
        self.decoder = suited_decoder(text.gold.heads, text.offsets) if settings.decoder == "auto" else settings.decoder
        self.gold = reachable(text.gold.heads, text.offsets, self.decoder)

    def visit(self, sentences: Ints) -> int:
        """Parse some sentences and learn from each. Gives the number of wrong heads."""
        arcs, offsets = self.arcs, self.arcs.offsets(sentences)
        gold = self.gold[arcs.text.tokens_of(sentences)]
        head_start, wanted = arcs.head_start(sentences), arc_cells(gold, offsets)
        shards = [sentences[group] for group in groups_of(arcs.lengths[sentences], _PAIRS_A_THREAD)]
        learned = in_threads(lambda shard: arcs.learned_scores(shard, self.table.weights, self.terms), shards)
        scores = head_start + np.concatenate(learned)
        if self.mira:
            scores[wanted] -= gold != NO_HEAD  # So the tree that is found is the one that most violates its margin.
        found = np.where(gold == NO_HEAD, gold, decode(scores, offsets, self.decoder))
        leads = np.add.reduceat(head_start[wanted] - head_start[arc_cells(found, offsets)], offsets[:-1])
        wrong = np.add.reduceat(found != gold, offsets[:-1], dtype=int)
        for number in np.flatnonzero(wrong).tolist():
            words = slice(*offsets[number : number + 2])
            self._learn(sentences[number], gold[words], found[words], leads[number], self.time + number)
        self.time += len(sentences)
        return int(wrong.sum())

    def _learn(self, sentence: int, gold: Ints, found: Ints, lead: float, time: int) -> None:
        changes = [term.change(sentence, gold, found) for term in self.terms]
        lead, norm = lead + sum(change.lead for change in changes), sum((change.norm for change in changes), 0.0)
        step = update(self.arcs.features, self.table, sentence, gold, found, lead, norm, self.mira, time)
        for term, change in zip(self.terms, changes, strict=True):
            term.apply(change, step, time)

    def scorer(self) -> Scorer:
        averaged = self.settings.averaged
        weights = self.table.averaged(self.time) if averaged else self.table.weights.copy()
        products = [term.product(self.time if averaged else None) for term in self.terms]
        return Scorer(weights, self.decoder, products)


@kernel
def update(
    features: PairFeatures, table: Table, sentence: int, gold: Ints, found: Ints,
    lead: float, norm: float, mira: bool, time: int,
) -> float:  # fmt: skip
    """Move the weights from the found tree towards the gold one, and give the step.

    MIRA takes the least step by which gold wins by the number of wrong heads. The scores that are not hashed
    add to gold's `lead`, and their gradient adds to the squared `norm`.
    """
    weights, lag, difference = table
    keys = np.empty(most_keys(features, sentence), np.uint32)
    wrong = [word for word in range(len(gold)) if gold[word] != found[word]]
    touched, count = np.empty(4 * len(wrong) * len(keys), np.uint64), 0
    for word in wrong:
        for sign in (1, -1):
            head = (gold if sign == 1 else found)[word] - 1
            head = word if head < 0 else head
            for key in keys[: pair_keys(features, sentence, head, word, keys)]:
                for shift in pair_shifts(head, word):
                    touched[count] = slot(weights, key, shift)
                    difference[touched[count]] += sign
                    lead += sign * weights[touched[count]]
                    count += 1
    # A weight that is touched several times must count once, so its difference is cleared as it is read.
    changes = np.empty(count)
    for at in range(count):
        changes[at], difference[touched[at]] = difference[touched[at]], 0
        norm += changes[at] ** 2
    step = 0.0 if norm == 0 else max(0.0, (len(wrong) - lead) / norm) if mira else PERCEPTRON_STEP
    for at in range(count):
        weights[touched[at]] += step * changes[at]
        lag[touched[at]] += time * step * changes[at]
    return step
