"""Opening a stored model, and parsing with it. A new kind of model needs only an entry in `_KINDS`."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, NamedTuple, TypeAlias

from lateen.data import records
from lateen.data.arrays import Ints
from lateen.data.draft.models import Drafter
from lateen.data.errors import InputError
from lateen.data.formats.tokens import clitics_among
from lateen.data.grammar import Grammar
from lateen.data.parser import Pipeline
from lateen.data.reading import Reading
from lateen.data.spelling import respelled
from lateen.data.tags.mismatch import check_tags
from lateen.data.treebank import Treebank
from lateen.kernels import grammar as grammar_kernels
from lateen.kernels import parser as parser_kernels
from lateen.workflows.draft.parsing import parse_with_drafter
from lateen.workflows.parsed_text import ParsedText

ParsingModel: TypeAlias = Grammar | Pipeline | Drafter


def load_model(path: str | PathLike[str]) -> ParsingModel:
    """What a `grammar.npz` or a `parser.npz` holds."""
    model, _ = records.load_with_notes(path)
    if type(model) not in _KINDS:
        raise InputError(f"{path}: holds a {type(model).__name__}, not a Grammar or a trained parser")
    return model


def parse(model: ParsingModel, treebank: Treebank, **options: Any) -> ParsedText:
    """Give every sentence a tree. The text's own trees are not read.

    A grammar takes `constraints` (a head or NO_HEAD for each token) and `decoding` (`mbr` or `viterbi`).
    A trained parser takes `retag`, to replace the text's tags by predicted ones.
    A draft's parser takes `constraints` and `retag`.
    """
    check_options(model, options)
    return _KINDS[type(model)].parse(model, treebank, **options)


def reading_of(model: ParsingModel) -> Reading:
    """How the model's text is split into tokens. Its `tags` are `induced` if the model can do without any."""
    return _KINDS[type(model)].reading(model)


def check_options(model: ParsingModel, names: Iterable[str]) -> None:
    """Refuse the options of `lateen parse` that this model has no use for."""
    kind = _KINDS[type(model)]
    for name in sorted(set(names) - kind.options(model)):
        raise InputError(f"--{name} needs {_NEEDED.get(name, 'a grammar')}, and this is {kind.describe(model)}")


def check_text(model: ParsingModel, treebank: Treebank) -> None:
    """Refuse a text whose tags are not the model's, as `parse` would, without parsing it."""
    _KINDS[type(model)].check(model, treebank)


def _check_for_grammar(grammar: Grammar, treebank: Treebank) -> None:
    check_tags(grammar.members[0].categories, grammar.reading.corpus(treebank, spelled=False), treebank)


def _parse_with_grammar(
    grammar: Grammar, treebank: Treebank, constraints: Ints | None = None, decoding: str = "mbr"
) -> ParsedText:
    if decoding not in ("mbr", "viterbi"):
        raise InputError(f"--decoding {decoding}: expected mbr or viterbi")
    spelled = any(member.reads_words for member in grammar.members)
    categories = grammar.members[0].categories
    text = treebank if categories.read_tags else respelled(treebank, categories.words)
    corpus = grammar.reading.corpus(text, constraints, spelled)
    check_tags(categories, corpus, treebank)
    found = grammar_kernels.parse(grammar, corpus, decoding == "viterbi")
    return ParsedText.of(treebank, grammar.reading, *found, constraints)


def _check_for_pipeline(pipeline: Pipeline, treebank: Treebank) -> None:
    if pipeline.tagger:
        remedy = "give the text without tags, or to `lateen parse` with --retag"
        pipeline.columns.check_tags(pipeline.tagger.names, treebank, remedy)


def _parse_with_pipeline(pipeline: Pipeline, treebank: Treebank, retag: bool = False) -> ParsedText:
    columns = pipeline.columns
    text = columns.erased(treebank) if retag else treebank
    _check_for_pipeline(pipeline, text)
    found = parser_kernels.annotate(pipeline, columns.read(respelled(text, pipeline.vocabulary)), columns.given(text))
    return ParsedText.of_tokens(treebank, found.drafted, columns.filled_in(text, found.tags))


class _Kind(NamedTuple):
    """Functions of a model."""

    describe: Callable[[Any], str]
    reading: Callable[[Any], Reading]
    options: Callable[[Any], set[str]]
    """Those of `lateen parse` that it takes."""
    check: Callable[[Any, Treebank], None]
    parse: Callable[..., ParsedText]


_KINDS: dict[type, _Kind] = {
    Grammar: _Kind(
        describe=lambda _: "a grammar",
        reading=lambda grammar: grammar.reading,
        options=lambda _: {"confidence", "constraints", "decoding"},
        check=_check_for_grammar,
        parse=_parse_with_grammar,
    ),
    Pipeline: _Kind(
        describe=lambda pipeline: "a trained parser" + ("" if pipeline.tagger else " with no tagger"),
        reading=lambda pipeline: Reading(
            "induced", pipeline.marks, language=pipeline.language, clitics=clitics_among(pipeline.vocabulary)
        ),
        options=lambda pipeline: {"retag"} if pipeline.tagger else set(),
        check=_check_for_pipeline,
        parse=_parse_with_pipeline,
    ),
    Drafter: _Kind(
        describe=lambda _: "a draft's parser",
        reading=lambda drafter: drafter.text.grammar.reading,
        options=lambda _: {"confidence", "constraints", "retag"},
        check=lambda *_: None,  # It reads universal tags, and predicts them where it finds none.
        parse=parse_with_drafter,
    ),
}
_NEEDED = {"retag": "a parser with a tagger"}
