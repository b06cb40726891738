"""Arc scores from embeddings, which may be trained together with the parser, as Hisamoto (2013) proposes."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.parser import Product, Sentences, Vectors

MATRIX_RATE, VECTOR_RATE = 3.0, 10.0
"""Multiples of the step that the hashed weights take."""
_PULL = 0.01


class Change(NamedTuple):
    lead: float
    for_matrices: Floats
    rows: Ints
    for_vectors: Floats
    """For each of the `rows`."""

    @property
    def norm(self) -> float:
        """How much a step of 1 adds to the lead."""
        return float(MATRIX_RATE * np.square(self.for_matrices).sum() + VECTOR_RATE * np.square(self.for_vectors).sum())


class Term:
    """A product over one text. The root, and a word without an embedding, have zeros: the last row of `table`."""

    def __init__(self, product: Product, text: Sentences) -> None:
        values = product.vectors.values
        self.vectors, self.matrices, self.offsets = product.vectors, product.matrices, text.offsets
        self.table = np.full((len(values) + 1, values.shape[1] + 1), values.shape[1] ** -0.5)
        self.table[:-1, :-1], self.table[-1, :-1] = values, 0
        self.rows = product.vectors.rows(text.words.names)[text.words.numbers]

    def rows_of(self, sentence: int) -> Ints:
        return self.rows[self.offsets[sentence] : self.offsets[sentence + 1]]

    def scores(self, sentence: int) -> Floats:
        """By modifier and head."""
        words = self.table[self.rows_of(sentence)]
        rightward, leftward = words @ self.matrices[:2].transpose(0, 2, 1) @ words.T
        scores = np.where(np.tri(len(words), dtype=bool), rightward, leftward)
        np.fill_diagonal(scores, words @ (self.table[-1] @ self.matrices[2]))
        return scores


class LearningTerm(Term):
    """Starts from matrices of zeros, and gives their average over time."""

    def __init__(self, vectors: Vectors, text: Sentences, tune: bool) -> None:
        size = vectors.values.shape[1] + 1
        super().__init__(Product(vectors, np.zeros((3, size, size))), text)
        self._tune, self._lag = tune, np.zeros((3, size, size))

    def change(self, sentence: int, gold: Ints, found: Ints) -> Change:
        """The gradient of the gold tree's lead over the found one."""
        wrong, rows = np.flatnonzero(gold != found), self.rows_of(sentence)
        modifiers, heads = np.tile(wrong, 2), np.concatenate((gold[wrong], found[wrong])) - 1
        sides, signs = np.where(heads < 0, 2, heads > modifiers), np.repeat([[1.0], [-1.0]], len(wrong), axis=0)
        above, below = np.where(heads < 0, -1, rows[heads]), rows[modifiers]
        ours, theirs = signs * self.table[below], self.table[above]
        for_matrices = np.stack([theirs[sides == side].T @ ours[sides == side] for side in range(3)])
        for_heads = (self.matrices[sides] @ ours[:, :, None])[:, :-1, 0]
        for_modifiers = signs * (theirs[:, None] @ self.matrices[sides])[:, 0, :-1]
        moved, places = np.unique(np.concatenate((above, below)), return_inverse=True)
        for_vectors = np.zeros((len(moved), for_heads.shape[1]))
        np.add.at(for_vectors, places, np.concatenate((for_heads, for_modifiers)))
        moving = (moved >= 0) & self._tune
        return Change(float(np.vdot(self.matrices, for_matrices)), for_matrices, moved[moving], for_vectors[moving])

    def apply(self, change: Change, step: float, time: int) -> None:
        self.matrices += step * MATRIX_RATE * change.for_matrices
        self._lag += time * step * MATRIX_RATE * change.for_matrices
        moved = self.table[change.rows, :-1] + step * VECTOR_RATE * change.for_vectors
        # Words that the treebank lacks never move, so the others must not stray from them.
        moved += _PULL * (self.vectors.values[change.rows] - moved)
        self.table[change.rows, :-1] = moved / np.maximum(1, np.linalg.norm(moved, axis=1, keepdims=True))

    def product(self, time: int | None = None) -> Product:
        """As it stands, or with the matrices averaged over `time` steps."""
        vectors = replace(self.vectors, values=self.table[:-1, :-1].astype(np.float32))
        return Product(vectors, self.matrices - (self._lag / time if time else 0))
