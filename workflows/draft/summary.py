"""The few lines that a draft ends with."""

from typing import Any

from lateen.data.draft.tokens import FEWEST_WORDS
from lateen.data.errors import counted
from lateen.workflows.draft.forks import about_forks

_NAMES = {"tags": "tags", "heads": "heads", "directed": "heads", "labelled": "heads with labels"}


def summary_of(scores: dict[str, Any], about_lexicon: str) -> str:
    training, checked, begun = scores["training"], scores["checked_sentences"], scores["begun_sentences"]
    lines = [
        f"Draft: learned from {counted(training['sentences'], 'sentence')} ({counted(training['words'], 'word')}, "
        f"{scores['tagged']:.0f}% tagged), with weights from {counted(scores['donors'], 'other treebank')}; "
        f"seed {scores['seed']}",
        about_lexicon,
        *about_forks(scores),
    ]
    if scores["tags_not_universal"] and "glossed_entries" not in scores:
        lines.append(f"Tags that are not universal ones were not used: {scores['tags_not_universal']:,}")
    if checked or begun:
        half = f", and {begun:,} half-annotated" if begun else ""
        lines.append(f"Tuned on {counted(checked, 'checked sentence')}{half}")
    if tested := scores.get("cross_validation"):
        lines.append(f"Right under cross-validation on their {counted(tested['words'], 'word')}: {_shares(tested)}")
    if accuracy := scores.get("accuracy"):
        chain = scores["baselines"]["next_word"] or 0
        sentences = counted(scores["test"]["sentences"], "sentence")
        lines.append(f"Right on {sentences} with gold trees: {_shares(accuracy)} (next word as head: {chain:.1f}%)")
    if expected := scores.get("expected"):
        margin = f"; on four held-out texts in five, heads came within {scores['margins']['heads']:.0f} points of this"
        lines.append(f"Expect about {_shares(expected, 0)} to be right{'' if checked or begun else margin}")
    elif checked:
        lines.append("No sentence is left to draft; --blind hides the trees and scores against them")
    if training["words"] < FEWEST_WORDS and scores["tagged"] < 50:
        lines.append(
            f"This text is too small: under {FEWEST_WORDS:,} words, statistics say little, and much of the draft is "
            "guesswork. Add text, even if you will not correct it, or a --lexicon"
        )
    return "\n".join(filter(None, lines))


def _shares(figures: dict[str, Any], digits: int = 1) -> str:
    known = (name for name in _NAMES if figures.get(name) is not None)
    return ", ".join(f"{figures[name]:.{digits}f}% of {_NAMES[name]}" for name in known) or "no word to score"
