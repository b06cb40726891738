"""Whether a text is tagged as a model's training text was."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.errors import counted, notify
from lateen.data.tags.tagsets import known_as
from lateen.data.treebank import EMPTY, Treebank

_OFTEN_MERGED = ("AUX", "DET", "PART", "PROPN", "SCONJ")
"""The universal tags that coarser sets fold into others."""
_WORDS_TO_HAVE_EVERY_TAG = 1000


def check_tags(categories: Categories, corpus: Corpus, treebank: Treebank) -> None:
    """`compare_tags` for a grammar's categories."""
    if not categories.read_tags:
        return
    counts = Counter(dict(zip(corpus.categories.names, np.bincount(corpus.tags).tolist(), strict=False)))
    if 2 * counts[EMPTY] > counts.total() and EMPTY not in categories.tags:
        amount = "no tags" if counts[EMPTY] == counts.total() else "few tags"
        raise treebank.error(0, f"{amount} here, but the grammar reads tags; for plain text, learn with --tags induced")
    compare_tags(+counts, dict.fromkeys(categories.tags), treebank, "grammar")


def compare_tags(
    counts: Counter[str], known: Collection[str], treebank: Treebank, model: str, remedy: str = ""
) -> None:
    """Refuse a text whose tags are mostly unseen, unless it is too short to tell. Count any lesser difference."""
    unseen = Counter({tag: count for tag, count in counts.items() if known_as(tag, known) not in known})
    if 2 * unseen.total() > counts.total() > 2:
        cause = f"most tags here ({_listed(unseen)}) are not among the {model}'s ({_listed(known)})"
        raise treebank.error(0, "; ".join(filter(None, [cause, remedy])))
    if unseen:
        is_unseen = treebank.column("upos").test(unseen.__contains__) | treebank.column("xpos").test(
            unseen.__contains__
        )
        words = counted(unseen.total(), "word has a tag", "words have tags")
        notify(treebank.error(is_unseen.argmax(), f"{words} that the {model} has never seen ({_listed(unseen)})"))
    present = {known_as(tag, known) for tag in counts}
    absent = [tag for tag in _OFTEN_MERGED if tag in known and tag not in present]
    if (len(absent) > 1 or "AUX" in absent) and counts.total() >= _WORDS_TO_HAVE_EVERY_TAG:
        cause = (
            f"no word is tagged {' or '.join(absent)}; if these tags are coarser than the {model}'s, it parses worse"
        )
        notify(treebank.error(0, "; ".join(filter(None, [cause, remedy]))))


def _listed(tags: Collection[str]) -> str:
    return ", ".join(list(tags)[:6]) + ", …" * (len(tags) > 6)
