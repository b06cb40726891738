"""The few lines that a network's run ends with."""

from typing import Any

from lateen.data.corpus import MAX_WORDS
from lateen.data.errors import counted


def summary_of(scores: dict[str, Any]) -> str:
    training, test = scores["training"], scores["test"]
    is_training = scores["tested_on_training_text"]
    parsed_text = counted(test["sentences"], "training sentence" if is_training else "sentence")
    lines = [
        f"{scores['task']}: learned from {counted(training['sentences'], 'sentence')} "
        f"({counted(training['words'], 'word')}); {scores['supervision']}; "
        f"tags {scores['tags']}; prior {scores['prior']}; seed {scores['seed']}"
    ]
    if accuracy := _formatted(scores.get("accuracy", {}), 1):
        baselines = _formatted(scores["baselines"], 1)
        cuts = "".join(
            f"up to {name.rpartition('_')[2]} words {value}; " for name, value in accuracy.items() if "up_to" in name
        )
        lines += [
            f"Directed accuracy on {parsed_text}: {accuracy['directed']} "
            f"({cuts}undirected {accuracy['undirected']}; NED {accuracy['ned']})",
            f"Baselines: next word is head {baselines['next_word']}, previous word {baselines['previous_word']}",
        ]
    else:
        lines.append(f"Parsed {parsed_text}, with no gold trees to score against")
    if brackets := scores.get("brackets"):
        parsed = _formatted(brackets["parsed"], 1)
        others = ", ".join(f"{name.replace('_', ' ')} {brackets[name]['f1']:.1f}" for name in list(brackets)[1:])
        lines.append(
            f"Brackets: F1 {parsed['f1']} (precision {parsed['precision']}, recall {parsed['recall']}); {others}"
        )
    learned, tested = (_formatted(scores["cross_entropy"][text], 3) for text in ("training", "test"))
    lines.append(
        f"Cross-entropy in bits per word: sentences {learned['sentences']}, best trees {learned['best_trees']}"
        + ("" if is_training else f" (test text: {tested['sentences']}, {tested['best_trees']})")
    )
    lines += [_against(name, rival) for name, rival in scores.get("rivals", {}).items()]
    if absent := scores.get("prior_tags_not_in_corpus"):
        lines.append(f"The prior names tags that the corpus lacks: {' '.join(absent)}")
    if scores["lexicon"]:
        lines.append(scores["lexicon"])
    if scores["tags"] == "predicted":
        lines.append(
            "The tags were predicted by weights that learned from other treebanks; --tags induced uses none of that. "
            "Draft gives better trees, with tags and labels"
        )
    elif scores["tags"] == "induced" and not scores["lexicon"]:
        lines.append("Nothing was learned from other treebanks; Draft gives far better trees, in UD's style")
    if test["too_long"]:
        lines.append(f"Sentences of over {MAX_WORDS} words, parsed in pieces: {test['too_long']}")
    return "\n".join(lines)


def _against(name: str, rival: dict[str, Any]) -> str:
    line = f"For comparison, {name}: {_formatted(rival['cross_entropy'], 3)['sentences']} bits on the parsed text"
    if rival.get("accuracy", {}).get("directed") is None:
        return line
    gain = round(rival["gain"], 1)
    verdict = f"{abs(gain)} points {'better' if gain > 0 else 'worse'}" if gain else "as accurate"
    interval = f"95% interval {rival['gain_low']:+z.1f} to {rival['gain_high']:+z.1f}"
    return f"{line}, accuracy {rival['accuracy']['directed']:.1f}. This run is {verdict} ({interval})"


def _formatted(figures: dict[str, float | None], digits: int) -> dict[str, str]:
    return {name: "n/a" if value is None else f"{value:.{digits}f}" for name, value in figures.items()}
