"""The accuracy of labels and of tags, beside that of heads."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.column import Column
from lateen.data.draft.tokens import NO_TAG, tag_numbers
from lateen.data.heads import NO_HEAD
from lateen.data.sentence import EMPTY
from lateen.data.tags.tagsets import tag_column
from lateen.data.treebank import Treebank
from lateen.kernels.scoring.gold import LENGTHS, Gold, percent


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


def has_labels(labels: Column) -> bool:
    """Whether they say more than those of a parser that predicts none."""
    return not labels.counts().keys() <= {EMPTY, "root", "punct", "dep"}
