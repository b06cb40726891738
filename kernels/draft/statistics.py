"""A profile of each word of a text, in columns that mean the same in every language and script."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lateen.data.arrays import Bools, Floats, Ints, offsets_of, owners, positions
from lateen.data.draft.models import Likeness, Statistics, Vocabulary, quantised
from lateen.data.draft.tokens import Tokens
from lateen.kernels.draft.likeness import by_affix, by_nearest, likeness_of, one_hot
from lateen.kernels.draft.serial import one_blas_thread

MARK_KINDS = ("COMMA", "FULL STOP", "QUESTION", "EXCLAMATION", "COLON", "QUOT", "HYPHEN", "DASH", "LEFT", "RIGHT")


@one_blas_thread
def statistics_of(tokens: Tokens) -> Statistics:
    """Tags play no part in them."""
    words, types = tokens.types.names, tokens.types.numbers
    counts = np.bincount(types)
    means = sparse.diags_array(1 / counts).astype(np.float32) @ one_hot(types).T
    before, after = neighbour_counts(tokens)
    vectors, likeness = likeness_of(words, counts, before, after)
    is_word = means @ ~tokens.is_mark > 0.5
    scale = _Scale(np.sqrt(counts) * is_word + 1e-6)
    capitals = _capitals(tokens, means, counts)

    itself = np.column_stack([*_frequency(counts), *_spelling(words, counts, is_word), capitals, ~is_word])
    habits = [means @ _places(tokens), _recurrence(tokens, counts), _company(tokens, vectors, means)]
    variety = scale(np.column_stack([*_variety(before, counts), *_variety(after, counts)]))
    seen = np.column_stack([scale(itself)[:, [1, 3, 4, 5, 6, 7]], variety[:, [1, 4]]])
    sides = [_mean_over(side, seen) for side in (before, after)]
    shape = _shape(words, likeness)
    own = np.column_stack([scale(itself)[:, :-1], scale(np.column_stack([*habits, *sides, shape])), variety])

    weights = (np.log1p(counts) * is_word).astype(np.float32)
    near = by_nearest(likeness, own, weights)
    ending = (by_affix(likeness.affixes[1], own, weights) + by_affix(likeness.affixes[2], own, weights)) / 2
    start = (by_affix(likeness.affixes[3], own, weights) + by_affix(likeness.affixes[4], own, weights)) / 2
    further = by_nearest(likeness, by_nearest(likeness, near, weights), weights)
    beside = [_mean_over(side, near + ending) for side in (before, after)]
    plain = np.column_stack([np.log(counts) / 2, itself[:, 1] / 2 + 4, 2 * itself[:, 5:]])
    whole = np.broadcast_to(_whole_text(tokens, counts, itself, habits[0]), (len(words), 8))
    borrowed = np.column_stack([1.5 * near, 2 * further, 2 * ending, 2 * start, *beside])
    pairs = after[:, :-1].tocoo()
    repeated = pairs.data > 1
    keys = pairs.row[repeated].astype(np.int64) * len(words) + pairs.col[repeated]
    order = np.argsort(keys)
    vocabulary = Vocabulary(words, counts, vectors, keys[order], pairs.data[repeated][order])
    return Statistics(vocabulary, quantised(np.column_stack([plain, whole, own])), quantised(borrowed), likeness)


def neighbour_counts(tokens: Tokens) -> tuple[sparse.csr_array, sparse.csr_array]:
    """[word, neighbour], for the token before and the token after. The last column is the sentence's edge."""
    types, edge = tokens.types.numbers, len(tokens.types.names)
    before, after = (one_hot(types).T @ one_hot(beside(types, tokens, step, edge), edge + 1) for step in (-1, 1))
    return before.tocsr(), after.tocsr()


def beside(values: np.ndarray, tokens: Tokens, step: int, outside: float) -> np.ndarray:
    """For each token, the value of the one so many steps on in its sentence."""
    places = positions(tokens.offsets) + step
    inside = (places >= 0) & (places < np.repeat(tokens.lengths, tokens.lengths))
    return np.where(inside, np.roll(values, -step), outside)


def mark_kinds(tokens: Tokens) -> Bools:
    """[token, kind of mark], by the character's name in Unicode."""
    names = [unicodedata.name(form[0], "") if form and not form[0].isalnum() else "" for form in tokens.types.names]
    distinct, numbers = np.unique(np.array(names, str), return_inverse=True)
    kinds = np.array([[kind in name for kind in MARK_KINDS] for name in distinct]).reshape(-1, len(MARK_KINDS))
    return kinds[numbers][tokens.types.numbers]


class _Scale:
    """Puts columns in standard deviations from their mean over the text's words."""

    def __init__(self, weights: Floats) -> None:
        self._weights = (weights / weights.sum()).astype(np.float32)

    def __call__(self, columns: Floats) -> Floats:
        centred = columns.astype(np.float32) - self._weights @ columns.astype(np.float32)
        return np.clip(centred / (np.sqrt(self._weights @ centred**2) + 0.02), -4, 4)


def _mean_over(neighbours: sparse.csr_array, values: Floats) -> Floats:
    """Each neighbour counts for less each time that it recurs."""
    weights = neighbours[:, :-1].power(0.7)
    return weights @ values / (weights.sum(1) + 0.5)[:, None]


def _frequency(counts: Ints) -> list[np.ndarray]:
    """Whether a word is seen once, its log share of the text, and the share that commoner words take."""
    ordered = np.sort(counts)
    commoner = 1 - np.cumsum(ordered)[np.searchsorted(ordered, counts, side="right") - 1] / counts.sum()
    return [counts == 1, np.log(counts / counts.sum()), commoner, counts <= 3]


