"""Refusing an option that would do nothing, since the user expects something of it."""

from collections.abc import Iterable

from lateen.data.errors import InputError
from lateen.workflows.stages import Job
from lateen.workflows.stages.options import given_options


def refuse_unused(job: Job, names: Iterable[str], when: str) -> None:
    """Raise if one of these options is not at its default. `when` ends the message, as in `with --search beam`."""
    for name in filter(given_options(job).__contains__, names):
        raise InputError(f"--{name.replace('_', '-')} has no use {when}")
