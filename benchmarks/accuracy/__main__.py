"""Rerun the tables of docs/results.md, and print them as Markdown: `python benchmarks/accuracy FOLDER [TABLE...]`.

The corpora are under `$LATEEN_DATA`. FOLDER keeps every run, so giving the command again goes on where it stopped.
"""

import sys
import time
from contextlib import chdir, redirect_stdout
from pathlib import Path

import click
import drafts
import grammars
import others
from runs import markdown

TABLES = {table.__name__: table for module in (drafts, grammars, others) for table in module.TABLES}


@click.command(help=__doc__)
@click.argument("folder", type=Path)
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
def main(folder: Path, names: tuple[str, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or TABLES:
        started = time.process_time()
        with chdir(folder), redirect_stdout(sys.stderr):
            table = TABLES[name]()
        click.echo(f"{name} ({time.process_time() - started:.0f} CPU seconds)\n\n{markdown(table)}\n")


main()
