"""The scores and files of a grammar network's run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.grammar import Grammar
from lateen.data.tags import tagsets
from lateen.kernels import grammar as kernels
from lateen.kernels.scoring import accuracies
from lateen.kernels.scoring.significance import paired_bootstrap
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.report import network_report
from lateen.workflows.grammar.summary import summary_of
from lateen.workflows.grammar.survey import learned_from
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.stages import Results, Stage, Store


def network_results(
    task: str, seed: int, corpora: Corpora, goals: Sequence[Stage], rivals: Mapping[str, Sequence[Stage]], store: Store
) -> Results:
    """`goals` are the grammar and its parse of the test text, and each of the `rivals` has two such."""
    grammar, parsed = store.value(goals[0]), corpora.parsed(store.value(goals[1]))
    scores = {
        "task": task,
        "seed": seed,
        **_scores(corpora, learned_from(goals, corpora.training), grammar, parsed),
        "cpu_seconds": store.cpu_seconds(goals),
    }
    if rivals:
        scores["rivals"] = {name: _rival(corpora, parsed, *map(store.value, own)) for name, own in rivals.items()}
    report = network_report(corpora, store, [own[0] for own in (goals, *rivals.values())], parsed, scores)
    files = {"grammar.npz": grammar, "parsed.conllu": parsed.encoded()}
    return Results(summary_of(scores), scores, report, files, parsed)


def _scores(corpora: Corpora, learned: Corpus, grammar: Grammar, parsed: ParsedText) -> dict[str, Any]:
    training = test = kernels.cross_entropies(grammar, corpora.training)
    if not corpora.tests_on_training:
        test = kernels.cross_entropies(grammar, corpora.test)
    column = tagsets.column_in_use(corpora.training_text, corpora.reading.tags)
    scores: dict[str, Any] = {
        "tags": "predicted" if corpora.predicts_tags else column,
        "prior": corpora.prior_name,
        "supervision": corpora.supervision,
        "lexicon_entries": len(corpora.lexicon),
        "lexicon": corpora.about_lexicon,
        "training": _size(learned),
        "test": _size(corpora.test),
        "tested_on_training_text": corpora.tests_on_training,
        "cross_entropy": {"training": training, "test": test},
    }
    if grammar.prior and grammar.prior.name != "universal":
        present = {tag for member in grammar.members for tag in member.categories.tags}
        scores["prior_tags_not_in_corpus"] = sorted({*grammar.prior.tags} - present - tagsets.UPOS)
    if corpora.gold:
        scores |= {
            "accuracy": accuracies(corpora.gold, parsed.heads, parsed.labels, corpora.lengths),
            "baselines": corpora.gold.baselines(),
        }
    if brackets := corpora.brackets:
        scores["brackets"] = {
            "parsed": brackets.of_trees(parsed.heads),
            "right_branching": brackets.right_branching(),
        }
        if corpora.gold:
            scores["brackets"]["gold_dependencies"] = brackets.of_trees(corpora.gold.heads)
    return scores


def _rival(corpora: Corpora, parsed: ParsedText, grammar: Grammar, parse: Sequence[Any]) -> dict[str, Any]:
    """Another grammar's scores, and by how much `parsed` is better."""
    scores: dict[str, Any] = {"cross_entropy": kernels.cross_entropies(grammar, corpora.test)}
    if gold := corpora.gold:
        other = corpora.parsed(parse)
        own, theirs = (gold.by_sentence(gold.correct(one.heads) & gold.scored) for one in (parsed, other))
        scores["accuracy"] = accuracies(gold, other.heads, other.labels, corpora.lengths)
        scores |= paired_bootstrap(own - theirs, gold.by_sentence(gold.scored))._asdict()
    return scores


def _size(corpus: Corpus) -> dict[str, int]:
    too_long = int(np.count_nonzero(corpus.lengths > MAX_WORDS))
    return {"sentences": len(corpus), "words": len(corpus.words), "too_long": too_long}
