"""Treebanks of a pinned release of Universal Dependencies, downloaded once."""

import logging
import os
import re
from pathlib import Path

from lateen.data.errors import InputError
from lateen.data.languages import LANGUAGE_CODES

PREFIX = "ud:"
RELEASE = "2.16"
_HOST = "https://raw.githubusercontent.com/UniversalDependencies"
_RENAMED = {"czech-pdt": "Czech-PDTC"}
# These train files are too large for GitHub, and are kept in parts.
_TRAIN_PARTS = {
    "cs_pdtc": ("ca", "ct", "ft", "la", "lt", "ma", "mt", "st", "va", "wt0", "wt1", "wt2"),
    "de_hdt": ("a-1", "a-2", "b-1", "b-2"),
    "ru_syntagrus": ("a", "b", "c"),
    "ru_taiga": ("a", "b", "c", "d", "e"),
}


def fetch_treebank(spec: str, folder: Path) -> tuple[list[Path], Path]:
    """The files to learn from and the file to test on, for a name such as `ud:English-EWT`.

    A treebank that has only a test file is learned from that.
    """
    name = spec.removeprefix(PREFIX).removeprefix("UD_")
    name = _RENAMED.get(name.lower(), name)
    if not (parts := re.fullmatch(r"([a-z_]+)-([a-z0-9]+)", name.lower())):
        raise InputError(f"{spec}: expected a treebank's name, such as ud:English-EWT")
    if parts[1] not in LANGUAGE_CODES:
        raise InputError(f"{spec}: release {RELEASE} of UD has no such language; write it as in ud:North_Sami-Giella")
    stem, home = f"{LANGUAGE_CODES[parts[1]]}_{parts[2]}", folder / f"ud-{RELEASE}" / name
    train = [f"train-{part}" for part in _TRAIN_PARTS[stem]] if stem in _TRAIN_PARTS else ["train"]
    *learned, tested = files = [home / f"{stem}-ud-{split}.conllu" for split in [*train, "dev", "test"]]
    # The test file is fetched last, so it marks a whole download.
    if not tested.exists():
        address = f"{(os.environ.get('LATEEN_UD_URL') or _HOST).rstrip('/')}/UD_{name}/r{RELEASE}"
        for file in files:
            if not _fetch(spec, f"{address}/{file.name}", file) and (file == tested or stem in _TRAIN_PARTS):
                raise InputError(f"{spec}: not in release {RELEASE} of UD, which has no {address}/{file.name}")
    return [file for file in learned if file.exists()] or [tested], tested


def _fetch(spec: str, url: str, path: Path) -> bool:
    """Download a file unless it is there, and say whether the server has it. It appears only once it is whole."""
    import pooch
    import requests

    pooch.get_logger().setLevel(logging.WARNING)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        pooch.retrieve(url, None, path.name, path.parent, downloader=pooch.HTTPDownloader())
    except requests.RequestException as error:
        status = None if error.response is None else error.response.status_code
        if status == requests.codes.not_found:
            return False
        cause = f"the server answered {status}" if status else "the server is out of reach, or broke off"
    else:
        with path.open("rb") as file:
            if file.read(1) in (b"#", b"1"):
                return True
        path.unlink()
        cause = "the answer is not CoNLL-U, but perhaps a network's login page"
    advice = "try again later, or name the treebank's files with --corpus"
    raise InputError(f"{spec}: cannot download {url} ({cause}); {advice}")
