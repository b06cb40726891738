"""Applying `Draft`'s parser to a text."""

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.draft.inputs import Analysis
from lateen.data.draft.models import Drafter
from lateen.data.draft.stamps import stamped
from lateen.data.draft.tokens import PUNCT
from lateen.data.draft.working import WorkingText
from lateen.data.treebank import Treebank
from lateen.kernels import draft as kernels
from lateen.workflows.parsed_text import ParsedText


def parse_with_drafter(
    drafter: Drafter, treebank: Treebank, constraints: Ints | None = None, retag: bool = False
) -> ParsedText:
    """The text's own tags are kept unless `retag`. With constraints, which are by token, so is its split into words."""
    text = WorkingText.of(treebank, drafter.text.grammar.reading.marks, tags=not retag, trees=False)
    text = text.split_as(drafter.splitting) if constraints is None else text
    original = treebank if np.array_equal(treebank.offsets, text.treebank.offsets) else text.treebank
    fork, tokens = drafter.encoder, text.tokens
    opinions = [kernels.encoder_opinion(fork, tokens, kernels.encode(fork.encoder, tokens))] if fork else []
    return parsed_text(original, text, kernels.draft(drafter, tokens, constraints, opinions=opinions), drafter)


def parsed_text(original: Treebank, text: WorkingText, analysis: Analysis, drafter: Drafter) -> ParsedText:
    """`original` is the text as it was read, perhaps with gold trees."""
    drafted = text.drafted(analysis, drafter.labels, drafter.morphology)
    confidence = np.where(analysis.tags == PUNCT, np.nan, analysis.confidence[:, 1].astype(float))
    drafted = stamped(drafted, text.given, text.split_by_lateen)
    return ParsedText(original, analysis.heads, drafted.column("labels"), confidence, drafted)
