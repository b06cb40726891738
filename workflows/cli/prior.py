"""`lateen prior`: the universal prior as a file."""

import click

from lateen.data.grammar.prior import UNIVERSAL
from lateen.workflows.cli.output import write_output


@click.command()
def prior() -> None:
    """Print the universal prior, to edit and pass back with --prior FILE."""
    write_output(UNIVERSAL.read_bytes())
