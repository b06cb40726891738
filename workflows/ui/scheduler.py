"""Luigi's own scheduler and pages, on loopback, since they have no login."""

import asyncio
import logging
import signal
from pathlib import Path

import luigi.server
from luigi.scheduler import Scheduler
from tornado import httpserver, ioloop, netutil

from lateen.data.errors import InputError

ADDRESS = "127.0.0.1"
_WEEK = 7 * 24 * 3600


async def serve(port: int, state_path: Path) -> None:
    """Run the scheduler until Ctrl-C or SIGTERM."""
    state_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        sockets = netutil.bind_sockets(port, ADDRESS)
    except OSError as error:
        raise InputError(f"port {port}: {error.strerror}; is `lateen ui` running? Else choose a --port") from None
    scheduler = Scheduler(state_path=str(state_path), remove_delay=_WEEK, stable_done_cooldown_secs=0)
    scheduler.load()
    logging.getLogger("tornado.access").setLevel(logging.ERROR)
    httpserver.HTTPServer(luigi.server.app(scheduler)).add_sockets(sockets)
    ioloop.PeriodicCallback(scheduler.prune, 60_000).start()
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    option = "" if (port := sockets[0].getsockname()[1]) == 8082 else f" and with --scheduler-port {port}"
    print(f"Luigi is at http://{ADDRESS}:{port}/ until Ctrl-C.")
    print(f"Give `luigi` commands without --local-scheduler{option} to see them there.", flush=True)
    await stopped.wait()
    scheduler.dump()
