"""Jobs that tell the user once what was amiss in their input, and keep that with their results."""

import logging
from collections.abc import Callable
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
        made = plan.results(store)
        if notices:
            made.scores["notices"] = list(dict.fromkeys(notices))
            made.report.heading("Notices about the input")
            made.report.code("\n".join(made.scores["notices"]))
        return made

    logging.getLogger(NOTICES).addFilter(is_news)
    try:
        plan = planner(job)
    finally:
        logging.getLogger(NOTICES).removeFilter(is_news)
    return replace(plan, results=results)
