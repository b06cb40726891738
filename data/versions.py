"""What two machines must have in common to compute the same results."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path


@cache
def versions() -> dict[str, str]:
    """Lateen's comes with a hash of its source, since many commits share one number."""
    digest = hashlib.sha256()
    for package in "data", "kernels", "workflows":
        for file in sorted((Path(__file__).parent.parent / package).rglob("*.py")):
            digest.update(file.read_bytes())
    return {
        "Lateen": f"{version('lateen')} ({digest.hexdigest()[:8]})",
        "numpy": version("numpy"),
        "numba": version("numba"),
    }
