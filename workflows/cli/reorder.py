"""The verb that applies a learned reorderer."""

import click

from lateen.data import records
from lateen.data.alignment import Side, read_side
from lateen.data.arrays import positions as places_in
from lateen.data.permutation.reorderer import Reorderer, reordered_lines
from lateen.kernels import permutation as kernels
from lateen.workflows.cli.options import encoding_option, format_option
from lateen.workflows.cli.output import write_output

_SENTENCES_AT_ONCE = 10_000


@click.command()
@click.argument("model")
@click.argument("file", default="-")
@format_option
@encoding_option
@click.option("--positions", is_flag=True, help="Print each word's old position, from 0, instead of the word.")
def reorder(model: str, file: str, format: str, encoding: str, positions: bool) -> None:
    """Reorder the words of FILE, or standard input, with a reorderer.npz, and print a sentence a line.

    FILE is tokenised text with a sentence a line, or a tagged file if MODEL learned from tags.
    """
    reorderer, whole = records.load(model, Reorderer), read_side(file, format, encoding)
    reorderer.tagging.read(whole)  # Whatever is refused is refused before anything is printed.
    for first in range(0, len(whole), _SENTENCES_AT_ONCE):
        part = whole.take(range(first, min(first + _SENTENCES_AT_ONCE, len(whole))))
        orders = kernels.reorder(reorderer, Side.of(part, reorderer.tagging.column))
        tokens = list(map(str, places_in(part.offsets))) if positions else part.forms
        write_output("".join(f"{line}\n" for line in reordered_lines(tokens, part.offsets, orders)).encode())
