"""Finding where a parallel text is out of step. A sentence and its translation are long or short together."""

import numpy as np

from lateen.data.arrays import Bools, Floats, owners
from lateen.data.errors import counted, notify
from lateen.data.treebank import Treebank

_CORRELATION, _LOOSE_PAIRS = 0.85, 0.03
"""Of the lengths of translations, and the share of them whose lengths say nothing."""
_COST_OF_A_SLIP = 7.0
"""In nats, for going out of step or back."""
_LONGEST_PHRASE = 3
"""The lengths of a glossary's entries say little."""
_NEIGHBOURS = 10
_LONGEST_SHIFT = 200
_UNRELATED, _RELATED = 0.35, 0.55
_PAIRS_TO_JUDGE_ALL = 200


def out_of_step(source: Treebank, target: Treebank) -> Bools:
    """Which pairs lie in a stretch where the sides do not translate each other. Says where each such begins."""
    if source.derived.get("out of step", (None,))[0] is not target:
        slipped = np.zeros(len(source), bool)
        for start, end in slips(source, target):
            slipped[start:end] = True
            place = f"{target.files[start]}:{target.first_lines[start]}"
            reach = "to the end" if end == len(source) else f"up to line {source.first_lines[end]}"
            cause = f"from about here {reach}, the sentences do not match those from {place}; is one missing?"
            if slipped.all():
                raise source.sentence(start).error(0, cause)
            notify(source.sentence(start).error(0, f"{cause} Nothing is learned from {counted(end - start, 'pair')}"))
        source.derived["out of step"] = target, slipped
    return source.derived["out of step"][1]


def slips(source: Treebank, target: Treebank) -> list[tuple[int, int]]:
    """The first pair of each stretch that is out of step, and the pair after its last."""
    shorter, longer = np.sort([source.lengths, target.lengths], axis=0)
    pairs = np.flatnonzero((shorter > 0) & (longer > _LONGEST_PHRASE))
    if len(pairs) <= 2 * _NEIGHBOURS:
        return []
    x, y = (_standardised(_characters(side)[pairs]) for side in (source, target))
    doubted = _likeliest_slips(_evidence(x, y))
    edges = np.flatnonzero(np.diff(doubted, prepend=False, append=False)).reshape(-1, 2)
    rest_matches = _correlation(x[~doubted], y[~doubted]) > _RELATED and np.count_nonzero(~doubted) > 2 * _NEIGHBOURS
    # Lengths may be alike throughout, or the translation free: then they show nothing.
    found = [
        (int(pairs[start]) if start else 0, int(pairs[end]) if end < len(pairs) else len(source))
        for start, end in edges
        if _correlation(x[start:end], y[start:end]) < _UNRELATED and (rest_matches or _match_shifted(x, y, start, end))
    ]
    if not found and len(pairs) >= _PAIRS_TO_JUDGE_ALL and x.any() and y.any() and _correlation(x, y) < _UNRELATED / 2:
        cause = f"the lengths of these sentences are unrelated to those of {target.files[0]}; is it their translation?"
        notify(source.sentence(0).error(0, cause))
    return found


def _characters(side: Treebank) -> Floats:
    forms = side.column("forms")
    widths = np.array([len(form) + 1 for form in forms.names])[forms.numbers]
    return np.bincount(owners(side.offsets), widths, len(side)).astype(float)


def _standardised(lengths: Floats) -> Floats:
    """Logs, less the mean of their neighbours, since a genre is long or short on both sides even out of step."""
    logs, window = np.log(lengths), np.ones(2 * _NEIGHBOURS + 1)
    rest = logs - np.convolve(logs, window, "same") / np.convolve(np.ones(len(logs)), window, "same")
    # In a text that is sorted by length, a sentence is like its neighbours, and a slip would not show.
    return rest / rest.std() if rest.std() > logs.std() / 3 + 1e-6 else np.zeros(len(logs))


def _evidence(x: Floats, y: Floats) -> Floats:
    """For each pair, the log odds of a normal with correlated sides against one with independent sides."""
    r = _CORRELATION
    odds = (2 * r * x * y - r**2 * (x**2 + y**2)) / (2 * (1 - r**2)) - np.log(1 - r**2) / 2
    return np.minimum(np.logaddexp(odds + np.log(1 - _LOOSE_PAIRS), np.log(_LOOSE_PAIRS)), 1.5)


def _likeliest_slips(evidence: Floats) -> Bools:
    """Viterbi over two states, kept as the lead of being in step over being out of it."""
    lead, leads = 0.0, []
    for step in evidence.tolist():
        leads.append(lead := min(max(lead, -_COST_OF_A_SLIP), _COST_OF_A_SLIP) + step)
    slipped, state = [], lead < 0
    for lead in reversed(leads):
        slipped.append(state := lead < 0 if abs(lead) > _COST_OF_A_SLIP else state)
    return np.array(slipped[::-1])


def _match_shifted(x: Floats, y: Floats, start: int, end: int) -> bool:
    """Whether the start of a stretch matches the other side some pairs away, by more than chance would have it."""
    ours = x[start : min(end, start + 1000)]
    for first in range(start - _LONGEST_SHIFT, start + _LONGEST_SHIFT):
        theirs = y[max(first, 0) : max(first + len(ours), 0)]
        shared = ours[max(-first, 0) :][: len(theirs)]
        if _correlation(shared, theirs) > max(_RELATED, 4.5 / np.sqrt(len(theirs) + 1)):
            return True
    return False


def _correlation(x: Floats, y: Floats) -> float:
    """About 0, which is their mean."""
    return float(x @ y / np.sqrt((x @ x) * (y @ y) + 1e-12))
