"""Accuracy, brackets and the attachment of punctuation, against their definitions on random trees."""

import random
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.data.sentence import Sentence
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import Gold
from lateen.kernels.scoring.brackets import Brackets
from lateen.kernels.trees import plain_labels, with_punctuation


def treebank_of(sentences):
    """From each sentence's heads, and whether each of its tokens is a mark."""
    return Treebank.of(
        Sentence.of(
            Path(), [1] * len(heads), "x" * len(heads), np.where(marks, "PUNCT", "X").tolist(), [*map(str, heads)]
        )
        for heads, marks in sentences
    )


def random_forest(rng, length):
    """Arcs may cross, and several tokens may be roots."""
    order, heads = rng.sample(range(1, length + 1), length), [0] * length
    for placed, token in enumerate(order):
        heads[token - 1] = rng.choice([0, *order[:placed], *order[:placed]])
    return heads


def random_sentences(rng, longest):
    lengths = [rng.randint(1, longest) for _ in range(30)]
    return [(random_forest(rng, length), [rng.random() < 0.3 for _ in range(length)]) for length in lengths]


def above(heads, token):
    """A token's ancestors, nearest first, up to the root 0. A cycle is cut off."""
    chain = []
    while token and len(chain) <= len(heads):
        chain.append(token := heads[token - 1])
    return chain


def word_heads(heads, marks):
    words = [token for token, mark in enumerate(marks, 1) if not mark]
    return {word: next(token for token in above(heads, word) if token in (0, *words)) for word in words}


def percent(hits):
    return 100 * sum(hits) / len(hits)


@pytest.mark.parametrize("seed", range(5))
def test_scores_and_baselines_match_their_definitions(seed):
    rng = random.Random(seed)
    sentences = random_sentences(rng, 25)
    guesses = [rng.choice([heads, random_forest(rng, len(heads))]) for heads, _ in sentences]
    hits = {name: [] for name in ["directed", "directed_up_to_10", "directed_up_to_15", "undirected", "exact_match"]}
    hits |= {"ned": [], "conll18_uas": []}
    baselines = {"next_word": [], "previous_word": []}
    for sentence, guess in zip(sentences, guesses, strict=True):
        truth = word_heads(*sentence)
        right = [guess[word - 1] == head for word, head in truth.items()]
        hits["directed"] += right
        hits["directed_up_to_10"] += right * (len(truth) <= 10)
        hits["directed_up_to_15"] += right * (len(truth) <= 15)
        hits["undirected"] += [guess[word - 1] == truth[word] or truth.get(guess[word - 1]) == word for word in truth]
        hits["ned"] += [
            guess[word - 1] in (head, truth.get(head)) or truth.get(guess[word - 1]) == word
            for word, head in truth.items()
        ]
        hits["conll18_uas"] += map(int.__eq__, guess, sentence[0])
        hits["exact_match"] += [all(right)] * bool(truth)
        baselines["next_word"] += map(int.__eq__, truth.values(), [*list(truth)[1:], 0])
        baselines["previous_word"] += map(int.__eq__, truth.values(), [0, *truth])
    gold = Gold(treebank_of(sentences))
    assert gold.scores(np.concatenate(guesses)) == pytest.approx({name: percent(hits[name]) for name in hits})
    assert gold.baselines() == pytest.approx({name: percent(baselines[name]) for name in baselines})


def test_words_with_no_gold_head_are_not_scored():
    gold = Gold(treebank_of([(["_", "_"], [False] * 2), ([2, 0, "_"], [False] * 3)]))
    assert gold.scores(np.array([0, 1, 3, 0, 2]))["directed"] == 50
    assert gold.baselines() == {"next_word": 50, "previous_word": 0}


def test_only_punctuation_has_no_score():
    gold = Gold(treebank_of([([0, 1], [True, True])]))
    scores = gold.scores(np.array([0, 1])) | gold.baselines()
    assert scores.pop("conll18_uas") == 100 and set(scores.values()) == {None}


def is_projective_tree(heads):
    arcs = [sorted(arc) for arc in enumerate(heads, 1)]
    crossing = any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(arcs, 2))
    rooted = all(above(heads, token + 1)[-1] == 0 for token in range(len(heads)))
    return list(heads).count(0) == 1 and rooted and not crossing


def test_punctuation_joins_every_small_tree_without_crossing():
    trees = {n: list(filter(is_projective_tree, product(range(n + 1), repeat=n))) or [()] for n in range(5)}
    assert [len(trees[n]) for n in range(1, 5)] == [1, 2, 7, 30]
    patterns = [marks for length in range(1, 8) for marks in product([False, True], repeat=length)]
    cases = [(tree, marks) for marks in patterns for tree in trees.get(marks.count(False), [])]
    offsets = offsets_of([len(marks) for _, marks in cases])
    flat = np.array([head for tree, _ in cases for head in tree], np.int32)
    found = with_punctuation(flat, offsets, np.concatenate([marks for _, marks in cases]))
    for (tree, marks), heads in zip(cases, np.split(found, offsets[1:-1]), strict=True):
        words = [0, *(token for token, mark in enumerate(marks, 1) if not mark)]
        assert is_projective_tree(heads.tolist())
        assert [heads[word - 1] for word in words[1:]] == [words[head] for head in tree]
        assert set(heads) <= set(words if tree else [0, 1])


def test_plain_labels():
    assert plain_labels(np.array([2, 0, 2, 0]), np.array([False, False, True, True])).strings() == [
        "dep",
        "root",
        "punct",
        "root",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_brackets_match_their_definition(seed):
    rng = random.Random(seed)
    sentences = random_sentences(rng, 8)
    constituents = [[sorted(rng.sample(range(len(marks) + 1), 2)) for _ in range(5)] for _, marks in sentences]
    gold, subtrees, suffixes = set(), set(), set()
    for number, ((heads, marks), spans) in enumerate(zip(sentences, constituents, strict=True)):
        words = list(word_heads(heads, marks))
        for found, groups in [
            (gold, [[word for word in words if start < word <= end] for start, end in spans]),
            (subtrees, [[word for word in words if top in (word, *above(heads, word))] for top in words]),
            (suffixes, [words[first:] for first in range(len(words))]),
        ]:
            found |= {(number, group[0], group[-1]) for group in groups if len(group) > 1}
    treebank = treebank_of(sentences)
    brackets = Brackets(constituents, treebank.offsets, Gold(treebank).is_mark)
    for scores, spans in (brackets.of_trees(treebank.heads), subtrees), (brackets.right_branching(), suffixes):
        precision, recall = 100 * len(spans & gold) / len(spans), 100 * len(spans & gold) / len(gold)
        f1 = 2 * precision * recall / (precision + recall)
        assert scores == pytest.approx({"precision": precision, "recall": recall, "f1": f1})
