"""The second pass's features: the siblings, grandparents and edges of phrases in the first pass's draft tree."""

from collections.abc import Mapping

import numpy as np

from lateen.data.arrays import Ints, positions
from lateen.data.heads import head_indices
from lateen.data.parser import LabelledTrees
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.parser.columns import numbers_of

# fmt: off
TEMPLATES = (
    "p.kinship", "p.kinship m.label", "p.kinship h.tag m.tag", "p.kinship h.label m.label", "p.kinship m.word",
    "p.kinship h.tag m.label m.parent_tag",
    "p.sibling h.tag m.tag", "p.sibling h.fine m.label", "p.sibling h.word m.tag", "p.sibling h.tag m.first_word",
    "p.outer h.tag m.label", "p.twin h.tag m.label", "p.reach h.tag m.tag", "p.reach h.label m.label",
    "h.tag m.first_word m.tag", "h.stem m.first_word", "h.tag m.first_word m.stem", "h.stem m.first_word m.stem",
    "h.tag m.last_word m.tag", "h.stem m.last_word",
    "h.first_word h.tag m.first_word m.tag", "h.label h.tag m.first_word m.tag",
    "h.fine m.first_tag m.second_tag m.fine", "h.tag m.second_word m.tag",
    "h.tag m.frame m.tag", "h.frame h.tag m.tag", "h.frame m.label", "h.frame m.frame",
    "h.parent_tag h.tag m.tag", "h.label h.tag m.label", "h.label m.word", "h.stem m.label",
    "h.tag m.before m.tag m.after", "h.tag m.opening m.tag", "h.opening h.tag m.opening m.tag",
)
# fmt: on
PARENT, CHILD, GRANDPARENT, SIBLING, ANCESTOR, DESCENDANT, COUSIN = range(1, 8)


def at(column: Ints, tokens: Ints) -> Ints:
    """A column's values at other tokens, with 0 for -1."""
    return np.where(tokens >= 0, column[tokens], 0)


def family(heads: Ints, offsets: Ints, columns: Mapping[str, Ints]) -> dict[str, Ints]:
    """The words and tags of each token's first, second and last child and of its neighbouring siblings."""
    above = head_indices(heads, offsets)
    children = np.flatnonzero(above >= 0)
    children = children[np.argsort(above[children], kind="stable")]
    first, last, previous, following = np.full((4, len(heads)), -1)
    paired = above[children[1:]] == above[children[:-1]]
    previous[children[1:][paired]], following[children[:-1][paired]] = children[:-1][paired], children[1:][paired]
    eldest, youngest = children[previous[children] < 0], children[following[children] < 0]
    first[above[eldest]], last[above[youngest]] = eldest, youngest
    second = np.where(first >= 0, following[first], -1)
    kin = {"first": first, "second": second, "last": last, "previous": previous, "next": following}
    found = {f"{name}_{part}": at(columns[part], tokens) for name, tokens in kin.items() for part in ("word", "tag")}
    return found | {"children": _among_children(above, columns["tag"])}


def _among_children(above: Ints, column: Ints) -> Ints:
    """A hash of the set of values that each token's children have."""
    pairs = np.unique(above[above >= 0] << 32 | column[above >= 0])
    sets = np.zeros(len(above), np.uint32)
    np.add.at(sets, pairs >> 32, pairs.astype(np.uint32))
    return sets


def tree_columns(draft: LabelledTrees, offsets: Ints, columns: Mapping[str, Ints]) -> dict[str, Ints]:
    """Hashes [token] of what a first pass's trees say of each token, by name, for the second's features."""
    above, labels = head_indices(draft.heads, offsets), numbers_of(draft.labels)
    left, right = _edges(above)
    is_first, is_last = positions(offsets) == 0, np.roll(positions(offsets) == 0, -1)
    return family(draft.heads, offsets, columns) | {
        "label": labels,
        "frame": _among_children(above, labels),
        "parent_tag": at(columns["tag"], above),
        "opening": columns["word"][left],
        "before": at(columns["fine"], np.where(is_first[left], -1, left - 1)),
        "after": at(columns["fine"], np.where(is_last[right], -1, right + 1)),
    }


@kernel
def _edges(above: Ints) -> tuple[Ints, Ints]:
    """Each token's first and last descendant."""
    left, right = np.arange(len(above)), np.arange(len(above))
    for token in range(len(above)):
        ancestor = above[token]
        while ancestor >= 0:
            left[ancestor], right[ancestor] = min(left[ancestor], token), max(right[ancestor], token)
            ancestor = above[ancestor]
    return left, right


def hints(draft: LabelledTrees, offsets: Ints, columns: Mapping[str, Ints]) -> dict[str, Ints]:
    """For each pair: the `kinship` of the head to the modifier in the draft. And were the modifier to move there:

    the labels of its inner `sibling` and its `outer` one; whether it would have a `twin`, a sibling with its label;
    and its `reach`, the numbers of the head's children and of strangers between the two.
    """
    above, labels = head_indices(draft.heads, offsets), 1 + columns["label"] % 251
    table = np.zeros((5, (np.diff(offsets) ** 2).sum()), np.uint8)
    _write_hints(table, above, offsets, labels, *_edges(above))
    return dict(zip(("kinship", "sibling", "outer", "twin", "reach"), table, strict=True))


@kernel
def _write_hints(table: Ints, above: Ints, offsets: Ints, labels: Ints, left: Ints, right: Ints) -> None:
    pair = -1
    for sentence in range(len(offsets) - 1):
        for m in range(offsets[sentence], offsets[sentence + 1]):
            for h in range(offsets[sentence], offsets[sentence + 1]):
                pair += 1
                table[0, pair] = _kinship(above, left, right, h if h != m else -1, m)
                if h == m:
                    continue
                step, children, strangers = 1 if m > h else -1, 0, 0
                for word in range(h + step, m, step):
                    if above[word] == h:
                        table[1, pair], children = labels[word], children + 1
                    elif not min(h, m) <= above[word] <= max(h, m):
                        strangers += 1
                for word in range(left[h], right[h] + 1):
                    if above[word] == h and word != m:
                        if (word - m) * step > 0 and (step < 0 or table[2, pair] == 0):
                            table[2, pair] = labels[word]
                        table[3, pair] |= labels[word] == labels[m]
                table[4, pair] = min(children, 3) + 4 * min(strangers, 2)


@inlined
def _kinship(above: Ints, left: Ints, right: Ints, h: int, m: int) -> int:
    """What `h`, or the root as -1, is to `m`. A cousin is any other word under the same parent."""
    parent = above[m]
    if parent == h:
        return PARENT
    if parent >= 0 and above[parent] == h:
        return GRANDPARENT
    if h < 0:
        return 0
    if above[h] == m or above[h] == parent:
        return CHILD if above[h] == m else SIBLING
    if left[h] <= m <= right[h]:
        return ANCESTOR
    if left[m] <= h <= right[m]:
        return DESCENDANT
    return COUSIN if parent >= 0 and left[parent] <= h <= right[parent] else 0
