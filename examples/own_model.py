"""A model with its own M-step: `luigi --module lateen.workflows GIFJ --model own_model.SPARSE`."""

import numpy as np
from scipy.special import digamma

from lateen.data.arrays import Floats
from lateen.workflows.grammar.models import RuleCounts, define_model


def variational_bayes(counts: RuleCounts) -> Floats:
    """Under a sparse Dirichlet prior, rare rules lose about half a count. The weights sum to less than 1."""
    outcomes, (context,) = counts.model.parsed[counts.kind][0]
    alpha = counts.model.smoothing
    seen = counts.total(*outcomes, *context) + alpha
    possible = counts.total(*context) + alpha * counts.choices(outcomes, context)
    return np.exp(digamma(seen) - digamma(possible))


SPARSE = define_model(
    "sparse",
    root="child | complete",
    child="child | head_word side valence",
    stop="decision | head side valence distance",
    smoothing=0.25,
    words=30,
    m_step=variational_bayes,
)
