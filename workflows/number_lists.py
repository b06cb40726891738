"""Options that list numbers, for tasks and for verbs, which do not load Luigi."""

from lateen.data.errors import InputError


def numbers_in(option: str, value: str, least: int = 1) -> list[int]:
    """The distinct numbers of a comma list, in order."""
    parts = value.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and int(part) >= least for part in parts):
        raise InputError(f"{option} {value}: expected whole numbers from {least}, with commas between")
    return sorted(set(map(int, parts)))
