"""Curricula that are built with knowledge of the target. An order gives each sentence its stage of entry, from 0."""

from collections import defaultdict
from itertools import pairwise
from math import fsum

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.curricula.rules import Derivations


def rule_by_rule(derivations: Derivations, random: np.random.Generator, target: Floats | None = None) -> Ints:
    """Each stage adds as few rules as will let in a sentence.

    With a target this is Ideal, which picks the rules that let in the most sentences, and then the likeliest.
    Without one it is Sub-Ideal, which picks at random.
    """
    missing = [set(derivations.rules[start:end].tolist()) for start, end in pairwise(derivations.offsets)]
    waiting, entries, stage = dict(enumerate(missing)), np.zeros(len(missing), int), 0
    while waiting:
        fewest = min(map(len, waiting.values()))
        admitted = defaultdict(list)
        for sentence, rules in waiting.items():
            if len(rules) == fewest:
                admitted[frozenset(rules)].append(sentence)
        candidates = list(admitted)
        if target is not None:
            merits = [(len(admitted[rules]), fsum(np.log(target[list(rules)]))) for rules in candidates]
            best = max(merits)
            candidates = [rules for rules, merit in zip(candidates, merits, strict=True) if merit == best]
        added = candidates[random.integers(len(candidates))]
        for sentence in admitted[added]:
            entries[sentence] = stage
            del waiting[sentence]
        for rules in waiting.values():
            rules -= added
        stage += 1
    return entries


def shuffled(sentences: int, stages: int, random: np.random.Generator) -> Ints:
    """[sentence]: the stage at which it comes in, drawn so that all stages are of one size."""
    return random.permutation(sentences) * stages // sentences


def by_length(lengths: Ints) -> Ints:
    """[sentence]: the stage at which it comes in, with a stage for each length."""
    return np.unique(lengths, return_inverse=True)[1]


def merged(entries: Ints, least: int = 10) -> Ints:
    """Join consecutive stages until each lets in `least` sentences. A short remainder joins the last."""
    stages, finished, size = [], 0, 0
    for newcomers in np.bincount(entries):
        stages.append(finished)
        size += newcomers
        if size >= least:
            finished, size = finished + 1, 0
    return np.minimum(stages, max(finished - 1, 0))[entries]


def seven_orders(
    derivations: Derivations, lengths: Ints, target: Floats, draws: int, random: np.random.Generator
) -> dict[str, list[Ints]]:
    """Tu and Honavar's curricula, with `draws` of each that is random."""
    ideal = rule_by_rule(derivations, random, target)
    streams = random.spawn(draws)  # So that more draws leave the first ones, and their cached stages, as they were.
    fine = {
        "Ideal": [ideal],
        "Sub-Ideal": [rule_by_rule(derivations, stream) for stream in streams],
        "Random": [shuffled(len(ideal), int(ideal.max()) + 1, stream) for stream in streams],
    }
    coarse = {f"{name}-10": [merged(entries) for entries in orders] for name, orders in fine.items()}
    return fine | coarse | {"Length-based": [by_length(lengths)]}


def weights_of(entries: Ints) -> Floats:
    """An order as weights, [stage, sentence]."""
    return (entries <= np.arange(entries.max() + 1)[:, None]).astype(float)
