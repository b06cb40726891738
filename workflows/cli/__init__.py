"""The `lateen` command, for what is not a workflow."""

import io
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

from lateen.data.errors import short_message
from lateen.workflows.startup import collect_garbage_seldom, quiet_interrupts

with quiet_interrupts():
    import click

# Each verb's module, which is imported only if the verb is used, and its line in `lateen --help`.
_VERBS = {
    "parse": ("parse", "Parse a text with a grammar or a trained parser."),
    "score": ("score", "Score trees against gold ones."),
    "show": ("show", "Print a grammar's rules, or draw trees."),
    "prior": ("prior", "Print the universal prior, to edit."),
    "reorder": ("reorder", "Reorder the words of a text."),
    "ui": ("scheduler", "Watch runs in a browser."),
    "join": ("scheduler", "Run stages of the runs on a scheduler."),
    "status": ("runs", "List the runs, with their done, pending and failed stages."),
    "forget": ("runs", "Drop a stage and all that depends on it."),
    "gc": ("runs", "Free what no kept run needs."),
}


class _Verbs(UserDict[str, Any]):
    def __getitem__(self, verb: str) -> click.Command:
        module, _ = self.data[verb]
        with quiet_interrupts():
            return getattr(import_module(f"{__name__}.{module}"), verb)


class _Lateen(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(verb, line) for verb, (_, line) in _VERBS.items()])

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Exception as error:
            if message := short_message(error):
                sys.exit(message)
            raise


@click.group(
    cls=_Lateen, commands=_Verbs(_VERBS), context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="lateen")
def main() -> None:
    """Use what Lateen has learned. To learn, run `luigi --module lateen.workflows Induce --help`."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name may have letters that a pipe's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_seldom()
