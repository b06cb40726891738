"""Ranks from scores, how good they are, and the baseline that counts shared words."""

from itertools import pairwise

import numpy as np

from lateen.data.alignment.questions import Questions
from lateen.data.arrays import Floats, Ints, owners, positions, runs_of


def ranks_of(scores: Floats, offsets: Ints, seed: int = 0) -> Ints:
    """Each candidate's rank for its question, from 1. Ties are drawn by lot, since a file's order may tell."""
    order = np.lexsort((np.random.default_rng(seed).permutation(len(scores)), -scores, owners(offsets)))
    return positions(offsets)[np.argsort(order)] + 1


def ranking_scores(ranks: Ints, judgements: Ints, offsets: Ints) -> dict[str, float | None]:
    """Mean average precision and reciprocal rank, over the questions with correct and incorrect candidates."""
    precisions, reciprocals = [], []
    for start, end in pairwise(offsets):
        judged = judgements[start:end][np.argsort(ranks[start:end])]
        places = np.flatnonzero(judged[judged >= 0]) + 1
        if len(places) and (judged == 0).any():
            precisions.append(np.mean(np.arange(1, len(places) + 1) / places))
            reciprocals.append(1 / places[0])
    means = [float(np.mean(values)) if values else None for values in (precisions, reciprocals)]
    return {"map": means[0], "mrr": means[1], "questions": len(precisions)}


def word_overlap(text: Questions) -> Floats:
    """How many of its question's distinct words each candidate has, whatever their case."""
    asked, offered = (
        [{word.lower() for word in words if any(map(str.isalnum, word))} for words in runs_of(side.words, side.offsets)]
        for side in (text.questions, text.candidates)
    )
    return np.array(
        [len(asked[question] & words) for question, words in zip(owners(text.offsets), offered, strict=True)], float
    )
