"""What a process must have in common with the one that submitted a run, to compute its stages."""

import importlib
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lateen.data.errors import InputError
from lateen.data.versions import versions

_WARM_UP = re.compile(r"lateen\.kernels\.\w+\.warm_up")


def here(module: str) -> dict[str, Any]:
    """This process's versions, folders of the user's modules, and loaded kernels. `module` is the job's."""
    folders = [Path(folder).absolute() for folder in sys.path]
    own = [str(path) for path in folders if not any(map(path.is_relative_to, (sys.prefix, sys.base_prefix)))]
    warm_ups = list(filter(_WARM_UP.fullmatch, list(sys.modules)))
    return {"versions": versions(), "folders": own, "module": module, "warm_ups": warm_ups}


def adopt(theirs: dict[str, Any]) -> None:
    """Make this process like it, or refuse. Kernels are loaded now, so that forked processes inherit them."""
    for name, ours in versions().items():
        if (version := theirs["versions"].get(name)) != ours:
            raise InputError(f"the submitter has {name} {version}, and this is {ours}; install the same here")
    sys.path += [folder for folder in theirs["folders"] if folder not in sys.path]
    with suppress(ImportError):  # It may define records, but only the operators' modules are sure to be needed.
        importlib.import_module(theirs["module"])
    for name in filter(_WARM_UP.fullmatch, set(theirs["warm_ups"]) - sys.modules.keys()):
        importlib.import_module(name).load_kernels()
