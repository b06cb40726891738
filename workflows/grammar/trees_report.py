"""A report's section of sample trees."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.errors import counted
from lateen.data.formats import conllu
from lateen.data.grammar import Grammar
from lateen.data.treebank import EMPTY, Treebank, composed
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reports.builder import Report

_TREES_SHOWN, _LONGEST_TREE = 8, 100


def describe_trees(report: Report, parsed: ParsedText, grammar: Grammar | None = None) -> None:
    """If the `grammar` reads induced classes, each word has its class under it."""
    lengths, chosen = parsed.treebank.lengths, _spread_by_length(parsed.treebank.lengths)
    too_long = int(np.count_nonzero(lengths > _LONGEST_TREE))
    is_classed = grammar is not None and not grammar.members[0].categories.read_tags
    whose = " in the first member" if grammar and len(grammar.members) > 1 else ""
    sentences = {
        f"These are {len(chosen)} of {counted(len(lengths), 'sentence')}, chosen by length alone.": True,
        f"None of over {_LONGEST_TREE} tokens is drawn, and the text has {too_long:,} of those.": too_long,
        "Arrows run from head to child, and punctuation has none.": True,
        f"Under each word, in purple, is its induced class{whose}.": is_classed,
        "Gold trees are below the words, and wrong arcs are dashed in red.": parsed.treebank.has_trees,
        "For any other sentence, run: lateen show parsed.conllu --sentence NUMBER": True,
    }
    report.heading("Trees")
    report.text(" ".join(sentence for sentence, applies in sentences.items() if applies))
    for number in chosen:
        tree, text = parsed[number], parsed.treebank.take([number])
        if grammar and is_classed:
            tree = replace(tree, classes=_classes_in(text, grammar))
        with report.folded(f"Sentence {number + 1}: {counted(len(tree.words), 'token')}", unfolded=True):
            report.quotation(conllu.completed(text).sentence(0).comment("text"), tree.direction)
            report.drawing(tree.svg(), tree.direction)


def _spread_by_length(lengths: Ints) -> list[int]:
    """The longest sentence of each eighth, of those that can be drawn."""
    ranked = np.argsort(lengths, kind="stable")[: np.count_nonzero(lengths <= _LONGEST_TREE)]
    return [int(part[-1]) for part in np.array_split(ranked, _TREES_SHOWN) if len(part)]


def _classes_in(sentence: Treebank, grammar: Grammar) -> list[str]:
    classes = grammar.members[0].categories
    names, marks = classes.with_unseen().names, grammar.reading.punctuation(sentence)
    words = zip(sentence.forms, marks, strict=True)
    return [EMPTY if is_mark else names[classes.number(composed(word), EMPTY)] for word, is_mark in words]
