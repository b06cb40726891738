"""Carrying a translation's tags, arcs and labels over the links between its words and the text's.

The weights are those of log-linear models that join each kind of evidence to a mender's probabilities. They were fitted
on translated donors that the mender had not met.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from lateen.data.alignment import Beliefs, Bitext
from lateen.data.arrays import Bools, Floats, Ints, offsets_of, owners
from lateen.data.draft.donors import LABELS
from lateen.data.draft.inputs import Analysis
from lateen.data.draft.models import Drafter
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import FEWEST_WORDS, PUNCT, TAGS, Tokens
from lateen.data.draft.translations import Carried
from lateen.kernels.draft.calibration import calibrated, calibration_of_mean
from lateen.kernels.draft.drafting import draft
from lateen.kernels.draft.guessing import by_word
from lateen.kernels.draft.likeness import one_hot
from lateen.kernels.draft.links import trusted_links
from lateen.kernels.draft.mending import mending_inputs
from lateen.kernels.draft.opinions import opinion_of
from lateen.kernels.draft.serial import one_blas_thread

_PARENT_CHILD, _CHILD_PARENT, _SAME_NODE, _SIBLINGS, _GRANDPARENT = 2.2, 2.0, 5.4, 1.7, 2.3
"""For an arc whose ends are linked to source words in each of the quasi-synchronous grammar's configurations."""
_ROOT, _FAINT_PARENT_CHILD, _LINKED_HEAD, _LINKED_ROOT = 4.0, 2.4, -1.4, -0.2
_OWN_VOTES, _WORDS_VOTES, _LOG_WORDS_VOTES, _LABELS_AGAINST_TAGS = 0.9, 3.0, 2.1, 0.7
_BESIDE_KNOWLEDGE = 0.4
_LEAST_LINKED, _SURE, _SURE_IF_SEEN_ONCE, _ALSO_LISTED = 0.35, 0.5, 0.8, 0.4


@one_blas_thread
def carry_over(drafter: Drafter, tokens: Tokens, bitext: Bitext, source: Analysis, links: list[Beliefs]) -> Carried:
    """`tokens` are the translated sentences, and `drafter` knows nothing of their translation."""
    trusted = trusted_links(bitext, *links)
    voters = (trusted * source.confidence[:, 0]).tocsr()  # A drafted translation's own tags are often wrong.
    tags, labels = _votes(voters, source.tags, len(TAGS), tokens), _votes(voters, source.labels, len(LABELS), tokens)
    arcs = [
        _arcs(trusted[start:end].toarray()[:, first:last], source.heads[first:last]).ravel()
        for (start, end), (first, last) in zip(pairwise(tokens.offsets), pairwise(bitext.source.offsets), strict=True)
    ]
    factors = [part.astype(np.float16) for part in (tags, _LABELS_AGAINST_TAGS * labels, np.concatenate(arcs))]
    opinion, is_word = Opinion(tokens.offsets, factors[0], factors[1], factors[2]), ~tokens.is_mark
    own = np.exp(opinion_of(drafter.menders, mending_inputs(drafter.text, tokens)).tags.astype(np.float32))
    is_surer = _is_surer(tokens, trusted, voters, calibrated(own.max(1), drafter.calibration[:, 0]))
    opinion.tags[~is_surer | tokens.types.test(drafter.text.lexicon.__contains__)] = 0  # People know better.
    lexicon = {}
    if is_word.sum() >= FEWEST_WORDS:  # The nets take a listed tag for a person's, and spread it over the whole text.
        lexicon = _lexicon(tokens, opinion.swayed(own, tags), voters.sum(1) * is_surer)
    return Carried(opinion, lexicon, float(trusted.sum(1)[is_word].sum() / max(is_word.sum(), 1)))


def placed(opinion: Opinion, offsets: Ints, places: Ints, is_informed: bool) -> Opinion:
    """For a text whose sentences have these `places` among the opinion's, or -1 if it says nothing of them.

    It counts for less beside a draft that `is_informed` by tags or by corrections.
    """
    strength = _BESIDE_KNOWLEDGE if is_informed else 1
    whole, known, lengths = Opinion.blank(offsets), opinion.take(places[places >= 0]), np.diff(offsets)
    tokens = places[owners(offsets)] >= 0
    whole.tags[tokens], whole.labels[tokens] = strength * known.tags, strength * known.labels
    whole.arcs[places[owners(offsets_of(lengths**2))] >= 0] = strength * known.arcs
    return whole


def calibrated_like(plain: Drafter, drafter: Drafter, sample: Tokens, opinion: Opinion) -> Drafter:
    """The menders take carried tags for a person's, and grow too sure. So their mean confidence is brought back."""
    uncalibrated = replace(drafter, calibration=np.array([np.ones(3), np.zeros(3)]))
    after, before = draft(uncalibrated, sample, opinions=[opinion]), draft(plain, sample)
    confidences = after.confidence[~sample.is_mark], before.confidence[~sample.is_mark]
    return replace(drafter, calibration=calibration_of_mean(*confidences, drafter.calibration))


def _is_surer(tokens: Tokens, links: csr_array, voters: csr_array, own: Floats) -> Bools:
    """For each token: whether the translation is surer of its word's tag than the draft, whose confidence is `own`."""
    types = tokens.types.numbers
    linked, voted, sure = by_word(types, np.column_stack([links.sum(1), voters.sum(1), own])).T
    return (voted > sure * linked)[types]


def _votes(links: csr_array, answers: Ints, choices: int, tokens: Tokens) -> Floats:
    """[token, choice], from what the token is linked to, and what its word is linked to throughout the text."""
    own, types = (links @ one_hot(answers, choices)).toarray(), tokens.types.numbers
    words = (one_hot(types).T @ own / (np.bincount(types)[:, None] + 1))[types]
    return _OWN_VOTES * own + _WORDS_VOTES * words + _LOG_WORDS_VOTES * np.log1p(20 * words)


def _arcs(links: Floats, heads: Ints) -> Floats:
    """[child, head] of one sentence, with the root on the diagonal."""
    same = np.eye(len(heads))
    up = 1.0 * (heads[:, None] == np.arange(1, len(heads) + 1))
    kinds = _PARENT_CHILD * up + _CHILD_PARENT * up.T + _SAME_NODE * same + _GRANDPARENT * up @ up
    kinds += _SIBLINGS * (up @ up.T) * (1 - same)
    arcs = links @ kinds @ links.T + _FAINT_PARENT_CHILD * np.sqrt(links @ up @ links.T) + _LINKED_HEAD * links.sum(1)
    np.fill_diagonal(arcs, links @ (_ROOT * (heads == 0) + _LINKED_ROOT))
    return arcs


def _lexicon(tokens: Tokens, odds: Floats, linked: Floats) -> dict[str, list[str]]:
    """The words that are well linked, and of whose tags the draft and the translation together are sure."""
    types = tokens.types
    tags, shares = by_word(types.numbers, odds), by_word(types.numbers, linked[:, None])[:, 0]
    is_sure = tags.max(1) > np.where(np.bincount(types.numbers) > 1, _SURE, _SURE_IF_SEEN_ONCE)
    listed = (tags >= _ALSO_LISTED * tags.max(1, keepdims=True)) & (np.arange(len(TAGS)) != PUNCT)
    chosen = np.flatnonzero(is_sure & (shares >= _LEAST_LINKED) & (tags.argmax(1) != PUNCT))
    return {types.names[word]: [TAGS[tag] for tag in np.flatnonzero(listed[word])] for word in chosen}
