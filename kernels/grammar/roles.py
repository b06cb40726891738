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

_RARE = 3
_SHORT = 20


def structural_bias(corpus: Corpus) -> Prior:
    size, names = len(corpus.categories), corpus.categories.tags
    text = ring_of(corpus, corpus.tags, size)
    tokens = np.bincount(text, minlength=size + 2) + 0.5

    def mean(values: Floats | Bools) -> Floats:
        return (np.bincount(text, values, size + 2) / tokens)[:size]

    pairs = np.bincount(text * (size + 2) + np.roll(text, -1), minlength=(size + 2) ** 2).reshape(size + 2, -1)
    association = np.log((pairs + 1) / (np.outer(tokens, tokens) / len(text) + 1))
    optional = np.clip(1 + mean(association[np.roll(text, 1), np.roll(text, -1)]), 0, 1)
    as_head = np.exp(-1.5 * optional)

    predicates = find_predicates(corpus)
    is_rare = np.bincount(corpus.words)[corpus.words] <= _RARE
    openness = np.bincount(corpus.tags, is_rare, size) / tokens[:size] / max(is_rare.mean(), 1e-9)
    closed = np.exp(-((openness / 0.4) ** 2)) * ~predicates
    gaps_a_word = len(text) / len(corpus.tags) - 1

    verbs = [name for name, chosen in zip(names, predicates, strict=True) if chosen]
    rules = [_rule("length", 0.7), _rule("root", 0.05, "complete")]
    rules += [_rule("root", 20, "complete", head=verbs), _rule("arc", 0.3, "left", head=verbs, child=verbs)]
    for towards, away, step in ("right", "left", 1), ("left", "right", -1):
        leaning = closed * np.clip(1.5 - mean(np.roll(text, -step) >= size) / gaps_a_word / 0.3, 0, 1)
        in_text = np.append(leaning, [0, 0])[text]
        inner = np.clip(2 * mean(np.roll(in_text, step)) / max(in_text.mean(), 1e-9) - 0.6, 0, 1)
        governing = leaning * (1 - inner)
        as_head = np.minimum(as_head ** (1 - governing), 0.1 ** (leaning * inner))
        for category in np.flatnonzero(governing > 0.01):
            head, degree = [names[category]], governing[category]
            rules += [_rule("stop", 0.05**degree, towards, head=head, edge=[BOUNDARY])]
            rules += [_rule("go", 0.1**degree, away, head=head)]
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
    barred = (openers > 1.2 * shares) & (commonest > 0.1 * shares)

    best, best_score = np.zeros(size, bool), 0.0
    for first in np.flatnonzero((shares > 0.01) & ~barred):
        chosen, score = np.zeros(size, bool), -np.inf
        while not (chosen | barred).all():
            # For each category that might join: the sentences that would lack the whole set, against chance.
            chance = np.maximum(1 - shares[chosen].sum() - shares, 0)[:, None] ** np.arange(len(by_length))
            lacking = lacks[:, chosen].prod(1) @ lacks
            scores = (chance @ by_length - lacking) / np.sqrt((chance * (1 - chance)) @ by_length + 5)
            newcomer = np.where(chosen | barred, -np.inf, scores).argmax() if chosen.any() else first
            if scores[newcomer] < 1.03 * score + 0.1:
                break
            chosen[newcomer], score = True, scores[newcomer]
        if score > best_score:
            best, best_score = chosen, score
    return best


def _rule(kind: str, weight: float, *flags: str, **tags: list[str]) -> PriorRule:
    return PriorRule(kind, tags, list(flags), True, float(weight), [])
