"""What the `--prior` option means for a given text."""

from collections import Counter
from collections.abc import Iterable

from lateen.data.errors import InputError, counted, notify
from lateen.data.grammar.prior import UNIVERSAL, Prior, read_prior
from lateen.data.reading import Reading
from lateen.data.tags.tagsets import UPOS, tag_column, upos_share
from lateen.data.treebank import EMPTY, Treebank
from lateen.workflows.stages import input_file

PRIOR_HELP = "auto (universal if the tags are UPOS, else none), none, universal, or a file like `lateen prior` prints."
_LEAST_UPOS = 2 / 3  # Even the commonest tag may be spelled otherwise.


def prior_for(option: str, text: Treebank, reading: Reading, class_tags: Iterable[str] = ()) -> Prior | None:
    """For a text as it is read. One without tags has only `class_tags`: predicted ones, or a lexicon's."""
    tags = Counter(class_tags) if reading.tags == "induced" else tag_column(text, reading.tags).counts()
    del tags[EMPTY]
    if option == "auto" and upos_share(tags) < _LEAST_UPOS:
        _tell_if_partly_upos(text, reading, upos_share(tags))
        return None
    if option == "none":
        return None
    if option == "auto" and reading.tags != "induced" and (others := sorted(tags.keys() - UPOS)):
        is_other = tag_column(text, reading.tags).test(others.__contains__)
        words = counted(is_other.sum(), "word")
        notify(text.error(is_other.argmax(), f"the universal prior has no rules for {', '.join(others[:6])} ({words})"))
    built_in = option in ("auto", "universal")
    prior = read_prior(UNIVERSAL if built_in else input_file(option))
    covered = sum(tags[tag] for tag in (UPOS if built_in else prior.tags))
    if prior.tags and covered <= (tags.total() / 2 if built_in else 0):
        remedy = (
            "write one for its tags, starting from `lateen prior`"
            if tags
            else "it has none, so tag it first, for example with Draft"
        )
        raise InputError(f"--prior {option} is not about the tags of this corpus; {remedy}")
    return prior


def _tell_if_partly_upos(text: Treebank, reading: Reading, share: float) -> None:
    """The user may be counting on the prior, and loses much without it."""
    has_upos = text.sentences_with(text.column("upos").test(UPOS.__contains__))
    if reading.tags in ("auto", "upos") and share > 1 / 4:
        notify(text.error(0, f"only {share:.0%} of the tags are UPOS, so the universal prior is not used"))
    elif reading.tags == "auto" and 0 < 2 * has_upos.sum() < len(text):
        cause = f"only {counted(has_upos.sum(), 'sentence has', 'sentences have')} UPOS, so the prior is not used"
        notify(text.error(0, f"{cause}; to guess the other tags from those, give --tags upos"))


def predicts_tags(tags: str, option: str, reading: Reading) -> bool:
    """Whether tags come from the donors' weights. By default they do for untagged text, if the prior suits them."""
    if tags != "auto" or reading.tags != "induced" or option == "none":
        return tags == "predicted"
    named = [] if option in ("auto", "universal") else read_prior(input_file(option)).tags
    return not named or not UPOS.isdisjoint(named)


def prior_name(option: str, prior: Prior | None) -> str:
    """What scores and summaries call the prior that an option chose."""
    return "none" if not prior else "universal" if option == "auto" else option
