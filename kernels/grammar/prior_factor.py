"""A prior as a factor of the chart. It multiplies a tree's weight, and nothing is renormalised."""

from functools import lru_cache

import numpy as np

from lateen.data.arrays import Floats, Ints, owners, positions
from lateen.data.corpus import Corpus
from lateen.data.grammar.prior import BOUNDARY, Prior, PriorRule
from lateen.kernels.chart import Codes, Factor

_LONGEST = 24
"""Longer arcs weigh as much as one of this length."""

_AXES = {
    "root": ("complete", "head", "column"),
    "arc": ("head", "side", "across", "child", "column"),
    "decision": ("head", "side", "edge", "next", "column"),
}
_FLAGS = {
    "left": ("side", 0),
    "right": ("side", 1),
    "incomplete": ("complete", 0),
    "complete": ("complete", 1),
    "within": ("across", 0),
    "across": ("across", 1),
    "first": ("column", 0),
    "later": ("column", 1),
    "stop": ("column", 0),
    "go": ("column", 1),
}


def prior_factor(prior: Prior, corpus: Corpus, first_rule: int) -> tuple[Factor, Floats]:
    """The factor, and the weights of its rules, which are numbered from `first_rule`."""
    names = _tag_names(prior)
    size, words = len(names), len(corpus.tags)
    other, boundary = size - 2, size - 1
    tags = np.array([names.index(tag) if tag in names else other for tag in corpus.categories.tags], int)[corpus.tags]
    root, arc, decision = _tables(prior)
    first_arc, first_decision = first_rule + root.size // 2, first_rule + (root.size + arc.size) // 2

    place, lengths = positions(corpus.offsets), corpus.lengths[owners(corpus.offsets)]
    beyond: Ints = np.where([place == 0, place == lengths - 1], boundary, [np.roll(tags, 1), np.roll(tags, -1)])
    head_side = 2 * tags + np.arange(2)[:, None]
    arcs = Codes.of(
        words,
        head=first_arc + head_side * 2 * size * _LONGEST,
        other=tags * _LONGEST,
        own=first_rule + corpus.complete[owners(corpus.offsets)] * size + tags,
        by_distance=np.arange(-1, _LONGEST),
        across=size * _LONGEST,
    )
    head = first_decision + head_side * size * size
    decisions = Codes.of(words, head=head, other=tags * size + beyond, own=head + boundary * size + beyond)
    return Factor(arcs, decisions), np.concatenate([table.reshape(-1, 2) for table in (root, arc, decision)])


def _tag_names(prior: Prior) -> list[str]:
    return [*prior.tags, "<any other>", BOUNDARY]


@lru_cache(maxsize=1)
def _tables(prior: Prior) -> tuple[Floats, Floats, Floats]:
    names = _tag_names(prior)
    size = len(names)
    root, decision = np.ones((2, size, 2)), np.ones((size, 2, size, size, 2))
    arc, length = np.ones((2, size, 2, 2, size, 2))
    tables = {"root": root, "arc": arc, "length": length, "stop": decision, "go": decision}
    for rule in prior.rules:
        table = tables[rule.kind]
        cells = _cells(rule, table, names)
        table[cells] = rule.weight * (table[cells] if rule.multiplies else 1)
    return root, arc[..., None, :] * length[..., None, :] ** np.arange(_LONGEST)[:, None], decision


def _cells(rule: PriorRule, table: Floats, names: list[str]) -> tuple[Ints, ...]:
    axes = _AXES[{"length": "arc", "stop": "decision", "go": "decision"}.get(rule.kind, rule.kind)]
    chosen = {role: sorted({names.index(tag) for tag in tags}) for role, tags in rule.tags.items()}
    for axis, value in (_FLAGS[flag] for flag in [*rule.flags, rule.kind] if flag in _FLAGS):
        chosen.setdefault(axis, []).append(value)
    return np.ix_(*(chosen.get(axis, range(length)) for axis, length in zip(axes, table.shape, strict=True)))
