"""The ways in which the senses of a head and its child can stand to each other in the source tree."""

from lateen.data.errors import InputError, excerpt

CONFIGURATIONS = ("null", "parent-child", "child-parent", "same-node", "siblings", "grandparent", "c-command", "other")
SYNCHRONOUS = CONFIGURATIONS[:2]


def configurations_named(option: str) -> list[str]:
    """What `all`, `synchronous`, `no-NAME` or a comma list of these and of names stands for, in the usual order."""
    names = [name.strip().lower() for name in option.split(",") if name.strip()]
    groups = {"all": CONFIGURATIONS, "synchronous": SYNCHRONOUS} | {name: (name,) for name in CONFIGURATIONS}
    for name in names:
        if name.removeprefix("no-") not in groups:
            raise InputError(f"--configurations: {excerpt(name)} is not one of {', '.join(groups)}")
    wanted = {member for name in [name for name in names if name in groups] or ["all"] for member in groups[name]}
    wanted -= {member for name in names if name not in groups for member in groups[name.removeprefix("no-")]}
    if not wanted & {"parent-child", "grandparent", "other"}:
        raise InputError(f"--configurations {option} cannot link a root; allow parent-child, grandparent or other")
    return [name for name in CONFIGURATIONS if name in wanted]
