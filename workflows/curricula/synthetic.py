"""Curricula that are built with knowledge of the target grammar, on sentences sampled from it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.curricula import Guard, Trees
from lateen.data.errors import InputError
from lateen.kernels import grammar
from lateen.kernels.curricula.orders import seven_orders
from lateen.kernels.curricula.rules import RuleNumbers
from lateen.kernels.curricula.sampling import sample_trees
from lateen.workflows.curricula import options
from lateen.workflows.curricula.operators import measure_stages, synthetic_lesson, synthetic_start
from lateen.workflows.curricula.treebank_job import TreebankJob
from lateen.workflows.stages import Plan, Results, Stage, Store, scope, source
from lateen.workflows.stages.options import choice_option, number_option

NO_CURRICULUM = "No curriculum"
_TREES_FOR_DISTANCE = 1000


class SyntheticRun(NamedTuple):
    name: str
    fold: int
    draw: int
    entries: Ints
    measures: Stage


class SyntheticCurricula(TreebankJob):
    """Ideal, Sub-Ideal, Random, their -10 forms and Length-based, against no curriculum, under cross-validation."""

    sentences = number_option(500, "How many sentences to sample from the treebank's grammar.", 2, 5000)
    folds = number_option(5, "The folds of cross-validation.", 2, 100)
    draws = number_option(1, "How many of each random curriculum to draw in each fold.", 1, 100)
    start = choice_option("harmonic", ("harmonic", "uniform"), "Short arcs, or equal probabilities.")
    first_smoothing = options.first_smoothing(Guard.first_smoothing)
    last_smoothing = options.last_smoothing(Guard.last_smoothing)
    steps = options.steps(5)

    def plan(self) -> Plan:
        if self.sentences < self.folds:
            raise InputError(f"--sentences {self.sentences} cannot fill --folds {self.folds}")
        trees = self.read_trees()
        rules = RuleNumbers(trees.names)
        target = rules.normalised(rules.tally(rules.derivations(trees)))
        sample = sample_trees(rules, target, self.sentences, 2 * self.seed, self.max_length)
        draws = source(sample_trees(rules, target, _TREES_FOR_DISTANCE, 2 * self.seed + 1), "draws")
        runs: list[SyntheticRun] = []
        for fold in range(self.folds):
            held_out = np.arange(self.sentences) % self.folds == fold
            training, test = (sample.take(np.flatnonzero(part)) for part in (~held_out, held_out))
            with scope(f"fold {fold}"):
                runs += self._runs_of(fold, rules, target, training, test, draws)
        settings = {name: getattr(self, name) for name in ("seed", "sentences", "folds", "draws", "start")}
        settings |= {"task": "SyntheticCurricula", "trees": len(trees), "rules": int(np.count_nonzero(target))}
        return Plan([run.measures for run in runs], partial(_results, settings, runs), lambda: grammar.load_kernels())

    def _runs_of(
        self, fold: int, rules: RuleNumbers, target: Floats, training: Trees, test: Trees, draws: Stage
    ) -> Iterator[SyntheticRun]:
        random = np.random.default_rng([self.seed, fold])
        orders = seven_orders(rules.derivations(training), training.lengths, target, self.draws, random)
        corpus = source(training.corpus(), "sample")
        guard = Guard(self.first_smoothing, self.last_smoothing, self.steps)
        start = synthetic_start(corpus, self.start).named("start")
        for name, drawn in {NO_CURRICULUM: [np.zeros(len(training), int)], **orders}.items():
            for draw, entries in enumerate(drawn):
                with scope(f"{name}, draw {draw}" if len(drawn) > 1 else name):
                    order, learned, lessons = source(entries, "order"), start, []
                    for stage in range(entries.max() + 1):
                        learned = synthetic_lesson(learned, corpus, order, stage, guard).named(f"stage {stage + 1}")
                        lessons.append(learned)
                    measures = measure_stages(lessons, training, order, test, target, draws).named("measures")
                yield SyntheticRun(name, fold, draw, entries, measures)


def _results(settings: dict[str, Any], runs: Sequence[SyntheticRun], store: Store) -> Results:
    from lateen.workflows.curricula.synthetic_report import Outcome, synthetic_results

    ideal = {run.fold: run.entries for run in runs if run.name == "Ideal"}
    outcomes = [
        Outcome(run.name, run.fold, run.draw, run.entries, ideal[run.fold], **store.value(run.measures)) for run in runs
    ]
    return synthetic_results(outcomes, NO_CURRICULUM, settings)
