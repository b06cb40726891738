"""The tasks that `luigi --module lateen.workflows` runs. `__init__.pyi` lists them; none loads numba or pandas."""

import re
import sys

import lazy_loader

from lateen.workflows.startup import collect_garbage_seldom, quiet_interrupts

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _define_tasks(command: str) -> None:
    """Luigi builds a parser of every defined task's options nine times, so our command defines just those it names."""
    named = []
    if re.search(rf"--module[ =]{__name__}( |$)", command):
        collect_garbage_seldom()
        if not re.search(r"Stage\.|--help-all", command):
            named = [word for word in re.findall(r"\w+", command) if word in __all__]
    for task in named or __all__:
        __getattr__(task)


# Luigi finds a task by name only once it is defined. A program without Luigi, such as `lateen parse`, needs none.
if "luigi" in sys.modules:
    with quiet_interrupts(is_command="luigi.cmdline" in sys.modules):
        _define_tasks(" ".join(sys.argv))
