"""A pretrained text encoder, where its files are, and what the donors teach about its vectors."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from lateen.data.arrays import Floats
from lateen.data.draft.weights import Net, Trust
from lateen.data.errors import InputError
from lateen.data.records import record

SHIPPED_ENCODER_WEIGHTS = Path(__file__).with_name("encoder.npz")
_FILES = ["config.json", "*token*.json", "model*.safetensors*", "*.model", "vocab.*", "merges.txt"]


@record
class Encoder:
    name: str
    """On the Hugging Face hub, or a folder's whole path."""
    digest: str
    """Of its weights, so that a copy under another name is the same encoder."""

    @classmethod
    def named(cls, name: str) -> "Encoder":
        path = Path(name).expanduser()
        name = str(path.resolve()) if path.is_dir() else name
        return cls(name, _digest_of(_folder_of(name)))

    def folder(self) -> Path:
        if _digest_of(folder := _folder_of(self.name)) != self.digest:
            raise InputError(f"{self.name}: this encoder has changed since it was used; run Draft again")
        return folder


@record
class EncoderWeights:
    """The contents of `encoder.npz`. It holds none of the donors' words."""

    encoder: Encoder
    net: Net
    """Tags and parses from the encoder's vectors."""
    trust: Trust
    donors: list[str]


@record
class EncoderFork:
    """Those weights, fitted to one text."""

    encoder: Encoder
    net: Net
    scale: Floats
    """[mean or deviation, dimension] of the text's vectors."""
    share: float
    """Its part in the join, from 0 to 1. The menders have the rest."""
    expected: list[float]
    """The shares of heads that it alone, and that the menders alone, should get right."""
    calibration: Floats


@cache
def _folder_of(name: str) -> Path:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise InputError(f"the encoder {name} needs an extra: pip install 'lateen[encoder]'")
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import snapshot_download

    with suppress(Exception):  # Once it is here, nothing is asked of the hub.
        _digest_of(folder := Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True)))
        return folder
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception:  # The hub and its HTTP client each have errors of their own.
        raise InputError(
            f"{name}: no such folder, and Hugging Face did not give a model of that name. Check the name and the "
            f"connection; or run `hf download {name} --local-dir FOLDER` where there is one, and give --encoder FOLDER"
        ) from None


@cache
def _digest_of(folder: Path) -> str:
    """Other formats of weights are pickles, and are never opened."""
    files, digest = sorted(folder.glob("model*.safetensors")), hashlib.sha256()
    if not files or not (folder / "config.json").is_file():
        raise InputError(f"{folder}: an encoder needs config.json, model.safetensors and its tokenizer's files")
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
