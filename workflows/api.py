"""Lateen from Python and notebooks. Everything runs in this process, on the store that `luigi` uses."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from lateen.data.arrays import owners, positions
from lateen.data.errors import InputError, excerpt
from lateen.data.files import SAMPLE, find_files
from lateen.data.formats import read_treebank
from lateen.data.formats.tagged import read_slashed
from lateen.data.formats.text import read_running, read_tokenized
from lateen.data.grammar import Counts, Grammar
from lateen.data.tags import tagsets
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import LENGTHS, Gold, annotation_accuracies, breakdown
from lateen.workflows import models
from lateen.workflows.grammar.rules import by_inventory
from lateen.workflows.notebook import Run, run
from lateen.workflows.parsed_text import ParsedText, given_trees
from lateen.workflows.reports.trees import Tree

__all__ = ["Run", "accuracy_by", "counts", "load", "parse", "read", "run", "score", "tokens", "trees"]

File = str | PathLike[str]


def read(
    files: File | Iterable[File] = SAMPLE, format: str = "auto", encoding: str = "utf-8", language: str | None = None
) -> Treebank:
    """A corpus in any format, from a file, a folder, a glob or a list of these. By default, the bundled sample."""
    specs = [files] if isinstance(files, str | PathLike) else files
    return read_treebank([file for spec in specs for file in find_files(spec)], format, encoding, language=language)


def load(path: File) -> models.ParsingModel:
    """The `grammar.npz` or `parser.npz` of a run."""
    return models.load_model(Path(path).expanduser())


def parse(model: models.ParsingModel, text: Treebank | Path | str, **options: Any) -> ParsedText:
    """Parse with a grammar or a trained parser. The options are `decoding` for one, and `retag` for the other.

    A string is the text itself: a sentence a line as `word/TAG`, or running text if the model needs no tags.
    """
    reading = models.reading_of(model)
    if isinstance(text, Path):
        text = read_treebank(text, tokenized=reading.tokenized, **reading.splitting)
    elif isinstance(text, str):
        path, lines = Path("<text>"), enumerate(text.splitlines(), 1)
        if reading.tags != "induced":
            text = Treebank.of(read_slashed(path, lines))
        elif reading.tokenized:
            text = Treebank.of(read_tokenized(path, lines))
        else:
            text = Treebank.of(read_running(path, lines, **reading.splitting))
    if not len(text):
        raise InputError("the text holds no sentence")
    return models.parse(model, text, **options)


def score(
    parsed: ParsedText, gold: Treebank | None = None, lengths: Sequence[int] = LENGTHS
) -> dict[str, float | None]:
    """Percentages, as `lateen score` prints them. By default against the trees that the text came with."""
    return annotation_accuracies(_gold_of(parsed, gold), parsed.heads, parsed.labels, parsed.tagged, lengths)


def accuracy_by(parsed: ParsedText, what: str, gold: Treebank | None = None) -> pd.DataFrame:
    """Directed accuracy by `sentence_length`, `arc_length` or `tag`."""
    tables: dict[str, Callable[..., list[dict[str, Any]]]] = {
        "sentence_length": breakdown.by_sentence_length,
        "arc_length": breakdown.by_arc_length,
        "tag": partial(breakdown.by_tag, column=parsed.tags),
    }
    if what not in tables:
        raise InputError(f"accuracy by {excerpt(what)}: expected one of {', '.join(tables)}")
    return pd.DataFrame(tables[what](_gold_of(parsed, gold), parsed.heads))


def counts(learned: Grammar | Counts) -> pd.DataFrame:
    """A row for every root and arc rule, the most used first. Members that share their categories give their mean."""
    groups = by_inventory(learned.members if isinstance(learned, Grammar) else [learned])
    rows = [{"members": numbers, **rule} for numbers, rules in groups.items() for rule in rules.strongest()]
    return pd.DataFrame(rows, columns=["members", "head", "side", "child", "count", "probability"])


def tokens(parsed: ParsedText) -> pd.DataFrame:
    """A row for each token, with its head and that arc's posterior. Sentences count from 0, as `parsed[0]` does."""
    text = parsed.treebank
    return pd.DataFrame({"sentence": owners(text.offsets), "id": positions(text.offsets) + 1}).assign(
        form=text.forms,
        tag=tagsets.tag_column(parsed.tagged, parsed.tags).strings(),
        head=parsed.heads,
        confidence=parsed.confidence,
    )


def trees(treebank: Treebank, gold: Treebank | None = None) -> list[Tree]:
    """The trees that a treebank holds. Each draws itself."""
    return given_trees(treebank, gold)


def _gold_of(parsed: ParsedText, gold: Treebank | None) -> Gold:
    return Gold.of_text(parsed.treebank if gold is None else gold, parsed.treebank)
