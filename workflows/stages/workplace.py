"""What a worker on another machine must have in common with the process that submitted a run."""

import importlib
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.versions import versions

_WARM_UP = re.compile(r"lateen\.kernels\.\w+\.warm_up")


@dataclass(frozen=True)
class Workplace:
    versions: dict[str, str]
    folders: list[str]
    """Where the user's own modules are."""
    module: str
    """The job's, which may define records that no operator's module does."""
    warm_ups: list[str]

    @classmethod
    def here(cls, module: str) -> "Workplace":
        folders = [Path(folder).absolute() for folder in sys.path]
        own = (path for path in folders if not any(map(path.is_relative_to, (sys.prefix, sys.base_prefix))))
        return cls(versions(), [str(folder) for folder in own if folder.is_dir()], module, warm_ups_here())

    def adopt(self) -> None:
        """Make this process like it, or refuse: other code could store other results under the same keys."""
        for name, ours in versions().items():
            if (theirs := self.versions.get(name)) != ours:
                raise InputError(f"the submitter has {name} {theirs}, and this is {ours}; install the same here")
        sys.path += [folder for folder in self.folders if folder not in sys.path]
        with suppress(ImportError):  # Only the operators' modules are sure to be needed.
            importlib.import_module(self.module)


def warm_ups_here() -> list[str]:
    """The modules through which this process has loaded kernels."""
    return list(filter(_WARM_UP.fullmatch, list(sys.modules)))


def load_kernels(warm_ups: list[str]) -> None:
    """Load what another process did, so that no stage is charged the time."""
    for name in filter(_WARM_UP.fullmatch, warm_ups):
        if name not in sys.modules:
            importlib.import_module(name).load_kernels()
