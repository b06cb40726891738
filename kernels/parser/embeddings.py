"""Word embeddings from a factorised matrix of contexts (Levy, Goldberg and Dagan 2015), and their clusters."""

import warnings

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.cluster.vq import kmeans2
from scipy.sparse.linalg import svds

from lateen.data.arrays import numbered, owners
from lateen.data.categories import Categories, clue
from lateen.data.corpus import Corpus
from lateen.data.parser.vectors import COMMONEST, Vectors
from lateen.data.treebank import EMPTY
from lateen.kernels.parser.brown import paths

DIMENSIONS = 50
_WINDOW = (-2, -1, 1, 2)
_CONTEXT_WORDS = 2_000
_SMOOTHING = 0.75


def embed(corpus: Corpus, seed: int = 0) -> Vectors:
    """Embed lower-cased words by the SVD of their positive PMI with each common word at each place near them.

    Contexts that keep their places bring together words of one syntactic kind, and not just of one topic.
    """
    names, numbers = numbered([word.lower() for word in corpus.vocabulary])
    by_frequency = np.argsort(-np.bincount(numbers[corpus.words], minlength=len(names)), kind="stable")
    words, sentences = np.argsort(by_frequency)[numbers[corpus.words]], owners(corpus.offsets)
    rare, outside = _CONTEXT_WORDS, _CONTEXT_WORDS + 1
    blocks = []
    for shift in _WINDOW:
        contexts = np.where(np.roll(sentences, -shift) == sentences, np.roll(words, -shift).clip(max=rare), outside)
        blocks.append(sparse.csr_array((np.ones(len(words)), (words, contexts)), (len(names), outside + 1)))
    counts = sparse.hstack(blocks, "csr")[:COMMONEST].tocoo()
    chances = counts.sum(axis=0) ** _SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * chances[counts.col] / chances.sum()
    counts.data = np.log(counts.data / expected).clip(min=0)
    if len(names) > DIMENSIONS:
        start = np.random.default_rng(seed).random(min(counts.shape))
        left, values, _ = svds(counts.tocsr(), DIMENSIONS, v0=start)
    else:
        left, values, _ = np.linalg.svd(counts.toarray(), full_matrices=False)
    return Vectors.of([names[word] for word in by_frequency[:COMMONEST]], left * np.sqrt(values))


def cluster_vectors(vectors: Vectors, size: int) -> Categories:
    """k-means from the commonest words. Ward's tree over the centres names each cluster by a bit string."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        centres, numbers = kmeans2(vectors.values, vectors.values[:size], minit="matrix")
    tree = linkage(centres, "ward")[:, :2].astype(int).tolist() if len(centres) > 1 else []
    names = paths(tree, len(centres))
    entries = {clue(word, EMPTY): number for word, number in zip(vectors.words, numbers.tolist(), strict=True)}
    return Categories.of(names, names, entries)
