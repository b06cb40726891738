"""Treebanks of a pinned release of Universal Dependencies, downloaded once."""

import logging
import os
import re
from pathlib import Path

from lateen.data.errors import InputError

PREFIX = "ud:"
RELEASE = "2.16"
_HOST = "https://raw.githubusercontent.com/UniversalDependencies"
_TEST = "-test.conllu"


def fetch_treebank(spec: str, folder: Path) -> tuple[list[Path], Path]:
    """The files to learn from and the file to test on, for a name such as `ud:English-EWT`."""
    name = spec.removeprefix(PREFIX).removeprefix("UD_")
    if not re.fullmatch(r"[A-Za-z_]+-[A-Za-z0-9_]+", name):
        raise InputError(f"{spec}: expected a treebank's name, such as ud:English-EWT")
    home = folder / f"ud-{RELEASE}" / name
    # The test file is fetched last, so it marks a whole download.
    if not list(home.glob(f"*{_TEST}")):
        _download(spec, name, home)
    tested = next(home.glob(f"*{_TEST}"))
    learned = [*sorted(home.glob("*-train*.conllu")), *home.glob("*-dev.conllu")]
    return learned or [tested], tested


def _download(spec: str, name: str, home: Path) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    address = f"{os.environ.get('LATEEN_UD_URL') or _HOST}/UD_{name}/r{RELEASE}"

    def fetch(file: str) -> Path:
        try:
            return Path(pooch.retrieve(f"{address}/{file}", None, fname=file, path=home))
        except requests.RequestException as error:
            if error.response is not None and error.response.status_code == requests.codes.not_found:
                raise InputError(f"{spec}: not in release {RELEASE} of UD, which has no {address}/{file}") from None
            raise InputError(
                f"{spec}: cannot download {address}/{file} ({type(error).__name__}); "
                "connect to the internet, or name the treebank's files with --corpus"
            ) from None

    # File names begin with a language code. The treebank's validation log lists them.
    log = fetch("eval.log").read_text("utf-8", "replace")
    files = set(re.findall(r"\w[\w-]*-ud-(?:train(?:-\w+)*|dev|test)\.conllu", log))
    if not any(file.endswith(_TEST) for file in files):
        raise InputError(f"{spec}: {address}/eval.log names no test file; name the treebank's files with --corpus")
    for file in sorted(files, key=lambda file: file.endswith(_TEST)):
        fetch(file)
