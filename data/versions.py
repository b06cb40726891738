"""What two processes must have in common to compute the same results."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

_CODE_AND_WEIGHTS = (".py", ".prior", ".npz", ".html", ".svg")


@cache
def versions() -> dict[str, str]:
    """Lateen's comes with a hash of its source, since many commits share one number."""
    digest = hashlib.sha256()
    for package in "data", "kernels", "workflows":
        for file in sorted((Path(__file__).parent.parent / package).rglob("*.*")):
            if file.suffix in _CODE_AND_WEIGHTS and file.is_file():
                digest.update(file.read_bytes())
    libraries = {name: version(name) for name in ("numpy", "numba", "scipy")}
    return {"Lateen": f"{version('lateen')} ({digest.hexdigest()[:12]})", **libraries}
