"""`lateen prior`: the universal prior as a file."""

import click

from lateen.data.grammar.prior import UNIVERSAL


@click.command()
def prior() -> None:
    """Print the universal prior, to edit and pass back with --prior FILE."""
    click.echo(UNIVERSAL.read_bytes(), nl=False)
