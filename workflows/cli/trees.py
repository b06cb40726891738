"""The verbs that make and judge trees."""

import json
import sys

import click

from lateen.data.errors import InputError
from lateen.data.formats import FORMATS, read_parts, read_treebank
from lateen.data.grammar import Grammar
from lateen.data.grammar.prior import UNIVERSAL
from lateen.data.known_heads import KnownHeads
from lateen.data.parser import Pipeline
from lateen.data.treebank import NO_HEAD
from lateen.kernels.parser.evaluation import accuracies
from lateen.kernels.scoring import Gold
from lateen.workflows.grammar.parsed_text import parse_text
from lateen.workflows.models import load_model
from lateen.workflows.parser import parsed_text as trained

format_option = click.option("--format", type=click.Choice(FORMATS), default="auto", help="The text's format.")
encoding_option = click.option("--encoding", default="utf-8", help="The encoding of the input files.")


@click.command()
@click.argument("model")
@click.argument("file", default="-")
@format_option
@encoding_option
@click.option("--confidence", is_flag=True, help="Write each arc's posterior in MISC, as Confidence=0.873.")
@click.option("--constraints", metavar="FILE", help="CoNLL-U sentences with the heads you know, and _ for the others.")
@click.option(
    "--decoding",
    type=click.Choice(["mbr", "viterbi"]),
    default="mbr",
    help="Most correct arcs, or likeliest.",
)
@click.option("--retag", is_flag=True, help="With a trained parser, replace the text's tags by predicted ones.")
def parse(
    model: str,
    file: str,
    format: str,
    encoding: str,
    confidence: bool,
    constraints: str | None,
    decoding: str,
    retag: bool,
) -> None:
    """Parse FILE, or standard input, with MODEL, a grammar.npz or parser.npz, and print CoNLL-U."""
    loaded = load_model(model)
    if isinstance(loaded, Pipeline):
        if confidence or constraints or decoding != "mbr":
            raise InputError(
                f"{model}: holds a trained parser; --confidence, --constraints and --decoding need a grammar"
            )
        if retag and not loaded.tagger:
            raise InputError(f"{model}: was trained without tags, so it has no tagger for --retag")
        for part in read_parts(file, format, encoding, loaded.marks):
            sys.stdout.buffer.write(trained.parse_text(loaded, part, retag).encode())
    elif retag:
        raise InputError(f"{model}: holds a grammar, which has no tagger for --retag")
    else:
        _parse_with_grammar(loaded, file, format, encoding, confidence, constraints, decoding)


def _parse_with_grammar(
    grammar: Grammar, file: str, format: str, encoding: str, confidence: bool, constraints: str | None, decoding: str
) -> None:
    known = KnownHeads(read_treebank(constraints, encoding=encoding)) if constraints else None
    for part in read_parts(file, format, encoding, grammar.reading.marks, grammar.reading.tokenized):
        parsed = parse_text(grammar, part, known.of(part) if known else None, decoding == "viterbi")
        sys.stdout.buffer.write(parsed.encoded(confidence))
    if known:
        known.check_all_used()


@click.command()
@click.argument("gold")
@click.argument("parsed")
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def score(gold: str, parsed: str, encoding: str, as_json: bool) -> None:
    """Score the trees of PARSED against those of GOLD, leaving punctuation out.

    If both have labels, `labelled` asks for the right head and label, but for subtypes such as `:poss`.
    PARSED is UTF-8, as Lateen writes it; --encoding is that of GOLD.
    """
    truth, guess = read_treebank(gold, encoding=encoding), read_treebank(parsed)
    truth.check_same_words(guess)
    if not truth.has_trees:
        raise truth.error(0, "no gold trees to score against")
    if (guess.heads == NO_HEAD).any():
        raise guess.error((guess.heads == NO_HEAD).argmax(), "this word has no head")
    scores = accuracies(Gold(truth), guess.heads, guess.labels)
    lines = (
        f"{name.replace('_', ' '):<20}{'n/a' if value is None else f'{value:.2f}'}" for name, value in scores.items()
    )
    click.echo(json.dumps(scores) if as_json else "\n".join(lines))


@click.command()
def prior() -> None:
    """Print the universal prior, to edit and pass back with --prior FILE."""
    click.echo(UNIVERSAL.read_bytes(), nl=False)


VERBS = (parse, score, prior)
