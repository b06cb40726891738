"""Which words of a text are alike, by their contexts and their spelling, so that a rare word can borrow from others."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lateen.data.arrays import Floats, Ints, numbered
from lateen.data.draft.models import Likeness

DIMENSIONS = 40
_CONTEXT_WORDS, _LENDERS, _NEAREST = 400, 2000, 16
_WORDS_AT_ONCE = 1000


def likeness_of(
    words: Sequence[str], counts: Ints, before: sparse.csr_array, after: sparse.csr_array
) -> tuple[Floats, Likeness]:
    """With a vector for each word. `before[w, v]` counts v just before w; its last column is the sentence's edge."""
    cuts = [slice(-1, None), slice(-2, None), slice(-3, None), slice(2), slice(4)]
    affixes = np.stack([numbered([word[cut] for word in words])[1] for cut in cuts])
    by_frequency = np.argsort(-counts, kind="stable")
    contexts = np.append(affixes[1] + _CONTEXT_WORDS + 1, _CONTEXT_WORDS)  # A rare neighbour is known by its ending.
    common = by_frequency[:_CONTEXT_WORDS][counts[by_frequency[:_CONTEXT_WORDS]] >= 4]
    contexts[common] = np.arange(len(common))
    sides = [_unit_rows(_weighted(side @ one_hot(contexts))) for side in (before, after)]
    spelling = _unit_rows(_weighted(sparse.hstack([one_hot(affix) for affix in affixes[:4]], format="csr")))
    spelling = sparse.diags_array(1.2 / counts**0.25) @ spelling
    vectors = _reduced(sparse.hstack([*sides, spelling], format="csr"), np.log1p(counts))
    return vectors.astype(np.float16), Likeness(affixes, *_nearest(vectors, by_frequency[:_LENDERS]))


def one_hot(numbers: Ints, width: int | None = None) -> sparse.csr_array:
    shape = len(numbers), width or int(numbers.max(initial=0)) + 1
    return sparse.csr_array((np.ones(len(numbers), np.float32), numbers, np.arange(len(numbers) + 1)), shape)


def by_affix(affixes: Ints, values: Floats, weights: Floats) -> Floats:
    """For each word, the weighted mean over the other words with its affix, shrunk towards 0."""
    groups, weighted = one_hot(affixes), values * weights[:, None]
    totals = np.bincount(affixes, weights).astype(np.float32)[affixes] - weights
    return ((groups.T @ weighted)[affixes] - weighted) / (totals + 1)[:, None]


def by_nearest(likeness: Likeness, values: Floats, weights: Floats) -> Floats:
    """For each word, the weighted mean over its nearest words, shrunk towards 0."""
    shares = likeness.closeness * weights[likeness.nearest]
    shares /= shares.sum(1, keepdims=True) + 0.1
    starts = np.arange(len(shares) + 1) * shares.shape[1]
    return sparse.csr_array((shares.ravel(), likeness.nearest.ravel(), starts), (len(shares),) * 2) @ values


def by_regression(vectors: Floats, values: Floats, weights: Floats) -> Floats:
    """What a ridge regression on the words' vectors expects of each."""
    vectors = vectors.astype(np.float32)
    weighted = vectors.T * weights
    return vectors @ np.linalg.solve(weighted @ vectors + np.eye(DIMENSIONS, dtype=np.float32), weighted @ values)


def _weighted(counts: sparse.csr_array) -> sparse.csr_array:
    """Roots of counts, with less weight for the commonest columns, and none for those that say nothing of two words."""
    totals = counts.sum(0)
    return counts.sqrt() @ sparse.diags_array((totals > 1) / (totals + 20) ** 0.25)


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.sqrt(matrix.power(2).sum(1) + 1e-9)) @ matrix


def _reduced(matrix: sparse.csr_array, weights: Floats) -> Floats:
    """Unit vectors from a randomised SVD (Halko and others, 2011), less its first dimension, which all words share."""
    matrix = matrix.astype(np.float32)
    weighted = (sparse.diags_array(weights) @ matrix).astype(np.float32)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], DIMENSIONS + 10), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (weighted @ basis))[0]
    projected = matrix @ basis
    kept = (projected @ np.linalg.eigh(projected.T @ (weighted @ basis))[1])[:, -2 : -2 - DIMENSIONS : -1]
    kept = np.pad(kept, [(0, 0), (0, DIMENSIONS - kept.shape[1])])
    return kept / (np.linalg.norm(kept, axis=1, keepdims=True) + 1e-6)


def _nearest(vectors: Floats, lenders: Ints) -> tuple[Ints, Floats]:
    """Each word's nearest among the lenders, and a weight for each. A word has no weight with itself."""
    count, found, cosines = min(_NEAREST, len(lenders)), [], []
    for start in range(0, len(vectors), _WORDS_AT_ONCE):
        table = vectors[start : start + _WORDS_AT_ONCE] @ vectors[lenders].T
        best = np.argpartition(table, -count)[:, -count:]
        found.append(lenders[best])
        cosines.append(np.take_along_axis(table, best, 1))
    nearest = np.concatenate(found).astype(np.int32)
    closeness = np.maximum(np.concatenate(cosines), 0) ** 3 * (nearest != np.arange(len(nearest))[:, None])
    return nearest, closeness.astype(np.float16)
