"""A prior as a factor of the chart. It multiplies a tree's weight, and nothing is renormalised."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.grammar.prior import BOUNDARY, Prior, PriorRule
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, Weights

# Arc lengths fall into buckets, two for each doubling.
_DOUBLINGS = np.minimum(np.rint(2 * np.log2(np.maximum(np.arange(MAX_WORDS), 1))), 10) / 2
_BUCKET_DOUBLINGS, _BUCKETS = np.unique(_DOUBLINGS, return_inverse=True)

# The tags that each kind of rule looks at: the word's own, and those of the words before and after it.
_HEAD, _CHILD = ("head", "head-before", "head-after"), ("child", "before", "after")
_ROOT = ("head", "before", "after")
_FEW_TAGS = 24


class _Kinds(NamedTuple):
    """Words that meet the same rules' conditions are of one kind, which keeps the tables small."""

    of_word: Ints
    meets: Bools
    """[rule, kind]"""


def prior_factor(prior: Prior, corpus: Corpus) -> tuple[Factor, Weights]:
    """The codes of a prior's rules for a corpus's words, and the weights that they index."""
    names = (*dict.fromkeys(corpus.categories.tags), BOUNDARY)
    size, tags = len(names), np.array([names.index(tag) for tag in corpus.categories.tags], int)[corpus.tags]
    # A word's context is its tag, and those before and after it in its fragment.
    starts = corpus.after_mark.copy()
    starts[corpus.offsets[:-1][corpus.lengths > 0]] = True
    before = np.where(starts, size - 1, np.roll(tags, 1))
    context_of = (tags * size + before) * size + np.where(np.roll(starts, -1), size - 1, np.roll(tags, -1))
    if size <= _FEW_TAGS:
        (arcs, decisions, _), weights = _for_every_context(prior, names)
    else:
        contexts, context_of = np.unique(context_of, return_inverse=True)
        (arcs, decisions, _), weights = _for_contexts(prior, names, contexts)
    arcs, decisions = arcs.take(context_of), decisions.take(context_of)
    arcs.own[:] += np.repeat(corpus.complete, corpus.lengths)
    return Factor(arcs, decisions), weights


@lru_cache(4)
def _for_every_context(prior: Prior, names: tuple[str, ...]) -> tuple[Factor, Weights]:
    """This serves every view and shard."""
    return _for_contexts(prior, names, np.arange(len(names) ** 3))


def _for_contexts(prior: Prior, names: tuple[str, ...], contexts: Ints) -> tuple[Factor, Weights]:
    """The factor of an incomplete input that has a word in each context."""
    size, words, sides = len(names), len(contexts), np.arange(2)[:, None]
    columns = np.unravel_index(contexts, (size, size, size))

    def kinds(rules: list[PriorRule], roles: tuple[str | None, ...]) -> _Kinds:
        meets = np.ones((len(rules) + 1, len(contexts)), bool)
        for row, rule in zip(meets, rules, strict=False):
            for role, column in zip(roles, columns, strict=True):
                if role in rule.tags:
                    row &= np.array([name in rule.tags[role] for name in names])[column]
        signatures = np.ascontiguousarray(np.packbits(meets, axis=0).T)
        _, examples, kind = np.unique(signatures.view(f"V{signatures.shape[1]}")[:, 0], True, True)
        return _Kinds(kind, meets[:, examples])

    def of_kind(*wanted: str) -> list[PriorRule]:
        return [rule for rule in prior.rules if rule.kind in wanted and not rule.when]

    roots = kinds(rules := of_kind("root"), _ROOT)
    root = _table(rules, roots, ("incomplete", "complete"), ("", ""))

    heads, children = kinds(rules := of_kind("arc", "length"), _HEAD), kinds(rules, _CHILD)
    axes = heads, ("left", "right"), ("within", "across"), children, ("arc", "length"), ("first", "later")
    weight, per_doubling = np.split(_table(rules, *axes), 2, axis=4)
    arc = weight * per_doubling ** _BUCKET_DOUBLINGS[:, None]

    # An edge's `next` word is the one beyond it. Halves with no child have the last kind of edge.
    deciders = kinds(rules := of_kind("stop", "go"), ("head", None, None))
    by_side = [("edge", "next", None), ("edge", None, "next")], [(None, "next", None), (None, None, "next")]
    edges, bare = ([kinds(rules, roles) for roles in pair] for pair in by_side)
    childless = np.array([*(BOUNDARY in rule.tags.get("edge", [BOUNDARY]) for rule in rules), True])[:, None]
    meets = [*(found.meets for found in edges), *(found.meets & childless for found in bare)]
    numbers = np.cumsum([0, *(part.shape[1] for part in meets)])
    edge_of = np.array([found.of_word + number for found, number in zip([*edges, *bare], numbers, strict=False)])
    decision = _table(rules, deciders, ("left", "right"), _Kinds(edge_of, np.hstack(meets)), ("stop", "go"))

    first_arc, first_decision = FIRST_RULE + root.size // 2, FIRST_RULE + (root.size + arc.size) // 2
    across = arc.shape[3] * arc.shape[4]
    arcs = Codes.of(
        words,
        head=first_arc + (2 * heads.of_word + sides) * 2 * across,
        other=children.of_word * arc.shape[4],
        own=FIRST_RULE + 2 * roots.of_word,
        by_distance=_BUCKETS,
        across=across,
    )
    head = first_decision + (2 * deciders.of_word + sides) * numbers[-1]
    decisions = Codes.of(words, head=head, other=edge_of[:2], own=head + edge_of[2:])
    return Factor(arcs, decisions), Weights(root, arc, decision)


def _table(rules: list[PriorRule], *axes: _Kinds | tuple[str, str]) -> Floats:
    """Apply the rules in order. An axis is over kinds of word, or over two flags of which a rule may name one."""
    table = np.ones([axis.meets.shape[1] if isinstance(axis, _Kinds) else 2 for axis in axes])
    for number, rule in enumerate(rules):
        flags = {rule.kind, *rule.flags}
        masks = [
            axis.meets[number]
            if isinstance(axis, _Kinds)
            else [flag in flags or flags.isdisjoint(axis) for flag in axis]
            for axis in axes
        ]
        cells = np.ix_(*masks)
        table[cells] = rule.weight * (table[cells] if rule.multiplies else 1)
    return table.clip(1e-30, 1e30)
