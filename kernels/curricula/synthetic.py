"""Learning from sampled sentences, where the target grammar is known.

An experiment has thousands of stages, so each keeps just DMV's tallies and their smoothing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.corpus import Corpus
from lateen.data.curricula import Guard, Trees
from lateen.data.grammar import DMV, View
from lateen.kernels.curricula.construction import departure, rule_distance, stage_grammars, tree_distance
from lateen.kernels.curricula.learning import learn_everything, learn_weighted
from lateen.kernels.curricula.orders import weights_of
from lateen.kernels.curricula.rules import RuleNumbers
from lateen.kernels.grammar.transforms import harmonic
from lateen.kernels.grammar.unlexicalised import CategoryChart
from lateen.kernels.grammar.view_chart import cross_entropy
from lateen.kernels.monitor import Monitor

Learned = tuple[Floats, float]


def first_tallies(corpus: Corpus, start: str) -> Learned:
    """The harmonic start, or the uniform one."""
    rules = RuleNumbers(corpus.categories.names)
    return rules.flattened(harmonic(View(corpus))) if start == "harmonic" else np.zeros(len(rules)), 0.0


def learn_admitted(
    learned: Learned, corpus: Corpus, entries: Ints, stage: int, guard: Guard, monitor: Monitor | None = None
) -> Learned:
    """One stage, on the sentences that an order has let in by then."""
    rules, view = RuleNumbers(corpus.categories.names), View(corpus)
    if stage == entries.max():
        counts = learn_everything(rules.counts(*learned), view, None, DMV, guard.last_smoothing, monitor)
    else:
        counts = learn_weighted(rules.counts(*learned), view, (entries <= stage) * 1.0, None, DMV, guard, monitor)
    return rules.flattened(counts), counts.model.smoothing


def follow(
    stages: Sequence[Learned], training: Trees, entries: Ints, test: Trees, target: Floats, draws: Trees
) -> dict[str, Any]:
    """An order's `departure`, and its `stages`: how near the target are the learned grammar and the stage's own.

    `draws` are trees from the target, of any length, on which total variation is estimated.
    """
    rules, weights = RuleNumbers(training.names), weights_of(entries)
    chart, drawn = CategoryChart(View(test.corpus())), rules.derivations(draws)
    own_grammars = stage_grammars(rules, rules.derivations(training), weights)
    rows = []
    for (tallies, smoothing), own, admitted in zip(stages, own_grammars, weights, strict=True):
        counts, learned = rules.counts(tallies, smoothing), rules.normalised(tallies + smoothing)
        rows.append(
            {
                "sentences": int(admitted.sum()),
                "accuracy": 100 * np.mean(chart.best_trees(counts, 0)[1] == test.heads),
                "cross_entropy": cross_entropy(chart.log_likelihoods(counts), chart.view),
                "learned_d1": rule_distance(rules, learned, target),
                "learned_tv": tree_distance(drawn, learned, target),
                "stage_d1": rule_distance(rules, own, target),
                "stage_tv": tree_distance(drawn, own, target),
            }
        )
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return {"stages": columns, "departure": departure(training, weights)._asdict()}
