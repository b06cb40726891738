"""The scores and files of a draft."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.draft.inputs import MEASURES, Analysis, Trial
from lateen.data.draft.tokens import NO_TAG, PUNCT
from lateen.data.draft.weights import DonorWeights
from lateen.data.draft.working import WorkingText, written
from lateen.data.formats import conllu
from lateen.data.tags.lexicon import LexiconFile
from lateen.data.tags.tagsets import tag_column
from lateen.data.treebank import EMPTY, Treebank
from lateen.kernels.scoring import Gold, annotation_accuracies, percent
from lateen.workflows.draft.forks import Forks
from lateen.workflows.draft.parsing import parsed_text
from lateen.workflows.draft.report import draft_report
from lateen.workflows.draft.summary import summary_of
from lateen.workflows.stages import Results, Stage, Store


@dataclass(frozen=True)
class DraftRun:
    text: WorkingText
    """What is learned from."""
    parsed: WorkingText
    """What is drafted."""
    originals: dict[int, bytes]
    """Its checked sentences, as their files had them when the run began."""
    gold: Gold | None
    lexicon: LexiconFile | None
    weights: DonorWeights
    tuning: Stage | None
    """If any sentence has given heads."""
    drafter: Stage
    analysis: Stage
    suggested: Stage
    forks: Forks


def draft_results(run: DraftRun, seed: int, store: Store) -> Results:
    drafter, analysis, goals = store.value(run.drafter), store.value(run.analysis), [run.analysis, run.suggested]
    parsed = parsed_text(run.gold.treebank if run.gold else run.parsed.treebank, run.parsed, analysis, drafter)
    trial = store.value(run.tuning)[1] if run.tuning else None
    scores = {
        "task": "Draft",
        "seed": seed,
        **_knowledge(run),
        **run.forks.scores(store),
        **_estimates(run, analysis, trial),
    }
    if run.gold:
        found = annotation_accuracies(run.gold, parsed.heads, parsed.labels, parsed.tagged)
        scores |= {"accuracy": found, "baselines": run.gold.baselines()}
    scores["cpu_seconds"] = store.cpu_seconds(goals)
    suggestions = _suggestions(run.text.treebank, store.value(run.suggested))
    files = {
        "parser.npz": drafter,
        "parsed.conllu": written(_named(parsed.tagged), run.originals),
        "next.txt": "".join(f"{row['sent_id']}\t{row['text']}\n" for row in suggestions),
    }
    summary = summary_of(scores, run.lexicon.describe(run.text.words) if run.lexicon else "")
    report = draft_report(summary, scores, suggestions, parsed, analysis, run.gold, store, goals)
    return Results(summary, scores, report, files, parsed)


def _knowledge(run: DraftRun) -> dict[str, Any]:
    """What the draft had to go on."""
    text, is_word = run.text, ~run.text.tokens.is_mark
    has_tag = tag_column(text.treebank).test(EMPTY.__ne__)
    return {
        "supervision": "transfer and corrections" if text.is_begun.any() else "transfer",
        "donors": len(run.weights.donors),
        "training": {"sentences": len(text.tokens), "words": int(is_word.sum())},
        "test": {"sentences": len(run.parsed.tokens), "words": int((~run.parsed.tokens.is_mark).sum())},
        "tagged": percent((text.tokens.tags != NO_TAG)[is_word]),
        "tags_not_universal": int((has_tag & (text.tokens.tags == NO_TAG)).sum()) * text.reads_tags,
        "checked_sentences": int(text.is_checked.sum()),
        "begun_sentences": int((text.is_begun & ~text.is_checked).sum()),
        "lexicon_entries": len(run.lexicon.entries) if run.lexicon else 0,
        "lexicon_coverage": 100 * run.lexicon.coverage(text.words) if run.lexicon else 0,
    }


def _estimates(run: DraftRun, analysis: Analysis, trial: Trial | None) -> dict[str, Any]:
    """The mean calibrated confidence of the drafted words, and the accuracy on checked ones. No gold tree is read."""
    found: dict[str, Any] = {}
    drafted = (analysis.tags != PUNCT) & ~np.repeat(run.parsed.is_checked, run.parsed.tokens.lengths)
    if drafted.any():
        found["expected"] = _by_measure(analysis.confidence[drafted].mean(0, dtype=float))
        found["margins"] = _by_measure(run.weights.trust.margins)
    if trial and len(trial.right):
        found["cross_validation"] = {**_by_measure(trial.right.mean(0)), "words": len(trial.right)}
    return found


def _by_measure(shares: np.ndarray) -> dict[str, float]:
    return dict(zip(MEASURES, (100 * shares).tolist(), strict=True))


def _named(treebank: Treebank) -> Treebank:
    return conllu.with_distinct_ids(conllu.completed(treebank))


def _suggestions(treebank: Treebank, numbers: Ints) -> list[dict[str, str]]:
    named = _named(treebank) if len(numbers) else treebank
    return [{name: one.comment(name) for name in ("sent_id", "text")} for one in map(named.sentence, numbers)]
