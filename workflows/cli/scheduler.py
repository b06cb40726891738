"""The verbs that start a scheduler, and that work for one."""

import asyncio
import sys
from pathlib import Path

import click
from luigi.retcodes import retcode

from lateen.data.errors import InputError
from lateen.workflows.stages import Store
from lateen.workflows.stages.command import joining
from lateen.workflows.stages.command.scheduler_client import ask_scheduler
from lateen.workflows.stages.messages import say


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8082, help="The port; 0 takes any free one.")
@click.option("--state-path", metavar="FILE", help="Where luigid saves its tasks. Default: in your settings folder.")
@click.option("--store", metavar="FOLDER", multiple=True, help="A store whose runs to list. Default: as for status.")
def ui(port: int, state_path: str | None, store: tuple[str, ...]) -> None:
    """Start Luigi's scheduler and a live page for each run, for this machine only.

    The tasks of a `luigi` command without --local-scheduler then show on Luigi's page too.
    """
    from lateen.workflows.ui.server import serve

    # The state is a pickle, so it stays out of the store, which people may copy and share.
    state = Path(state_path or Path(click.get_app_dir("lateen"), f"luigid-{port}.pickle"))
    asyncio.run(serve(port, state, [*map(Store, store)] or [Store()]))


@click.command()
@click.argument("address", default="localhost:8082")
@click.option("--workers", type=click.IntRange(1), default=1, help="How many stages to run at once.")
@click.option("--wait", type=click.IntRange(0), default=600, metavar="SECONDS", help="How long to wait for a run.")
@click.option("--store", metavar="FOLDER", help="Work only on runs in this store, whoever owns it. Default: your own.")
def join(address: str, workers: int, wait: int, store: str | None) -> None:
    """Run stages of the runs on the scheduler at ADDRESS (HOST:PORT or a URL; default localhost:8082).

    This machine must have the submitter's Lateen, and see its store at the same path. It needs no corpus files.
    """
    url = address if "://" in address else f"http://{address}" if ":" in address else f"http://{address}:8082"
    if ask_scheduler(url, "is_paused") is None:
        raise InputError(f"No scheduler answers at {url}. Start `lateen ui`, and reach it with `ssh -L`.")
    try:
        say(f"Looking for runs at {url}, to work on {workers} of their stages at a time")
        succeeded = joining.join(url, workers, wait, Store(store) if store else None)
    except KeyboardInterrupt:
        say("Interrupted. The other workers take over.")
        sys.exit(130)
    sys.exit(0 if succeeded else retcode().task_failed)
