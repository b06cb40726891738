"""The four curricula against plain EM."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from lateen.kernels.curricula.weightings import WEIGHTINGS, length_binary
from lateen.workflows.curricula.operators import evaluate_stage
from lateen.workflows.curricula.tasks import CurriculumJob
from lateen.workflows.stages import Results, Stage, Store, scope, source
from lateen.workflows.stages.options import number_option

PLAIN = "plain EM"


class CurriculumRun(NamedTuple):
    name: str
    seed: int
    lengths: range
    lessons: list[Stage]
    evaluations: list[Stage]


class Curricula(CurriculumJob):
    """The four curricula and plain EM, from the same start and with the same stopping rule."""

    seeds = number_option(3, "How many seeds, from --seed. Each has its own held-out tenth and random start.", 1, 100)
    brackets = ""

    writes = ("results.csv",)

    @cached_property
    def runs(self) -> list[CurriculumRun]:
        # With the held-out text given and a fixed start, more seeds would repeat one run.
        varies = not self.dev or self.start == "random" or self.reading.tags == "induced"
        return [run for seed in range(self.seeds if varies else 1) for run in self._runs_of(self.seed + seed)]

    def _runs_of(self, seed: int) -> Iterator[CurriculumRun]:
        text = self.text(seed)
        (view, dev), test = self.views(text), source(self.test_corpus, "test")
        usual = self.syllabus(length_binary)
        syllabi = {name: self.syllabus(weighting) for name, weighting in WEIGHTINGS.items()}
        for name, syllabus in {PLAIN: replace(usual, first_length=usual.last_length), **syllabi}.items():
            with scope(f"seed {seed}"), scope(name):
                lessons = self.chain(text, view, dev, syllabus)
                evaluations = [
                    evaluate_stage(lesson, dev, self.reading, test, self.decoding == "viterbi").named(
                        f"evaluation, {lesson.path[-1]}"
                    )
                    for lesson in lessons
                ]
            yield CurriculumRun(
                name, seed, range(syllabus.first_length, syllabus.last_length + 1), lessons, evaluations
            )

    def goals(self) -> Sequence[Stage]:
        _ = self.gold  # A bad file is refused before any stage runs.
        return [stage for run in self.runs for stage in run.evaluations]

    def results(self, store: Store) -> Results:
        from lateen.workflows.curricula.comparison_report import comparison_results

        settings = {"task": self.task_family, "model": self.model, "start": self.start, "prior": self.prior_name}
        settings["supervision"] = self.supervision
        rows = [row for run in self.runs for row in self._rows(run, store)]
        return comparison_results(rows, PLAIN, settings, self.gold.baselines() if self.gold else {})

    def _rows(self, run: CurriculumRun, store: Store) -> Iterator[dict[str, Any]]:
        from lateen.kernels.trees import with_punctuation

        is_mark = self.reading.punctuation(self.test_text)
        for length, lesson, stage in zip(run.lengths, run.lessons, run.evaluations, strict=True):
            notes, (cross_entropy, heads) = store.notes(lesson), store.value(stage)
            row = {"curriculum": run.name, "seed": run.seed, "length": length, "share_of_words": notes["share"]}
            row |= {"smoothing": notes["smoothing"], "steps": max(len(notes["trace"]) - 1, 0)}
            row["cross_entropy"] = cross_entropy
            if self.gold:
                row["accuracy"] = self.gold.scores(with_punctuation(heads, self.test_text.offsets, is_mark))["directed"]
            yield row
