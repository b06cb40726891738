"""What the `--prior` option means for a given text."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.grammar.prior import UNIVERSAL, Prior, read_prior
from lateen.data.reading import Reading
from lateen.data.tagsets import UPOS, tag_column
from lateen.data.treebank import EMPTY, Treebank

PRIOR_HELP = "auto (universal if all tags are UPOS, else none), none, universal, or a file like `lateen prior` prints."


def prior_for(
    option: str, text: Treebank, reading: Reading, find: Callable[[str], Path], class_tags: Iterable[str] = ()
) -> Prior | None:
    """For a text as it is read. Induced classes have only `class_tags`, those that a lexicon gives."""
    tags = Counter(class_tags) if reading.tags == "induced" else tag_column(text, reading.tags).counts()
    del tags[EMPTY]
    if option == "none" or (option == "auto" and not (tags and tags.keys() <= UPOS)):
        return None
    built_in = option in ("auto", "universal")
    prior = read_prior(UNIVERSAL if built_in else find(option))
    covered = sum(tags[tag] for tag in (UPOS if built_in else prior.tags))
    if prior.tags and covered <= (tags.total() / 2 if built_in else 0):
        remedy = (
            "write one for its tags, starting from `lateen prior`"
            if tags
            else "it has none, so use Induce with a --lexicon"
        )
        raise InputError(f"--prior {option} is not about the tags of this corpus; {remedy}")
    return prior
