"""Telling the user just once what was amiss in a job's input."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from lateen.data.errors import NOTICES

_TOLD: set[str] = set()
"""A job may be planned several times."""


def collected_in(notices: list[str]) -> AbstractContextManager[None]:
    """Each notice that is given inside is added to the list, and told if it is news."""

    def is_news(entry: logging.LogRecord) -> bool:
        if (notice := entry.getMessage()) not in notices:
            notices.append(notice)
        was_told = notice in _TOLD
        _TOLD.add(notice)
        return not was_told

    return _filtered(is_news)


def untold() -> AbstractContextManager[None]:
    return _filtered(lambda _: False)


@contextmanager
def _filtered(is_told: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    logging.getLogger(NOTICES).addFilter(is_told)
    try:
        yield
    finally:
        logging.getLogger(NOTICES).removeFilter(is_told)
