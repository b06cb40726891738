"""Ctrl-C while a command is still importing."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Within the block Ctrl-C just ends a `luigi` or `lateen` command. Other programs keep their own handling."""
    is_command = Path(sys.argv[0]).stem in ("luigi", "lateen") and threading.current_thread() is threading.main_thread()
    if not (is_command and signal.getsignal(signal.SIGINT) is signal.default_int_handler):
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
