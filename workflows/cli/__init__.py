"""The `lateen` command, for what is not a workflow."""

import sys
from typing import Any

import click

from lateen.workflows.cli import reorder, runs, show, trees
from lateen.workflows.settings import short_message


class _Lateen(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Exception as error:
            if message := short_message(error):
                sys.exit(message)
            raise


@click.group(cls=_Lateen, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="lateen")
def main() -> None:
    """Use what Lateen has learned. To learn, run `luigi --module lateen.workflows Induce --help`."""


for command in (*trees.VERBS, *show.VERBS, *reorder.VERBS, *runs.VERBS):
    main.add_command(command)
