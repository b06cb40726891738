"""Tu and Honavar's theorem, on grammars so small that all their trees can be listed."""

from itertools import combinations, product

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.data.curricula import Trees
from lateen.kernels.curricula import RuleNumbers, departure, rule_distance, sample_trees, tree_distance
from lateen.kernels.curricula.construction import wrong_way

RULES = RuleNumbers("abc")
SEEDS = range(60)


def subtrees(tag):
    """As (tags, heads from 0 or -1): at most one child a side, with a later tag than its head's."""
    halves = [([], []), *(tree for child in range(tag + 1, 3) for tree in subtrees(child))]
    for (left, left_heads), (right, right_heads) in product(halves, halves):
        at = len(left)
        heads = [*(at if h < 0 else h for h in left_heads), -1, *(at if h < 0 else h + at + 1 for h in right_heads)]
        yield [*left, tag, *right], heads


def all_trees():
    tags, heads = zip(*(tree for tag in range(3) for tree in subtrees(tag)), strict=True)
    return Trees(RULES.names, np.concatenate(tags), np.concatenate(heads) + 1, offsets_of(list(map(len, tags))))


TREES = all_trees()
DERIVATIONS = RULES.derivations(TREES)


def probabilities(grammar):
    return np.exp(DERIVATIONS.log_probabilities(grammar))


def incremental(seed, keep_ratios=True):
    """Grammars that take in the rules of one more tree at a time. Old rules keep their ratios, or merely fall."""
    random = np.random.default_rng(seed)
    target, known, grammars = random.uniform(0.05, 1, len(RULES)), np.zeros(len(RULES), bool), []
    for tree in random.permutation(len(TREES)):
        new = (RULES.tally(DERIVATIONS, np.arange(len(TREES)) == tree) > 0) & ~known
        known = known | new
        if new.any() and (keep_ratios or not grammars):
            grammars.append(RULES.normalised(target * known))
        elif new.any():
            old = grammars[-1] * np.where(RULES.totals(new * 1)[RULES.contexts], random.uniform(0.1, 1, len(new)), 1)
            grammars.append(old + RULES.normalised(target * new) * (1 - RULES.totals(old))[RULES.contexts])
    return grammars


def total_variation(first, second):
    return np.abs(probabilities(first) - probabilities(second)).sum() / 2


def test_the_listed_trees_are_all_of_a_grammars():
    assert len(TREES) == 36 + 4 + 1
    for grammar in incremental(0) + incremental(1, keep_ratios=False):
        assert probabilities(grammar).sum() == pytest.approx(1)


@pytest.mark.parametrize("keep_ratios", [True, False])
def test_no_stage_moves_away_from_a_later_grammar(keep_ratios):
    checked = 0
    for seed in SEEDS:
        for first, second, last in combinations(incremental(seed, keep_ratios), 3):
            assert rule_distance(RULES, first, last) >= rule_distance(RULES, second, last) - 1e-12
            assert total_variation(first, last) >= total_variation(second, last) - 1e-12
            checked += 1
    assert checked > 500


def test_the_theorem_fails_when_rules_may_rise_again():
    random, violations = np.random.default_rng(0), np.zeros(2)
    for seed in SEEDS:
        first, second, last = (RULES.normalised(g * random.random(len(g)) ** 3) for g in incremental(seed)[-3:])
        violations[0] += rule_distance(RULES, first, last) < rule_distance(RULES, second, last)
        violations[1] += total_variation(first, last) < total_variation(second, last)
    assert violations.all()


def test_rising_and_then_falling_is_enough_for_the_distance_between_rules():
    random, checked = np.random.default_rng(0), 0
    for _ in range(1500):
        grammars = np.zeros((4, len(RULES)))
        grammars[:, RULES.root] = random.dirichlet(np.ones(3), 4)
        if not wrong_way(grammars)[0].any():
            for first, second, last in combinations(grammars, 3):
                assert rule_distance(RULES, first, last) >= rule_distance(RULES, second, last) - 1e-12
            checked += 1
    assert checked > 10


def test_a_context_with_no_rules_adds_two():
    target = incremental(0)[-1]
    assert rule_distance(RULES, np.where(RULES.contexts == 0, 0, target), target) == pytest.approx(2)


def test_total_variation_is_exact_on_all_trees_and_close_on_sampled_ones():
    target = incremental(0)[-1]
    drawn = RULES.derivations(sample_trees(RULES, target, 5000, 0))
    for grammar in [*incremental(0), incremental(1)[-1]]:
        exact = total_variation(grammar, target)
        assert tree_distance(DERIVATIONS, grammar, target, probabilities(target)) == pytest.approx(exact)
        assert tree_distance(drawn, grammar, target) == pytest.approx(exact, abs=0.025)


def test_trees_are_drawn_with_their_probabilities():
    target = incremental(2)[-1]
    drawn = sample_trees(RULES, target, 10_000, 0, max_length=5)

    def spelt(trees):
        parts = (np.split(column, trees.offsets[1:-1]) for column in (trees.tags, trees.heads))
        return [(*tags.tolist(), *heads.tolist()) for tags, heads in zip(*parts, strict=True)]

    numbers = {tree: number for number, tree in enumerate(spelt(TREES))}
    seen = np.bincount([numbers[tree] for tree in spelt(drawn)], minlength=len(TREES))
    expected = probabilities(target) * (TREES.lengths <= 5)
    assert np.abs(seen / seen.sum() - expected / expected.sum()).sum() / 2 < 0.03


def test_each_measure_of_departure_sees_its_own_condition():
    def of(grammars):
        return departure(TREES, np.array([probabilities(grammar) for grammar in grammars]))

    assert of(incremental(3)) == pytest.approx([0] * 5, abs=1e-9)
    falling = of(incremental(3, keep_ratios=False))
    assert falling._replace(ratio_drift=0) == pytest.approx([0] * 5, abs=1e-9)
    assert falling.ratio_drift > 1e-4
    backwards = of(incremental(3)[::-1])
    assert min(backwards.lost_rules, backwards.rising) > 0.05
    first, *_, last = incremental(3)
    assert of([last, first, last]).wrong_way > 0.1
    assert departure(TREES, np.array([TREES.lengths == 4, TREES.lengths > 0]) * probabilities(last)).misfit > 0.1
