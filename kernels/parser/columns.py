"""What templates can name about each token."""

from collections.abc import Callable
from itertools import groupby

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.categories import Categories
from lateen.data.parser import Column, Knowledge, Sentences
from lateen.data.treebank import EMPTY
from lateen.kernels.features.hashing import hashed


def numbers_of(column: Column, function: Callable[[str], str] = str) -> Ints:
    """[token]: a hash of its string, or of what `function` makes of that."""
    return hashed(list(map(function, column.names)))[column.numbers]


def shape(word: str) -> str:
    """`McCoy-2` has the shape `AaAa-0`."""
    kinds = ("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return "".join(kind for kind, _ in groupby(kinds))


def word_columns(text: Sentences, knowledge: Knowledge) -> dict[str, Ints]:
    """The word and its two ends; and for clustering k, its bit string `bits_k` with `bits4_k` and `bits6_k`."""
    lower = text.words.map(str.lower)
    columns = {
        "word": numbers_of(lower),
        "stem": numbers_of(lower, lambda word: word[:5]),
        "ending": numbers_of(lower, lambda word: word[-3:]),
    }
    for number, clusters in enumerate(knowledge.clusters):
        bits = _categories(text, clusters)
        for name, length in ("bits", None), ("bits4", 4), ("bits6", 6):
            columns[f"{name}_{number}"] = hashed([name[:length] for name in bits.names])[bits.numbers]
    return columns


def tagged_columns(text: Sentences, knowledge: Knowledge) -> dict[str, Ints]:
    """Also `tag`, which is coarse, and `fine`, which has all parts."""
    columns = word_columns(text, knowledge)
    if knowledge.classes:
        classes = numbers_of(_categories(text, knowledge.classes))
        return columns | {"tag": classes, "fine": classes + numbers_of(text.words, shape)}
    return columns | {"tag": numbers_of(text.tag_part(0)), "fine": numbers_of(text.tags)}


def for_each_clustering(templates: tuple[str, ...], knowledge: Knowledge) -> list[str]:
    """Templates with the number of each clustering in place of `#`."""
    return [template.replace("#", str(number)) for number in range(len(knowledge.clusters)) for template in templates]


def _categories(text: Sentences, categories: Categories) -> Column:
    numbers = np.array([categories.number(word, EMPTY) for word in text.words.names], np.int32)
    return Column(categories.with_unseen().names, numbers[text.words.numbers])
