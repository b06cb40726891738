"""From the senses of both directions to links, and how good links are."""

import numpy as np

from lateen.data.alignment import Bitext, Links, Senses
from lateen.data.arrays import Ints, owners, positions

THRESHOLD = 0.4
"""The least mean of a link's two posteriors. It is under a half, so that one word can be linked to several."""


def symmetrised(bitext: Bitext, forward: Senses, backward: Senses, threshold: float = THRESHOLD) -> Links:
    """The links whose mean posterior passes the threshold. `forward` generates the target."""
    pairs, source, target, posteriors = _candidates(bitext.target.offsets, forward, threshold)
    other_pairs, other_target, other_source, others = _candidates(bitext.source.offsets, backward, threshold)
    pairs, source, target = np.concatenate([[pairs, source, target], [other_pairs, other_source, other_target]], axis=1)
    width = max(source.max(initial=0), target.max(initial=0)) + 1
    _, first, link = np.unique((pairs * width + source) * width + target, return_index=True, return_inverse=True)
    kept = first[np.bincount(link, np.concatenate([posteriors, others]), len(first)) > 2 * threshold]
    return Links.of(len(bitext), pairs[kept], source[kept], target[kept])


def _candidates(offsets: Ints, senses: Senses, threshold: float) -> tuple[np.ndarray, ...]:
    tokens, slots = np.nonzero((senses.positions > 0) & (senses.posteriors > threshold / 100))
    given = senses.positions[tokens, slots] - 1
    return owners(offsets)[tokens], given, positions(offsets)[tokens], senses.posteriors[tokens, slots]


def link_scores(found: Links, gold: Links) -> dict[str, float | None]:
    """Percentages, as Och and Ney (2003) define them; None where nothing counts. Sure links are possible too."""
    hit = np.isin(gold.codes, found.codes, assume_unique=True)
    sure, possible, made, needed = int(hit[gold.sure].sum()), int(hit.sum()), len(found.sure), int(gold.sure.sum())

    def percent(part: int, whole: int) -> float | None:
        return 100 * part / whole if whole else None

    return {
        "precision": percent(possible, made),
        "recall": percent(sure, needed),
        "error_rate": percent(made + needed - sure - possible, made + needed),
        "sure_precision": percent(sure, made),
        "possible_recall": percent(possible, len(hit)),
    }
