"""Refusing an option that would do nothing, since the user expects something of it."""

from collections.abc import Iterable

from lateen.data.errors import InputError
from lateen.workflows.stages import Job


def refuse_unused(job: Job, names: Iterable[str], when: str) -> None:
    """Raise if one of these options is not at its default. `when` ends the message, as in `with --search beam`."""
    for name in names:
        if getattr(job, name) != getattr(type(job), name)._default:
            raise InputError(f"--{name.replace('_', '-')} has no use {when}")
