"""The tasks that `luigi --module lateen.workflows` runs."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

# The `lateen` command lives in this package too, and most of its verbs need neither the tasks nor Luigi.
if Path(sys.argv[0]).stem != "lateen":
    from lateen.workflows.tasks import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Under `lateen join`, a user's module may still ask for a task."""
    if name.islower():
        raise AttributeError(name)
    return getattr(import_module("lateen.workflows.tasks"), name)
