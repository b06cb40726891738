"""The scores of the parser's own trees and tags."""

import numpy as np

from lateen.data.parser import Sentences
from lateen.kernels.scoring import Gold, accuracies, percent


def accuracies_of(gold: Gold, parsed: Sentences) -> dict[str, float | None]:
    """Of a text that a parser has drafted."""
    return accuracies(gold, parsed.drafted.heads, parsed.drafted.labels)


def tagging_accuracy(gold: Sentences, tagged: Sentences) -> dict[str, float | None]:
    """Over all tokens: of the coarse tag, and of all parts together."""
    pairs = {"coarse": (gold.tag_part(0), tagged.tag_part(0)), "whole": (gold.tags, tagged.tags)}
    return {name: percent(np.equal(ours.strings(), theirs.strings())) for name, (ours, theirs) in pairs.items()}
