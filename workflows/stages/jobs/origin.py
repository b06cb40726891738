"""What the results in `--out` were made from, so that a rerun need not parse its inputs to find them up to date.

Only `luigi --module lateen.workflows` takes this short cut. A plan by someone else's code may rest on anything.
"""

import os
import sys
from contextlib import suppress
from operator import call
from pathlib import Path
from typing import Any

import luigi

from lateen.data.errors import InputError, notify
from lateen.data.records import fingerprint
from lateen.data.versions import versions
from lateen.kernels.parallel.threads import in_threads
from lateen.workflows.stages.jobs import notices
from lateen.workflows.stages.jobs.inputs import have_changed
from lateen.workflows.stages.jobs.submission import Submission
from lateen.workflows.stages.network.stage import in_order
from lateen.workflows.stages.store.out_folder import OutFolder


def note_origin(submission: Submission, request: Any) -> None:
    run, inputs = submission.run, submission.inputs
    if inputs.is_whole and _is_lateens_alone():
        origin = {"request": _digest_of(request), "inputs": inputs.watched, "notices": submission.notices}
        run.folder.note_origin(run.key, origin)


def recall(out: OutFolder, request: Any) -> bool:
    """Whether the folder holds the whole results of this request on today's files. If so, its notices are told."""
    if not (_is_lateens_alone() and (origin := out.origin) and (key := out.key)):
        return False
    checks = [
        lambda: not have_changed(origin["inputs"]),
        lambda: out.summary_of(key) is not None and origin["request"] == _digest_of(request),
    ]
    with suppress(InputError, OSError, LookupError, TypeError, AttributeError):  # Planning tells what is wrong.
        if all(in_threads(call, checks)):
            with notices.collected_in([]):
                for notice in origin["notices"]:
                    notify(InputError(notice))
            return True
    return False


def _is_lateens_alone() -> bool:
    """A script has its own tasks even if Luigi's configuration names our module."""
    packages = {task.__module__.partition(".")[0] for task in in_order([luigi.Task], type.__subclasses__)}
    return luigi.interface.core().module == "lateen.workflows" and packages <= {"lateen", "luigi"}


def _digest_of(request: Any) -> str:
    """Any library may change how a text is read, and the names of these folders hold their versions."""
    libraries = sorted(entry.name for folder in sys.path for entry in Path(folder).glob("*.dist-info"))
    return fingerprint([request, versions(), libraries, sys.version, str(Path.cwd()), os.getenv("HOME")])
