"""The files that a job reads."""

from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.files import STANDARD_INPUT, find_files
from lateen.workflows.stages.results import file_digest


class Inputs:
    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    @property
    def paths(self) -> list[Path]:
        """The files, and any folders that were named for them."""
        return list(self._stamps)

    def find(self, spec: str) -> list[Path]:
        files = find_files(spec)
        for file in files:
            if file == STANDARD_INPUT or not file.is_file():
                raise InputError(f"{file}: a task reads its input more than once, so it must be a file")
        self._stamps.update({path: _stamp(path) for path in [*files, *filter(Path.is_dir, [Path(spec)])]})
        return files

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def digests(self) -> dict[str, str]:
        return {str(path): file_digest(path) for path in self._stamps if path.is_file()}


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None
