"""A network of one's own, with a new transform.

PYTHONPATH=examples luigi --module own_network Pruning --local-scheduler
"""

import numpy as np

from lateen.data.grammar import DBM3, Counts
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.networks import adaptor, fj
from lateen.workflows.grammar.operators import ablate, lateen_em, lexicalised
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, combine, scope, transform
from lateen.workflows.stages.options import number_option


@transform
def prune(counts: Counts, share: float) -> Counts:
    """Forget the children that a head takes less than this share of the time."""
    totals = counts.table("child").total("head side across valence")
    return counts.with_tables(child=np.where(counts.child >= share * totals, counts.child, 0))


def shake(counts: Stage, view: Stage, share: float) -> Stage:
    """Fork into two ways of forgetting, learn again from each, and join."""
    forks = [prune(counts, share), ablate(counts, ["stop"])]
    return combine(lexicalised(view), [lateen_em(fork, view, DBM3) for fork in forks])


class Pruning(NetworkJob):
    """Fork/join, and then rounds of forgetting and learning again."""

    rounds = number_option(2, "How often to shake the grammar.")
    share = number_option(0.1, "Children rarer than this are forgotten.", 0, 1)

    def network(self, text: Text) -> Stage:
        counts = fj(text)
        for number in range(1, self.rounds + 1):
            with scope(f"round {number}"):
                counts = shake(counts, text.split(15), self.share)
        return adaptor(counts, text)
