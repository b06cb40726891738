"""Options that several verbs share."""

import click

from lateen.data.formats import FORMATS

format_option = click.option("--format", type=click.Choice(FORMATS), default="auto", help="The text's format.")
encoding_option = click.option(
    "--encoding", default="utf-8", help="The encoding of the input files, and FILE=ENCODING for any that differs."
)
