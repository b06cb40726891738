"""Whether two treebanks hold the same text, as a parse and its gold trees must."""

from itertools import zip_longest

import numpy as np

from lateen.data.column import Numbering
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.sentence import Sentence
from lateen.data.treebank import Treebank, composed


def check_same_words(text: Treebank, other: Treebank) -> None:
    """Refuse a treebank whose sentences are not the text's."""
    shared, numbering = min(len(text), len(other)), Numbering()
    alike = int(np.argmax(np.append(text.lengths[:shared] != other.lengths[:shared], True)))
    forms = (side.column("forms") for side in (text, other))
    first, second = (numbering.of(map(composed, one.names))[one.numbers[: text.offsets[alike]]] for one in forms)
    for token in np.flatnonzero(first != second)[:1]:
        alike = int(np.searchsorted(text.offsets, token, side="right")) - 1
    if alike < shared:
        raise _difference(text.sentence(alike), other.sentence(alike))
    if len(text) != len(other):
        cause = f"ends after {counted(len(other), 'sentence')}, but {text.files[0]} has {len(text):,}"
        raise other.sentence(-1).error(-1, cause)


def _difference(ours: Sentence, theirs: Sentence) -> InputError:
    pairs = enumerate(zip_longest(map(composed, ours.forms), map(composed, theirs.forms)))
    token, pair = next((token, pair) for token, pair in pairs if pair[0] != pair[1])
    wanted, found = ("the sentence's end" if form is None else excerpt(form) for form in pair)
    place = f"{ours.path}:{ours.line_numbers[min(token, len(ours.words) - 1)]}"
    cause = f"the words differ from those at {place}: {found} for {wanted}"
    return theirs.error(min(token, len(theirs.words) - 1), cause)
