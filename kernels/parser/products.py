"""Arc scores from embeddings, which may be trained together with the parser, as Hisamoto (2013) proposes."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.parser import Product, Sentences, Vectors

MATRIX_STEP, VECTOR_STEP, PULL = 3.0, 3.0, 0.01
"""The steps, as multiples of the sparse one; and how far a moved vector goes back towards its start."""


class Term:
    """A product over one text. A word without an embedding has zeros."""

    def __init__(self, product: Product, text: Sentences) -> None:
        values = product.vectors.values
        self.vectors, self.matrices, self.offsets = product.vectors, product.matrices, text.offsets
        self.table = np.ones((len(values) + 1, values.shape[1] + 1))
        self.table[:-1, :-1], self.table[-1, :-1] = values, 0
        self.rows = product.vectors.rows(text.words.names)[text.words.numbers]

    def rows_of(self, sentence: int) -> Ints:
        return self.rows[self.offsets[sentence] : self.offsets[sentence + 1]]

    def scores(self, sentence: int) -> Floats:
        """By modifier and head."""
        words = self.table[self.rows_of(sentence)]
        rightward, leftward = words @ self.matrices[:2].transpose(0, 2, 1) @ words.T
        scores = np.where(np.tri(len(words), dtype=bool), rightward, leftward)
        np.fill_diagonal(scores, words @ self.matrices[2, -1])
        return scores


class LearningTerm(Term):
    """Starts from matrices of zeros, and gives their average over time."""

    def __init__(self, vectors: Vectors, text: Sentences, tune: bool) -> None:
        size = vectors.values.shape[1] + 1
        super().__init__(Product(vectors, np.zeros((3, size, size))), text)
        self._tune, self._start, self._lag = tune, self.table.copy(), np.zeros((3, size, size))

    def gradients(self, sentence: int, amounts: Floats) -> tuple[Floats, Floats]:
        """Of the sum of `amounts` times `scores`: for the matrices, and for each token's embedding."""
        words = self.table[self.rows_of(sentence)]
        sides = np.stack([np.tril(amounts, -1), np.triu(amounts, 1)])
        for_matrices = np.zeros_like(self.matrices)
        for_matrices[:2], for_matrices[2, -1] = (sides @ words).transpose(0, 2, 1) @ words, amounts.diagonal() @ words
        as_modifier = sides @ words @ self.matrices[:2]
        as_head = sides.transpose(0, 2, 1) @ words @ self.matrices[:2].transpose(0, 2, 1)
        return for_matrices, (as_modifier + as_head).sum(axis=0) + np.outer(amounts.diagonal(), self.matrices[2, -1])

    def update(self, sentence: int, amounts: Floats, time: int) -> None:
        for_matrices, for_words = self.gradients(sentence, amounts)
        self.matrices += MATRIX_STEP * for_matrices
        self._lag += time * MATRIX_STEP * for_matrices
        if self._tune:
            rows = self.rows_of(sentence)
            moving = (rows >= 0) & for_words.any(axis=1)
            rows, vectors = rows[moving], self.table[:, :-1]
            np.add.at(vectors, rows, VECTOR_STEP * for_words[moving, :-1])
            moved = (1 - PULL) * vectors[rows] + PULL * self._start[rows, :-1]
            vectors[rows] = moved / np.maximum(1, np.linalg.norm(moved, axis=1, keepdims=True))

    def product(self, time: int | None = None) -> Product:
        """As it stands, or with the matrices averaged over `time` steps."""
        vectors = replace(self.vectors, values=self.table[:-1, :-1].astype(np.float32))
        return Product(vectors, self.matrices - (self._lag / time if time else 0))
