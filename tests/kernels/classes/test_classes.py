from collections import Counter
from math import lgamma, log

import numpy as np

from lateen.kernels.classes import induce_classes, name_classes
from lateen.kernels.classes.exchange import Neighbours, exchange_pass
from support import corpus_of

WORDS = {
    "DET": ["the", "a", "every"],
    "NOUN": [f"{stem}ion" for stem in ("l", "on", "nat", "mot", "not", "stat", "opt", "reg")],
    "VERB": [f"{stem}ed" for stem in ("mov", "lik", "fear", "lift", "push", "pull")],
}


def toy_corpus(folder):
    rng = np.random.default_rng(0)
    lines = [" ".join(rng.choice(WORDS[tag]) for tag in ("DET", "NOUN", "VERB", "DET", "NOUN")) for _ in range(100)]
    lines += [f"The {noun}ion {verb}ed" for noun, verb in zip("bcdf", "ghjk", strict=True)]
    (folder / "toy.txt").write_text("".join(f"{line} .\n" for line in lines))
    return corpus_of(folder / "toy.txt")


def test_classes_are_recovered_and_unseen_words_go_by_their_spelling(tmp_path):
    classes = induce_classes(toy_corpus(tmp_path), 5)
    found = {tag: {classes.number(word, "_") for word in words} for tag, words in WORDS.items()}
    assert sum(map(len, found.values())) == len(set.union(*found.values()))
    for word, tag in ("The", "DET"), ("fusion", "NOUN"), ("jumped", "VERB"):
        assert {classes.number(word, "_"), classes.number(word, "any tag")} <= found[tag]
    assert classes.number("42", "_") < len(classes)


def test_a_lexicon_names_the_classes(tmp_path):
    corpus = toy_corpus(tmp_path)
    named = name_classes(corpus, induce_classes(corpus, 5), {"the": "DET", "a": "DET", "lion": "NOUN", "moved": "VERB"})
    tags = [named.tags[named.number(word, "_")] for word in ("The", "nation", "fusion", "pushed", "jumped")]
    assert tags == ["DET", "NOUN", "NOUN", "VERB", "VERB"]


def test_a_class_is_named_after_a_word_that_it_still_holds(tmp_path):
    classes = induce_classes(corpus := toy_corpus(tmp_path), 5)
    lexicon = {name.partition(":")[2]: "NOUN" for name in classes.names}
    named = name_classes(corpus, classes, lexicon)
    namesakes = {number: name.partition(":")[2] for number, name in enumerate(named.names) if ":" in name}
    assert namesakes and all(named.number(word, "_") == number for number, word in namesakes.items())


def test_each_move_is_the_best_by_the_whole_likelihood():
    rng = np.random.default_rng(1)
    text, spellings, classes = rng.integers(12, size=200), rng.integers(4, size=(12, 1)), rng.integers(3, size=12)
    spellings[0] = 3
    x_log_x = np.array([n * log(n or 1) for n in range(201)])

    def likelihood(classes):
        pairs = Counter(zip(classes[text], classes[np.roll(text, -1)], strict=True))
        total = x_log_x[list(pairs.values())].sum() - 2 * x_log_x[np.bincount(classes[text])].sum()
        for c in range(3):
            spelled = np.bincount(spellings[classes == c, 0], minlength=4)
            total += lgamma(spelled.sum() + 1) + sum(map(lgamma, spelled + 0.1)) - lgamma(spelled.sum() + 0.4)
        return total

    before, after = (Neighbours.of(text, np.roll(text, shift), 12) for shift in (1, -1))
    expected = classes.copy()
    for word in range(12):
        expected[word] = max(range(3), key=lambda c: likelihood(np.where(np.arange(12) == word, c, expected)))
    moved = (expected != classes).sum()
    assert exchange_pass(before, after, spellings, np.arange(12), 3, classes, x_log_x) == moved > 0
    assert (classes == expected).all()
