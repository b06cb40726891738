"""A bias for tags that no prior describes, read off the text. It looks at how categories behave, never at their names.

- Predicates are the set of categories that nearly every sentence has one of. They are preferred as roots.
- A category whose neighbours fit together without it is optional, and so seldom a head.
- A closed class that never ends a fragment leans on what follows it (or the mirror image). If it tends to come after
  another such class, as an article does, it is a leaf. If not, it governs what follows, as a preposition does.
- Short arcs are preferred.
"""

import numpy as np

from lateen.data.arrays import Bools, Floats, owners
from lateen.data.corpus import Corpus
from lateen.data.grammar.prior import BOUNDARY, Prior, PriorRule
from lateen.kernels.classes.context import ring_of

# All of these were set by hand, looking at the trees of the WSJ sample and of four other treebanks (`docs/results.md`).
_RARE = 3
"""A form that occurs at most so often is evidence of an open class."""
_SHORT = 20
"""Predicates are looked for in sentences of up to so many words."""

# Weights, which multiply a tree's.
_DOUBLED_LENGTH = 0.7
_OTHER_ROOT, _PREDICATE_ROOT = 0.05, 20
_PREDICATE_LEFT_OF_PREDICATE = 0.3
_OPTIONAL_HEAD, _LEAF_HEAD = np.exp(-1.5), 0.1
_CHILDLESS_GOVERNOR, _CHILD_BEHIND_GOVERNOR = 0.05, 0.1

# Scales, which turn a statistic into a degree from 0 to 1.
_CLOSED = 0.4
"""A class is closed by exp(-(its share of rare forms, over the text's, over this)²)."""
_LEANS_FULLY, _LEANING_RANGE = 0.15, 0.3
"""A class leans fully if it ends fragments this much as often as the mean word, and less over this range above that."""
_INNER_FROM, _INNER_RANGE = 0.3, 0.5
"""The same for being a leaf, by how much more than the mean word it follows a leaning class."""

# The search for predicates.
_NEGLIGIBLE = 0.01
_OPENS_TOO_OFTEN, _ONE_WORDS_SHARE = 1.2, 0.1
_LEAST_VARIANCE = 5
_LEAST_RATIO, _LEAST_GAIN = 1.03, 0.1
"""Another category joins if it raises the score by this ratio and this much more."""


def structural_bias(corpus: Corpus) -> Prior:
    """Rules over the corpus's tags, which multiply the weights of trees."""
    size, names = len(corpus.categories), corpus.categories.tags
    text = ring_of(corpus, corpus.tags, size)
    tokens = np.bincount(text, minlength=size + 2) + 0.5

    def mean(values: Floats | Bools) -> Floats:
        return (np.bincount(text, values, size + 2) / tokens)[:size]

    pairs = np.bincount(text * (size + 2) + np.roll(text, -1), minlength=(size + 2) ** 2).reshape(size + 2, -1)
    association = np.log((pairs + 1) / (np.outer(tokens, tokens) / len(text) + 1))
    optional = np.clip(1 + mean(association[np.roll(text, 1), np.roll(text, -1)]), 0, 1)
    as_head = _OPTIONAL_HEAD**optional

    predicates = find_predicates(corpus)
    is_rare = np.bincount(corpus.words)[corpus.words] <= _RARE
    openness = np.bincount(corpus.tags, is_rare, size) / tokens[:size] / max(is_rare.mean(), 1e-9)
    closed = np.exp(-((openness / _CLOSED) ** 2)) * ~predicates
    gaps_a_word = len(text) / len(corpus.tags) - 1

    verbs = [name for name, chosen in zip(names, predicates, strict=True) if chosen]
    rules = [_rule("length", _DOUBLED_LENGTH), _rule("root", _OTHER_ROOT, "complete")]
    rules += [_rule("root", _PREDICATE_ROOT, "complete", head=verbs)]
    rules += [_rule("arc", _PREDICATE_LEFT_OF_PREDICATE, "left", head=verbs, child=verbs)]
    for towards, away, step in ("right", "left", 1), ("left", "right", -1):
        ending = mean(np.roll(text, -step) >= size) / gaps_a_word
        leaning = closed * np.clip(1 - (ending - _LEANS_FULLY) / _LEANING_RANGE, 0, 1)
        in_text = np.append(leaning, [0, 0])[text]
        following = mean(np.roll(in_text, step)) / max(in_text.mean(), 1e-9)
        inner = np.clip((following - _INNER_FROM) / _INNER_RANGE, 0, 1)
        governing = leaning * (1 - inner)
        as_head = np.minimum(as_head ** (1 - governing), _LEAF_HEAD ** (leaning * inner))
        for category in np.flatnonzero(governing > _NEGLIGIBLE):
            head, degree = [names[category]], governing[category]
            rules += [_rule("stop", _CHILDLESS_GOVERNOR**degree, towards, head=head, edge=[BOUNDARY])]
            rules += [_rule("go", _CHILD_BEHIND_GOVERNOR**degree, away, head=head)]
    rules += [_rule("arc", as_head[category], head=[names[category]]) for category in np.flatnonzero(~predicates)]
    return Prior("read off the text", rules)


def find_predicates(corpus: Corpus) -> Bools:
    """The set of categories that short sentences lack far less often than chance would have it, found greedily."""
    size, short = len(corpus.categories), corpus.short(_SHORT)
    short = short.take(np.flatnonzero(short.complete & (short.lengths > 2)))
    lacks = np.ones((len(short), size), np.float32)
    lacks[owners(short.offsets), short.tags] = 0
    shares = np.bincount(short.tags, minlength=size) / max(len(short.tags), 1)
    by_length = np.bincount(short.lengths)

    # Articles and subject pronouns are as widespread, but they are a few words that tend to open sentences.
    pairs, counts = np.unique(short.words.astype(np.int64) * size + short.tags, return_counts=True)
    commonest = np.zeros(size)
    np.maximum.at(commonest, pairs % size, counts / max(len(short.tags), 1))
    openers = np.bincount(short.tags[short.offsets[:-1]], minlength=size) / max(len(short), 1)
    barred = (openers > _OPENS_TOO_OFTEN * shares) & (commonest > _ONE_WORDS_SHARE * shares)

    best, best_score = np.zeros(size, bool), 0.0
    for first in np.flatnonzero((shares > _NEGLIGIBLE) & ~barred):
        chosen, score = np.zeros(size, bool), -np.inf
        while not (chosen | barred).all():
            # For each category that might join: the sentences that would lack the whole set, against chance.
            chance = np.maximum(1 - shares[chosen].sum() - shares, 0)[:, None] ** np.arange(len(by_length))
            lacking = lacks[:, chosen].prod(1) @ lacks
            scores = (chance @ by_length - lacking) / np.sqrt((chance * (1 - chance)) @ by_length + _LEAST_VARIANCE)
            newcomer = np.where(chosen | barred, -np.inf, scores).argmax() if chosen.any() else first
            if scores[newcomer] < _LEAST_RATIO * score + _LEAST_GAIN:
                break
            chosen[newcomer], score = True, scores[newcomer]
        if score > best_score:
            best, best_score = chosen, score
    return best


def _rule(kind: str, weight: float, *flags: str, **tags: list[str]) -> PriorRule:
    return PriorRule(kind, tags, list(flags), True, float(weight), [])
