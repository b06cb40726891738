"""The four curricula against plain EM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from lateen.kernels.curricula.weightings import WEIGHTINGS, length_binary
from lateen.workflows.curricula.operators import evaluate_stage
from lateen.workflows.curricula.tasks import PLAIN, CurriculumJob, training_and_dev_views
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.plan import load_kernels
from lateen.workflows.stages import Plan, Results, Stage, Store, scope, seeding, source
from lateen.workflows.stages.command.on_dask import cluster_named
from lateen.workflows.stages.options import number_option, refuse_unused


class CurriculumRun(NamedTuple):
    name: str
    seed: int
    lengths: range
    lessons: list[Stage]
    evaluations: list[Stage]


class Curricula(CurriculumJob):
    """The four curricula and plain EM, from the same start and with the same stopping rule."""

    seeds = number_option(3, "How many seeds, from --seed. Each has its own held-out tenth and random start.", 1, 100)

    writes = ("results.csv",)

    def plan(self) -> Plan:
        refuse_unused(self, ["brackets", "lengths"], "in Curricula, which gives directed accuracy alone")
        corpora = self.corpora()
        # With the held-out text given and a fixed start, more seeds would repeat one run.
        varies = (
            not self.dev or self.start == "random" or (corpora.reading.tags == "induced" and not corpora.predicts_tags)
        )
        runs: list[CurriculumRun] = []
        for seed in range(self.seed, self.seed + (self.seeds if varies else 1)):
            with seeding(seed):
                runs += self._runs_of(corpora, seed)
        settings = {"task": "Curricula", "model": self.model, "start": self.start}
        goals = [stage for run in runs for stage in run.evaluations]
        results = partial(_results, settings, corpora, runs)
        return Plan(goals, results, partial(load_kernels, [corpora], goals=goals), dask=cluster_named(self.dask))

    def _runs_of(self, corpora: Corpora, seed: int) -> Iterator[CurriculumRun]:
        text, test = self.text_over(corpora, seed), source(corpora.test, "test")
        view, dev = training_and_dev_views(text, self.max_length, self.dev)
        usual, viterbi = self.syllabus(corpora, length_binary), self.decoding == "viterbi"
        syllabi = {name: self.syllabus(corpora, weighting) for name, weighting in WEIGHTINGS.items()}
        for name, syllabus in {PLAIN: replace(usual, first_length=usual.last_length), **syllabi}.items():
            with scope(f"seed {seed}"), scope(name):
                lessons = self.chain(text, view, dev, syllabus)
                evaluations = [
                    evaluate_stage(lesson, dev, corpora.reading, test, viterbi).named(f"evaluation, {lesson.path[-1]}")
                    for lesson in lessons
                ]
            lengths = range(syllabus.first_length, syllabus.last_length + 1)
            yield CurriculumRun(name, seed, lengths, lessons, evaluations)


def _results(settings: dict[str, str], corpora: Corpora, runs: Sequence[CurriculumRun], store: Store) -> Results:
    from lateen.workflows.curricula.comparison_report import comparison_results

    rows = [row for run in runs for row in _rows(corpora, run, store)]
    settings = settings | {"prior": corpora.prior_name, "supervision": corpora.supervision}
    return comparison_results(rows, PLAIN, settings, corpora.gold.baselines() if corpora.gold else {})


def _rows(corpora: Corpora, run: CurriculumRun, store: Store) -> Iterator[dict[str, Any]]:
    from lateen.kernels.trees import with_punctuation

    offsets, is_mark = corpora.test_text.offsets, corpora.reading.punctuation(corpora.test_text)
    for length, lesson, stage in zip(run.lengths, run.lessons, run.evaluations, strict=True):
        notes, (cross_entropy, heads) = store.notes(lesson), store.value(stage)
        row = {"curriculum": run.name, "seed": run.seed, "length": length, "share_of_words": notes["share"]}
        row |= {"smoothing": notes["smoothing"], "steps": max(len(notes["trace"]) - 1, 0)}
        row["cross_entropy"] = cross_entropy
        if corpora.gold:
            row["accuracy"] = corpora.gold.scores(with_punctuation(heads, offsets, is_mark))["directed"]
        yield row
