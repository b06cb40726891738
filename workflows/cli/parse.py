"""`lateen parse`: a stream of text to a stream of CoNLL-U."""

import sys

import click

from lateen.data.errors import InputError
from lateen.data.formats import read_parts, read_treebank
from lateen.data.grammar import Grammar
from lateen.data.known_heads import KnownHeads
from lateen.data.parser import Pipeline
from lateen.workflows.cli.options import encoding_option, format_option
from lateen.workflows.grammar.parsed_text import parse_text
from lateen.workflows.models import load_model
from lateen.workflows.parser import parsed_text as trained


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
