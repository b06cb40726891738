"""The two distances of Tu and Honavar's theorem, and how far a curriculum is from incremental construction."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.curricula import Trees
from lateen.kernels.curricula.rules import Derivations, RuleNumbers


def rule_distance(rules: RuleNumbers, grammar: Floats, target: Floats) -> float:
    """The L1 distance over the target's contexts. One that the grammar lacks has a dummy rule, and so adds 2."""
    gaps = rules.totals(np.abs(grammar - target)) + (rules.totals(grammar) == 0)
    return float(gaps[rules.totals(target) > 0].sum())


def tree_distance(trees: Derivations, grammar: Floats, target: Floats, weights: Floats | None = None) -> float:
    """The total variation between distributions over trees, estimated from trees that were drawn from the target.

    It is exact if they are all of the target's trees, with their probabilities as `weights`.
    """
    log_ratios = trees.log_probabilities(grammar) - trees.log_probabilities(target)
    return float(np.average(1 - np.exp(np.minimum(log_ratios, 0)), weights=weights))


def stage_grammars(rules: RuleNumbers, trees: Derivations, weights: Floats) -> Floats:
    """[stage, rule]: the relative frequencies in trees that are weighted as [stage, sentence] says."""
    return rules.normalised(np.array([rules.tally(trees, stage) for stage in weights]))


def wrong_way(grammars: Floats) -> tuple[Floats, Floats]:
    """For each rule, how far it falls before its peak and rises after it; and how far it moves in all."""
    moves = np.diff(grammars, axis=0, prepend=0)
    climbing = np.arange(len(grammars))[:, None] <= grammars.argmax(0)
    return np.maximum(np.where(climbing, -moves, moves), 0).sum(0), np.abs(moves).sum(0)


class Departure(NamedTuple):
    """How far a curriculum is from each condition of incremental construction: from 0, where it holds, to 1."""

    misfit: float
    """Each stage is a grammar's distribution: the mean total variation between its weights and those that would be."""
    lost_rules: float
    """The rule sets are nested: the share of rules that a stage drops."""
    ratio_drift: float
    """Rules keep their ratios: the mean total variation in a context, among a stage's rules, from the last stage."""
    rising: float
    """Weaker, no rule rises once it is there: the share of all movement that does."""
    wrong_way: float
    """Weaker still, each rule rises and then falls: the share of all movement that does otherwise."""


def departure(trees: Trees, weights: Floats) -> Departure:
    """Measure a curriculum, given as weights [stage, sentence], on sentences whose trees are known."""
    rules = RuleNumbers(trees.names)
    derivations, weights = rules.derivations(trees), weights[weights.any(1)]
    grammars = stage_grammars(rules, derivations, weights)
    present, moves = grammars > 0, np.diff(grammars, axis=0)
    drift = rules.totals(np.abs(grammars - rules.normalised(grammars[-1] * present))) / 2
    astray, movement = (part.sum() for part in wrong_way(grammars))
    misfits = [_misfit(derivations, *stage, weights[-1], grammars[-1]) for stage in zip(weights, grammars, strict=True)]
    return Departure(
        misfit=float(np.mean(misfits)),
        lost_rules=float((present[:-1] & ~present[1:]).any(0).sum() / present.any(0).sum()),
        ratio_drift=float(drift[rules.totals(grammars) > 0].mean()),
        rising=float(moves[present[:-1] & (moves > 0)].sum() / movement),
        wrong_way=float(astray / movement),
    )


def _misfit(trees: Derivations, weights: Floats, grammar: Floats, last_weights: Floats, last: Floats) -> float:
    """Trees of the last grammar become another's when they are weighted by the ratio of their probabilities."""
    kept = last_weights > 0
    log_ratios = trees.log_probabilities(grammar)[kept] - trees.log_probabilities(last)[kept]
    if log_ratios.max() == -np.inf:
        return 1.0
    expected = last_weights[kept] * np.exp(log_ratios - log_ratios.max())
    return float(1 - np.minimum(expected / expected.sum(), weights[kept] / weights.sum()).sum())
