"""Putting new trees into a treebank, and writing it as CoNLL-U."""

import io
from collections.abc import Iterable

import numpy as np

from lateen.data.arrays import Floats, Ints, positions
from lateen.data.column import Column
from lateen.data.heads import NO_HEAD
from lateen.data.sentence import EMPTY, TOKEN
from lateen.data.treebank import COLUMNS, Treebank

_CONFIDENCE = "Confidence="
_AFTER = {"words": "\t", "heads": "\t", "labels": "\t_\t", "misc": "\n"}
_SENTENCES_AT_ONCE = 500


def with_trees(treebank: Treebank, heads: Ints, labels: Column, confidence: Floats | None = None) -> Treebank:
    """Each `confidence` but NaN joins its token's MISC. An earlier parse's confidence goes with its tree."""
    misc = treebank.column("misc")
    if confidence is None:
        misc = Column([_with_confidence(old) if _CONFIDENCE in old else old for old in misc.names], misc.numbers)
    else:
        misc = Column.combined(_with_confidence, misc, Column.of(map("{:.3f}".format, confidence.tolist())))
    texts = [EMPTY, *map(str, range(heads.max(initial=0) + 1))]
    return treebank.with_columns(heads=Column(texts, heads - NO_HEAD), labels=labels, misc=misc)


def _with_confidence(misc: str, confidence: str = "nan") -> str:
    kept = [entry for entry in misc.split("|") if entry != EMPTY and not entry.startswith(_CONFIDENCE)]
    return "|".join(kept if confidence == "nan" else [*kept, _CONFIDENCE + confidence]) or EMPTY


def write(treebank: Treebank) -> bytes:
    """In UTF-8, without the enhanced graph."""
    ids = _encoded(map(str, range(1, treebank.lengths.max(initial=0) + 1)), "\t")
    names = {name: _encoded(treebank.column(name).names, _AFTER[name]) for name in COLUMNS}
    output = io.BytesIO()
    for first in range(0, len(treebank), _SENTENCES_AT_ONCE):
        offsets = treebank.offsets[first : first + _SENTENCES_AT_ONCE + 1]
        *between, last = b"\n".join([*treebank.frames[first : first + _SENTENCES_AT_ONCE], b""]).split(TOKEN)
        pieces = np.empty((len(between), 2 + len(COLUMNS)), object)
        pieces[:, 0], pieces[:, 1] = np.fromiter(between, object), ids[positions(offsets - offsets[0])]
        for place, name in enumerate(COLUMNS, 2):
            pieces[:, place] = names[name][treebank.column(name).numbers[offsets[0] : offsets[-1]]]
        output.writelines([b"".join(pieces.ravel().tolist()), last])
    return output.getvalue()


def _encoded(names: Iterable[str], after: str) -> np.ndarray:
    return np.fromiter(map(str.encode, [name + after for name in names]), object)
