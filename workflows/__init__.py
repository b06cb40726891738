"""The tasks that `luigi --module lateen.workflows` runs."""

import sys
from importlib import import_module
from typing import Any

from lateen.workflows.interrupts import quiet_interrupts

# Luigi finds a task by name only once it is defined. A program without Luigi, such as `lateen parse`, needs none.
if "luigi" in sys.modules:
    with quiet_interrupts(is_command="luigi.cmdline" in sys.modules):
        from lateen.workflows.tasks import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """A task, for a program that asks for one before it has imported Luigi."""
    if name.islower():
        raise AttributeError(name)
    return getattr(import_module("lateen.workflows.tasks"), name)
