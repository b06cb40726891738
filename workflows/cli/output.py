"""Standard output that is written whole, or else ends in an error."""

import errno
import os
import sys


def write_output(content: str | bytes) -> None:
    """In UTF-8, whatever the locale. A string is given its line end."""
    rest = memoryview(f"{content}\n".encode() if isinstance(content, str) else content)
    try:
        while rest:  # An unbuffered stream may take only a part.
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would try to write what is left once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # The reader has had enough, as `head` has. Click ends quietly.
            raise
        raise OSError(error.errno, f"{error.strerror}; the output is cut short", "standard output") from None
