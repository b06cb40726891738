"""From the senses of both directions to links, and how good links are."""

import numpy as np

from lateen.data.alignment import MAX_ALIGNED, Beliefs, Bitext, Links
from lateen.data.arrays import owners, positions

THRESHOLD = 0.4
"""The least mean of a link's two posteriors. It is under a half, so that one word can be linked to several."""


def symmetrised(bitext: Bitext, forward: Beliefs, backward: Beliefs, threshold: float = THRESHOLD) -> Links:
    """The links whose mean posterior passes the threshold. `forward` generates the target."""
    source = np.concatenate([forward.positions, positions(bitext.source.offsets)[backward.tokens]])
    target = np.concatenate([positions(bitext.target.offsets)[forward.tokens], backward.positions])
    pairs = np.concatenate(
        [owners(bitext.target.offsets)[forward.tokens], owners(bitext.source.offsets)[backward.tokens]]
    )
    shape = len(bitext), MAX_ALIGNED, MAX_ALIGNED
    codes, link = np.unique(np.ravel_multi_index((pairs, source, target), shape), return_inverse=True)
    kept = codes[np.bincount(link, np.concatenate([forward.posteriors, backward.posteriors])) > 2 * threshold]
    pairs, source, target = np.array(np.unravel_index(kept, shape), np.int32)
    return Links.of(len(bitext), pairs, source, target)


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
