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
_DATA_FILE = re.compile(r"\b\w+-ud-(?:train(?:-\w+)*|dev|test)\.conllu")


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
    address = f"{(os.environ.get('LATEEN_UD_URL') or _HOST).rstrip('/')}/UD_{name}/r{RELEASE}"
    # File names begin with a language code. The treebank's validation log lists them.
    log = _fetch(spec, address, home / "eval.log")
    files = set(_DATA_FILE.findall(log.read_text("utf-8", "replace")))
    if not any(file.endswith(_TEST) for file in files):
        log.unlink(missing_ok=True)  # It may be a network's login page, which must not be kept.
        raise InputError(f"{spec}: {address}/eval.log names no test file; name the treebank's files with --corpus")
    for file in sorted(files, key=lambda file: (file.endswith(_TEST), file)):
        _fetch(spec, address, home / file)


def _fetch(spec: str, address: str, path: Path) -> Path:
    """Download a file unless it is there. It appears under its name only once it is whole."""
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    url = f"{address}/{path.name}"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        return Path(pooch.retrieve(url, None, path.name, path.parent, downloader=pooch.HTTPDownloader()))
    except requests.RequestException as error:
        status = None if error.response is None else error.response.status_code
        if status == requests.codes.not_found:
            raise InputError(f"{spec}: not in release {RELEASE} of UD, which has no {url}") from None
        cause = f"the server answered {status}" if status else "the server is out of reach, or broke off"
        advice = "try again later, or name the treebank's files with --corpus"
        raise InputError(f"{spec}: cannot download {url} ({cause}); {advice}") from None
