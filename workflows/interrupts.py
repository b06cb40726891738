"""Ctrl-C while a command is still importing."""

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
