"""From the nets' probabilities to tags and labelled trees."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of
from lateen.data.draft.donors import LABELS, NO_LABEL, universal_kinds
from lateen.data.draft.inputs import Analysis, Inputs
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import NO_TAG, PUNCT, TAGS, Tokens
from lateen.data.draft.weights import Net
from lateen.data.heads import NO_HEAD, head_indices
from lateen.kernels.chart import projective_trees
from lateen.kernels.draft.batches import Batch
from lateen.kernels.draft.guidelines import tags_and_labels
from lateen.kernels.draft.net import label_scores
from lateen.kernels.draft.prediction import for_each_batch, mean_probabilities
from lateen.kernels.draft.serial import one_blas_thread
from lateen.kernels.trees import with_known_heads, with_punctuation

_TINY = np.float32(1e-12)


@one_blas_thread
def analyse(
    nets: Sequence[Net],
    inputs: Inputs,
    tokens: Tokens,
    label_names: Sequence[str] = LABELS,
    known_heads: Ints | None = None,
    known_labels: Ints | None = None,
    opinion: Opinion | None = None,
) -> Analysis:
    """The projective trees with the most expected correct arcs. Given tags, heads and labels are all kept."""
    count = len(tokens.tags)
    known = np.full(count, NO_HEAD) if known_heads is None else known_heads
    heads, head_odds = np.zeros(count, np.int32), np.zeros(count, np.float32)
    tag_odds, label_odds = np.zeros((count, len(TAGS)), np.float32), np.zeros((count, len(label_names)), np.float32)

    def fill(batch: Batch) -> None:
        given, is_mark = tokens.tags[batch.tokens], tokens.is_mark[batch.tokens]
        found = _read(nets, batch, given, is_mark, known[batch.tokens], opinion)
        for whole, part in zip((tag_odds, heads, head_odds, label_odds), found, strict=True):
            whole[batch.tokens[batch.is_token]] = part[batch.is_token]

    for_each_batch(fill, inputs)
    if opinion:
        label_odds = opinion.swayed(label_odds, opinion.labels[:, universal_kinds(label_names)])
    if known_labels is not None:
        label_odds = _with_given(label_odds, known_labels, NO_LABEL)
    with np.errstate(divide="ignore"):
        logs = np.log(tag_odds), np.log(label_odds)
    tags, labels = tags_and_labels(*logs, head_indices(heads, tokens.offsets), label_names)
    rows, head_odds = np.arange(count), np.where(known == NO_HEAD, head_odds, 1)
    confidence = np.column_stack([tag_odds[rows, tags], head_odds, head_odds * label_odds[rows, labels]])
    return Analysis(tags.astype(np.int8), heads, labels.astype(np.int16), confidence.astype(np.float32))


def _read(
    nets: Sequence[Net], batch: Batch, given: Ints, is_mark: np.ndarray, known: Ints, opinion: Opinion | None
) -> list[np.ndarray]:
    """Tags' probabilities, heads, their probabilities, and those of labels, each [sentence, place, ...]."""
    tag_odds, arcs, members = mean_probabilities(nets, batch)
    if opinion:
        tag_odds = opinion.swayed(tag_odds, opinion.tags[batch.tokens])
        arcs = opinion.swayed(arcs, opinion.arcs[batch.pairs])
    is_punctuation = is_mark & (tag_odds[..., PUNCT] > 0.2)
    tag_odds = (tag_odds + _TINY) * (is_punctuation[..., None] == (np.arange(len(TAGS)) == PUNCT))
    tag_odds = _with_given(tag_odds / tag_odds.sum(2, keepdims=True), given, NO_TAG)
    heads = _trees(arcs, batch, batch.is_token & (tag_odds[..., PUNCT] == 0), known)
    places = np.where(heads > 0, heads - 1, np.arange(heads.shape[1]))
    each = [np.exp(label_scores(net.weights, one.states, places)) for net, one in zip(nets, members, strict=True)]
    label_odds = np.mean(each, axis=0).reshape(*heads.shape, -1) + _TINY
    return [tag_odds, heads, np.take_along_axis(arcs, places[..., None], 2)[..., 0], label_odds]


def _trees(arcs: Floats, batch: Batch, is_word: np.ndarray, known: Ints) -> Ints:
    """A known arc outweighs all the others of its sentence, and is put in afterwards if it crosses another."""
    width, offsets = known.shape[1], offsets_of(batch.lengths)
    if has_known := (known != NO_HEAD).any():
        places = np.where(known == 0, np.arange(width), known - 1)
        arcs = arcs + width * (places[..., None] == np.arange(width))
    word_heads = projective_trees(arcs[is_word[:, :, None] & is_word[:, None, :]], offsets_of(is_word.sum(1)))
    found = with_punctuation(word_heads, offsets, ~is_word[batch.is_token])
    heads = np.zeros(known.shape, np.int32)
    heads[batch.is_token] = with_known_heads(found, known[batch.is_token], offsets) if has_known else found
    return heads


def _with_given(odds: Floats, given: Ints, none: int) -> Floats:
    return np.where((given == none)[..., None], odds, given[..., None] == np.arange(odds.shape[-1]))
