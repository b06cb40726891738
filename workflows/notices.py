"""Jobs that tell the user once what was amiss in their input, and keep that with their results."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any

from lateen.data.errors import NOTICES
from lateen.workflows.stages import Job, Plan, Results, Store
from lateen.workflows.stages.jobs.submission import Submission

_TOLD: set[str] = set()
"""A job may be planned several times."""


class NoticingJob(Job):
    def submission(self, planner: Callable[[Any], Plan] = methodcaller("plan")) -> Submission:
        return super().submission(partial(_with_notices, planner))


def _with_notices(planner: Callable[[Any], Plan], job: Job) -> Plan:
    notices: list[str] = []

    def is_news(entry: logging.LogRecord) -> bool:
        notices.append(notice := entry.getMessage())
        was_told = notice in _TOLD
        _TOLD.add(notice)
        return not was_told

    def results(store: Store) -> Results:
        with _filtered(lambda _: False):  # A report reads parts of the input again.
            made = plan.results(store)
        if notices:
            made.scores["notices"] = list(dict.fromkeys(notices))
            made.report.heading("Notices about the input")
            made.report.code("\n".join(made.scores["notices"]))
        return made

    with _filtered(is_news):
        plan = planner(job)
    return replace(plan, results=results)


@contextmanager
def _filtered(is_told: Callable[[logging.LogRecord], bool]) -> Iterator[None]:
    logging.getLogger(NOTICES).addFilter(is_told)
    try:
        yield
    finally:
        logging.getLogger(NOTICES).removeFilter(is_told)
