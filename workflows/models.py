"""Opening a stored model that can parse."""

from os import PathLike

from lateen.data import records
from lateen.data.errors import InputError
from lateen.data.grammar import Grammar
from lateen.data.parser import Pipeline


def load_model(path: str | PathLike[str]) -> Grammar | Pipeline:
    model, _ = records.load_with_notes(path)
    if not isinstance(model, Grammar | Pipeline):
        raise InputError(f"{path}: holds a {type(model).__name__}, not a Grammar or a trained parser")
    return model
