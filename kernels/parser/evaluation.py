"""Labelled accuracy, and that of tags."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.draft.tokens import NO_TAG, tag_numbers
from lateen.data.parser import Column, Sentences
from lateen.data.tagsets import tag_column
from lateen.data.treebank import NO_HEAD, Treebank
from lateen.kernels.scoring import LENGTHS, Gold, has_labels, percent


def accuracies(gold: Gold, heads: Ints, labels: Column, lengths: Sequence[int] = LENGTHS) -> dict[str, float | None]:
    """`Gold.scores`, and those that ask for a token's label too, but for subtypes such as the `:poss` of UD.

    `conll18_las` is there if the gold trees have labels, and `labelled` if both sides have.
    """
    scores, sides = gold.scores(heads, lengths), (gold.treebank.column("labels"), labels)
    if not has_labels(sides[0]):
        return scores
    same = np.equal(*np.split(Column.joined(sides).map(lambda label: label.partition(":")[0]).numbers, 2))
    given = gold.treebank.heads
    scores["conll18_las"] = percent(((heads == given) & same)[given != NO_HEAD])
    return scores | ({"labelled": percent((gold.correct(heads) & same)[gold.scored])} if has_labels(labels) else {})


def annotation_accuracies(
    gold: Gold, heads: Ints, labels: Column, tagged: Treebank, lengths: Sequence[int] = LENGTHS
) -> dict[str, float | None]:
    """`accuracies`; and for a labelled parse, that of its words' `tags` if both sides have universal ones."""
    scores = accuracies(gold, heads, labels, lengths)
    truth, guess = (tag_numbers(tag_column(text, "upos")) for text in (gold.treebank, tagged))
    scored = ~gold.is_mark & (truth != NO_TAG)
    is_tagged = has_labels(labels) and scored.mean() > 0.5 and (guess != NO_TAG).mean() > 0.5
    return scores | ({"tags": percent((truth == guess)[scored])} if is_tagged else {})


def accuracies_of(gold: Gold, parsed: Sentences) -> dict[str, float | None]:
    """Of a text that a parser has drafted."""
    return accuracies(gold, parsed.drafted.heads, parsed.drafted.labels)


def tagging_accuracy(gold: Sentences, tagged: Sentences) -> dict[str, float | None]:
    """Over all tokens: of the coarse tag, and of all parts together."""
    pairs = {"coarse": (gold.tag_part(0), tagged.tag_part(0)), "whole": (gold.tags, tagged.tags)}
    return {name: percent(np.equal(ours.strings(), theirs.strings())) for name, (ours, theirs) in pairs.items()}
