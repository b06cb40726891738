"""The task that ranks candidate answers by the probability of their question."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from lateen.data.alignment.questions import UNJUDGED, Questions, read_questions
from lateen.data.arrays import Floats, Ints, owners, positions
from lateen.data.errors import InputError, counted
from lateen.kernels import alignment as kernels
from lateen.workflows.alignment.operators import ranker_em, score_answers
from lateen.workflows.reading_job import ENCODING_HELP
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.reports.tables import csv_text
from lateen.workflows.stages import Job, Plan, Results, Stage, Store, input_files, scope, source
from lateen.workflows.stages.options import choice_option, text_option

_MODELS = ("lexical", "base")
_QUESTIONS_SHOWN, _ANSWERS_SHOWN = 8, 3


class RankAnswers(Job):
    """Learn how answers turn into their questions, and rank candidate sentences."""

    corpus = text_option("", "Questions to learn from, as JSON lines, with their correct candidates marked.")
    test = text_option("", "Questions whose candidates to rank, and to score if they are marked. Default: the corpus.")
    model = choice_option("lexical", _MODELS, "The model that orders ranking.csv. Both are scored.")
    encoding = text_option("utf-8", ENCODING_HELP)

    writes = ("ranking.csv",)

    def plan(self) -> Plan:
        if not self.corpus:
            raise InputError("RankAnswers needs --corpus, a file of questions with their correct answers")
        training = read_questions(input_files(self.corpus), self.encoding)
        if not (correct := training[1] == 1).any():
            raise InputError(
                f'{self.corpus}: no candidate is marked "correct": true, so there is nothing to learn from'
            )
        tested = read_questions(input_files(self.test), self.encoding) if self.test else training
        questions, test, goals = source(training[0], "questions"), source(tested[0], "test questions"), []
        for name in _MODELS:
            with scope(f"{name} model"):
                goals.append(score_answers(ranker_em(questions, correct, name == "lexical"), test))
        settings = {"model": self.model, "training_pairs": int(correct.sum()), "held_out": bool(self.test)}
        return Plan(
            goals, partial(_results, settings, self.seed, *tested, goals), lambda: kernels.load_ranking_kernels()
        )


def _results(
    settings: dict[str, Any], seed: int, text: Questions, judgements: Ints, goals: Sequence[Stage], store: Store
) -> Results:
    import pandas as pd

    values, model = {name: store.value(stage) for name, stage in zip(_MODELS, goals, strict=True)}, settings["model"]
    ranks = {
        name: kernels.ranks_of(scores, text.offsets, seed)
        for name, scores in (values | {"word overlap": kernels.word_overlap(text)}).items()
    }
    figures = {name: kernels.ranking_scores(ranks[name], judgements, text.offsets) for name in ranks}
    scores = {
        "task": "RankAnswers",
        **settings,
        "ranked": {"questions": len(text.ids), "candidates": len(judgements)},
        "treeless": int(text.questions.treeless.sum() + text.candidates.treeless.sum()),
        **figures[model],
        "comparison": figures,
    }
    rows = _rows(text, judgements, ranks[model], values[model])
    describe_network(report := _report(scores, rows), nodes_of(store, goals))
    return Results(_summary(scores), scores, report, {"ranking.csv": csv_text(pd.DataFrame(rows))})


def _rows(text: Questions, judgements: Ints, ranks: Ints, scores: Floats) -> list[dict[str, Any]]:
    questions, places = owners(text.offsets), positions(text.offsets)
    return [
        {
            "id": text.ids[questions[number]],
            "rank": int(ranks[number]),
            "candidate": int(places[number]),
            "log_probability": float(scores[number]),
            "correct": "" if judgements[number] == UNJUDGED else str(judgements[number]),
            "question": text.questions.text(questions[number]),
            "sentence": text.candidates.text(number),
        }
        for number in np.lexsort((ranks, questions))
    ]


def _summary(scores: dict[str, Any]) -> str:
    ranked = scores["ranked"]
    lines = [
        f"RankAnswers: learned from {counted(scores['training_pairs'], 'correct answer')}; "
        f"ranked {counted(ranked['candidates'], 'candidate')} for {counted(ranked['questions'], 'question')}"
        + ("" if scores["held_out"] else " of the training text")
    ]
    if scores["questions"]:
        lines.append(f"Over the {counted(scores['questions'], 'question')} with both correct and incorrect candidates:")
        for name, row in scores["comparison"].items():
            label = f"{name} model" if name in _MODELS else name
            lines.append(f"  {label:<14} mean average precision {row['map']:.3f}, reciprocal rank {row['mrr']:.3f}")
    else:
        lines.append("No question has both correct and incorrect candidates, so nothing is scored")
    if scores["treeless"]:
        lines.append(f"Sentences with no tree or a cycle, whose syntax is not used: {scores['treeless']:,}")
    return "\n".join(lines)


def _report(scores: dict[str, Any], rows: list[dict[str, Any]]) -> Report:
    report = Report("Lateen: RankAnswers")
    report.code(_summary(scores))
    report.heading("The best answers to the first questions")
    for start in [number for number, row in enumerate(rows) if row["rank"] == 1][:_QUESTIONS_SHOWN]:
        best = [row for rank, row in enumerate(rows[start : start + _ANSWERS_SHOWN], 1) if row["rank"] == rank]
        with report.folded(rows[start]["question"], unfolded=True):
            report.table(
                [{name: row[name] for name in ("rank", "log_probability", "correct", "sentence")} for row in best], 1
            )
    return report
