"""What a treebank's gold trees say of the curriculum by length."""

from typing import Any

import numpy as np

from lateen.data.arrays import owners
from lateen.data.curricula import Trees
from lateen.kernels.curricula.construction import departure, rule_distance, stage_grammars, wrong_way
from lateen.kernels.curricula.orders import by_length, weights_of
from lateen.kernels.curricula.rules import RuleNumbers


def analyse(trees: Trees) -> dict[str, Any]:
    """Columns for the `rules` that occur and for the `stages`, `probabilities` [rule, stage], and the `departure`."""
    rules, weights = RuleNumbers(trees.names), weights_of(by_length(trees.lengths))
    derivations = rules.derivations(trees)
    grammars, frequencies = stage_grammars(rules, derivations, weights), rules.tally(derivations)
    used, lengths = np.flatnonzero(frequencies), np.unique(trees.lengths)

    # Each sentence counts once for a rule, however often it uses it.
    rule, sentence = np.divmod(np.unique(derivations.rules * len(trees) + owners(derivations.offsets)), len(trees))
    users = np.split(trees.lengths[sentence], np.searchsorted(rule, used[1:]))
    first_lengths = np.array([sizes.min() for sizes in users])
    astray, movement = wrong_way(grammars[:, used])
    heads, descriptions = np.array(rules.descriptions())[used].T.tolist()
    return {
        "rules": {
            "head": heads,
            "rule": descriptions,
            "frequency": frequencies[used].astype(int),
            "first_length": first_lengths,
            "last_length": np.array([sizes.max() for sizes in users]),
            "mean_length": np.array([sizes.mean() for sizes in users]),
            "sd_length": np.array([sizes.std() for sizes in users]),
            "wrong_way": astray / movement,
        },
        "stages": {
            "length": lengths,
            "sentences": weights.sum(1).astype(int),
            "new_rules": np.bincount(first_lengths, minlength=lengths[-1] + 1)[lengths],
            "d1_to_last": np.array([rule_distance(rules, grammar, grammars[-1]) for grammar in grammars]),
        },
        "probabilities": grammars[:, used].T,
        "departure": departure(trees, weights)._asdict(),
    }