def _spelling(words: Sequence[str], counts: Ints, is_word: Bools) -> list[Floats]:
    lengths = np.log([len(word) + 1 for word in words])
    digits = np.array([not word.isalpha() and any(map(str.isdigit, word)) for word in words])
    return [lengths - np.average(lengths, weights=counts * is_word + 1e-6), digits]


def _capitals(tokens: Tokens, means: sparse.csr_array, counts: Ints) -> Floats:
    """How often a word has a capital straight after another word."""
    inside = ~beside(tokens.is_mark, tokens, -1, True)
    capital = tokens.forms.test(lambda form: form[:1].isupper())
    return means @ (capital & inside) / (means @ inside + 0.2 / counts)


def _places(tokens: Tokens) -> Floats:
    """[token, column]: where it stands in its sentence and among the marks, and what kind of sentence that is."""
    sentences, is_word = owners(tokens.offsets), ~tokens.is_mark
    lengths = np.bincount(sentences, is_word)[sentences].clip(1)
    place = np.cumsum(is_word) - np.append(0, np.cumsum(is_word))[tokens.offsets[:-1]][sentences]
    opens, closes = beside(tokens.is_mark, tokens, -1, True), beside(tokens.is_mark, tokens, 1, True)
    fragments = np.cumsum(opens)
    asks = np.bincount(sentences, mark_kinds(tokens)[:, 2:4].any(1))[sentences] > 0
    in_sentence = [place == 1, place == 2, place == lengths, place == lengths - 1, (place - 0.5) / lengths]
    among_marks = [opens & (place > 1), closes & (place < lengths), opens & closes, opens, closes]
    sizes = [np.log(lengths), lengths <= 4, np.log(np.bincount(fragments)[fragments])]
    return np.column_stack([*in_sentence, *among_marks, *sizes, asks]).astype(np.float32)


def _recurrence(tokens: Tokens, counts: Ints) -> Floats:
    """How much more than by chance a word comes again within 4 tokens, 20 and 100."""
    order = np.argsort(tokens.types.numbers, kind="stable")
    types, gaps = tokens.types.numbers[order], np.append(np.diff(order), 0)
    gaps[offsets_of(counts)[1:] - 1] = np.iinfo(gaps.dtype).max
    columns = []
    for reach in 4, 20, 100:
        expected = counts * -np.expm1(-reach * (counts - 1) / len(types))
        columns.append(np.log((np.bincount(types, gaps <= reach) + 0.5) / (expected + 0.5)))
    return np.column_stack(columns)


def _company(tokens: Tokens, vectors: Floats, means: sparse.csr_array) -> Floats:
    """How like a word is to its neighbours, to the rest of its sentences, and to names, numbers and first words."""
    vectors = vectors.astype(np.float32)[tokens.types.numbers] * ~tokens.is_mark[:, None]
    vectors -= vectors.mean(0)
    sentences = owners(tokens.offsets)
    rest = (one_hot(sentences).T @ vectors)[sentences] - vectors
    others = [np.roll(vectors, step, 0) for step in (1, -1)] + [rest / np.sqrt(tokens.lengths[sentences])[:, None]]
    names = tokens.forms.test(lambda form: form[:1].isupper()) & ~beside(tokens.is_mark, tokens, -1, True)
    numbers = tokens.types.test(lambda word: word[:1].isdigit())
    kinds = [names, np.roll(names, 1) & ~names, np.roll(names, -1) & ~names, numbers, np.roll(numbers, 1)]
    centres = np.stack([vectors[kind].sum(0) / (kind.sum() + 20) for kind in kinds], 1).astype(np.float32)
    return means @ np.column_stack(
        [*(np.einsum("ij,ij->i", vectors, other) for other in others), 3 * vectors @ centres]
    )


def _variety(neighbours: sparse.csr_array, counts: Ints) -> list[Floats]:
    """The entropy of a word's neighbours on one side, that less the most it could be, and the commonest one's share."""
    terms = neighbours.copy()
    terms.data = terms.data * np.log(terms.data)
    shortfall = terms.sum(1) / counts
    commonest = neighbours.max(1).toarray().ravel()
    return [np.log(counts) - shortfall, shortfall / np.log(counts + 1), (commonest - 1) / counts]


def _shape(words: Sequence[str], likeness: Likeness) -> Floats:
    """How many words share each affix; whether a word is another with letters added, and how many are it with some."""
    numbers = {word: number for number, word in enumerate(words)}
    columns = [np.log(np.bincount(affix)[affix]) for affix in likeness.affixes]
    for cuts in [slice(-size) for size in (1, 2, 3)], [slice(size, None) for size in (1, 2, 3)]:
        stems = np.array([[numbers.get(word[cut], -1) if len(word[cut]) > 2 else -1 for word in words] for cut in cuts])
        columns += [(stems >= 0).any(0), np.log1p(np.bincount(stems[stems >= 0], minlength=len(words)))]
    return np.column_stack(columns)


def _whole_text(tokens: Tokens, counts: Ints, itself: Floats, places: Floats) -> Floats:
    """Size, variety, marks, capitals, digits and sentence length, and whether common words open or close fragments."""
    shares, is_word = counts / counts.sum(), itself[:, -1] == 0
    leaning = (places[:, 8] - places[:, 9]) * shares * is_word
    common, rare = itself[:, 2] < 0.4, counts <= 3
    digits, capitals, marks = shares @ itself[:, 5:] > [0.002, 0.005, 0.02]
    size, variety = np.log(counts.sum() / 15_000) / 2, 10 * (np.log(len(counts)) / np.log(counts.sum() + 1) - 0.83)
    length = np.log(tokens.lengths.mean() / 15)
    return np.array(
        [size, variety, digits, capitals, marks, length, *(20 * leaning[kind].sum() for kind in (common, rare))]
    )
