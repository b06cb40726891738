"""The morphological features that say most about attachment, as a bit each."""

import re

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.column import Column

CASES = ("Nom", "Acc", "Gen", "Dat", "Erg", "Abs", "(?!Nom|Acc|Gen|Dat|Erg|Abs)")
FEATURES = (
    *(f"Case={case}" for case in CASES),
    *(f"VerbForm={form}" for form in ("Fin", "(Inf|Sup)", "Part", "Conv", "(Ger|Vnoun)")),
    *(f"PronType={kind}" for kind in ("Rel", "Int", "Prs", "Art", "Dem")),
    *("Poss=Yes", r"\w+\[psor\]", "Reflex=Yes", "Polarity=Neg", "Mood=", "Mood=Imp", "Voice=Pass", "Person=[12]"),
    *("Number=Plur", "Definite=Cons", r"\w+="),
)
_PATTERNS = [re.compile(rf"(^|\|){feature}") for feature in FEATURES]


def feature_bits(features: Column) -> Ints:
    """For each token, given its FEATS."""
    bits = [sum(1 << place for place, one in enumerate(_PATTERNS) if one.search(text)) for text in features.names]
    return np.array(bits, np.int32)[features.numbers]
