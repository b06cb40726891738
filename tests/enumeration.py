"""Every projective tree of a short sentence, and its probability straight from the models' definitions."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from lateen.data.arrays import offsets_of
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.grammar import Counts


@cache
def projective_trees(n):
    """Heads from 1, with 0 for the root."""
    return [heads for heads in product(range(n + 1), repeat=n) if heads.count(0) == 1 and _is_projective(heads)]


def ancestors(heads, word):
    """The word and those above it, from 0; cut short in a cycle."""
    found = [word]
    while heads[found[-1]] and len(found) <= len(heads):
        found.append(heads[found[-1]] - 1)
    return found


def _is_projective(heads):
    chains = [ancestors(heads, word) for word in range(len(heads))]
    subtrees = [[word for word, chain in enumerate(chains) if head in chain] for head in range(len(heads))]
    return all(len(chain) <= len(heads) for chain in chains) and all(s[-1] - s[0] + 1 == len(s) for s in subtrees)


def obeys(heads, fragments, constraint):
    if constraint == "none":
        return True
    leaving = [d for d, h in enumerate(heads) if h == 0 or fragments[h - 1] != fragments[d]]
    if len(leaving) != len(set(fragments)):
        return False
    return constraint == "loose" or all(heads[d] == 0 or heads[d] - 1 in leaving for d in leaving)


def story(heads):
    """The generative story: ("root", h), ("child", h, side, d, is later) and ("stop", h, side, edge or None, goes)."""
    yield "root", heads.index(0)
    for h, side in product(range(len(heads)), (0, 1)):
        edge = None
        for d in range(h + 1, len(heads)) if side else range(h - 1, -1, -1):
            if heads[d] == h + 1:
                yield "stop", h, side, edge, 1
                yield "child", h, side, d, int(edge is not None)
                edge = (max if side else min)(word for word in range(len(heads)) if d in ancestors(heads, word))
        yield "stop", h, side, edge, 0


def cells(heads, sentence):
    """Each decision as a table of `Counts` and an index into it."""
    tags, fragments, complete = sentence.tags, sentence.fragments, int(sentence.complete[0])
    for kind, h, *rest in story(heads):
        if kind == "root":
            yield kind, (complete, tags[h])
        elif kind == "child":
            side, d, later = rest
            yield kind, (tags[h], side, int(fragments[h] != fragments[d]), tags[d], later)
        else:
            side, edge, goes = rest
            yield kind, (tags[h], side, complete, len(sentence.categories) if edge is None else tags[edge], goes)


def smoothed_model(counts, model):
    """The probability of a cell, by pooling the counts of all cells that the model cannot tell from it."""
    size = len(counts.categories)

    def seen(kind, index):
        if kind == "root":
            return (index[0] if model.complete or model.uniform_fragment_root else None,), index[1]
        if kind == "child":
            head, side, across, child, later = index
            return (head, side, across and model.across, later and model.valence), child
        head, side, complete, edge, goes = index
        word = head if edge == size or model.stop_by == "head" else edge if model.stop_by == "edge" else (head, edge)
        return (word, side, edge == size, complete and model.complete), goes

    outcomes, contexts = Counter(), Counter()
    for kind in "root", "child", "stop":
        for index, count in np.ndenumerate(getattr(counts, kind)):
            outcomes[kind, *seen(kind, index)] += count
            contexts[kind, seen(kind, index)[0]] += count

    def probability(kind, index):
        if kind == "root" and model.uniform_fragment_root and not index[0]:
            return 1 / size
        context, outcome = seen(kind, index)
        choices = 2 if kind == "stop" else size
        return (outcomes[kind, context, outcome] + model.smoothing) / (
            contexts[kind, context] + choices * model.smoothing
        )

    return probability


def random_corpus(rng, lengths, tags="ABC", marks=0.3):
    offsets = offsets_of(lengths)
    after_mark = rng.random(offsets[-1]) < marks
    after_mark[offsets[:-1][np.array(lengths) > 0]] = False
    words, numbers = (rng.integers(limit, size=offsets[-1], dtype=np.int32) for limit in (2, len(tags)))
    open_heads, complete = np.full(offsets[-1], -1, np.int32), rng.random(len(lengths)) < 0.6
    return Corpus(["x", "y"], Categories.of_tags(list(tags)), words, numbers, after_mark, open_heads, offsets, complete)


def random_counts(rng, categories, model):
    empty = Counts.empty(categories, model)
    return empty.with_tables(
        **{name: rng.gamma(0.5, 8, getattr(empty, name).shape) for name in ("root", "child", "stop")}
    )


def each_sentence(corpus):
    return [corpus.take(np.array([number])) for number in range(len(corpus))]


def each_tree(heads, corpus):
    return [tuple(part.tolist()) for part in np.split(heads, corpus.offsets[1:-1])]
