"""The server of `lateen ui`: Luigi's scheduler and pages, and Lateen's beside them. It has no login."""

import asyncio
import logging
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import luigi.server
from tornado import httpserver, ioloop, netutil, web

from lateen.data.errors import InputError
from lateen.workflows.stages import Store
from lateen.workflows.stages.store.runs import RunRecord
from lateen.workflows.ui import pages
from lateen.workflows.ui.scheduler import StoreAwareScheduler

ADDRESS = "127.0.0.1"
_OWN_NAMES = r"(localhost|127\.0\.0\.1)"  # Under any other, a web site that points its name here could read the pages.
_RUN = r"/runs/([0-9a-f]{8})/([0-9a-f]{24})"
# Tasks are kept for a week, a failed one stays failed, and a finished one may run again at once.
_SETTINGS = {"remove_delay": 7 * 24 * 3600, "retry_delay": -1, "stable_done_cooldown_secs": 0}


class _Page(web.RequestHandler):
    """Pages are only read, and are made in a thread, so that the scheduler goes on answering."""

    def initialize(self, stores: dict[str, Store], make: Any) -> None:
        self._stores, self._make = stores, make

    async def get(self, *run: str) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(await asyncio.to_thread(self._make, self._find(*run) if run else list(self._stores.values())))

    def _find(self, store: str, name: str) -> RunRecord:
        try:
            return RunRecord.load(self._stores[store], name)
        except (KeyError, OSError, ValueError, TypeError):
            raise web.HTTPError(404, reason="No such run: it was forgotten, or its store is not known here") from None


async def serve(port: int, state_path: Path, stores: Sequence[Store]) -> None:
    """Run until Ctrl-C, SIGTERM or the end of the terminal."""
    state_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        sockets = netutil.bind_sockets(port, ADDRESS)
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; is `lateen ui` running? Else choose a --port") from None
    url, config = f"http://{ADDRESS}:{(port := sockets[0].getsockname()[1])}", luigi.configuration.get_config()
    settings = {name: value for name, value in _SETTINGS.items() if not config.has_option("scheduler", name)}
    scheduler = StoreAwareScheduler(url, stores, state_path=str(state_path), **settings)
    scheduler.load()

    application = luigi.server.app(scheduler)
    routes = {"/runs/?": pages.list_of_runs, _RUN: pages.live_page, f"{_RUN}/report": pages.report_or_note}
    handlers: Any = [(path, _Page, {"stores": scheduler.stores, "make": make}) for path, make in routes.items()]
    application.add_handlers(_OWN_NAMES, handlers)
    logging.getLogger("tornado.access").setLevel(logging.ERROR)
    httpserver.HTTPServer(application).add_sockets(sockets)
    for chore in scheduler.prune, scheduler.dump:
        ioloop.PeriodicCallback(chore, 60_000).start()

    stopped = asyncio.Event()
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    option = "" if port == 8082 else f" and with --scheduler-port {port}"
    print(f"Luigi is at {url}/ until Ctrl-C.\nThe runs, live, are at {url}/runs")
    print(f"Give `luigi` commands without --local-scheduler{option} to see their tasks in Luigi too.", flush=True)
    await stopped.wait()
    scheduler.dump()
