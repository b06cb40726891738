"""How Lateen's own commands start: quietly under Ctrl-C, and quickly."""

import atexit
import gc
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quiet_interrupts(is_command: bool = True) -> Iterator[None]:
    """Within the block Ctrl-C just ends a command. Other programs keep their own handling."""
    is_command &= threading.current_thread() is threading.main_thread()
    if not (is_command and signal.getsignal(signal.SIGINT) is signal.default_int_handler):
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def collect_garbage_seldom() -> None:
    """Searching the libraries' many lasting objects, as they load and at exit, takes a fifth of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
