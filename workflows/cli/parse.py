"""`lateen parse`: a stream of text to a stream of CoNLL-U."""

from typing import Any

import click

from lateen.data.errors import InputError
from lateen.data.formats import read_parts, read_treebank
from lateen.data.known_heads import KnownHeads
from lateen.workflows import models
from lateen.workflows.cli.options import encoding_option, format_option
from lateen.workflows.cli.output import write_output


@click.command()
@click.argument("model")
@click.argument("file", default="-")
@format_option
@encoding_option
@click.option("--language", metavar="CODE", help="For splitting running text. Default: as the model was trained.")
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
    language: str | None,
    confidence: bool,
    constraints: str | None,
    decoding: str,
    retag: bool,
) -> None:
    """Parse FILE, or standard input, with MODEL, a grammar.npz or parser.npz, and print CoNLL-U."""
    loaded = models.load_model(model)
    asked = {"confidence": confidence, "constraints": constraints, "decoding": decoding != "mbr", "retag": retag}
    try:
        models.check_options(loaded, [name for name, value in asked.items() if value])
    except InputError as error:
        raise InputError(f"{model}: {error}") from None
    options: dict[str, Any] = {name: value for name, value in [("decoding", decoding), ("retag", retag)] if asked[name]}
    known = KnownHeads(read_treebank(constraints, encoding=None)) if constraints else None
    reading, first = models.reading_of(loaded), 1
    splitting = reading.splitting | {"language": language or reading.language}
    for part in read_parts(file, format, encoding, tokenized=reading.tokenized, **splitting):
        if known:
            options["constraints"] = known.of(part)
        write_output(models.parse(loaded, part, **options).encoded(confidence, first))
        first += len(part)
    if known:
        known.check_all_used()
