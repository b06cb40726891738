"""Priors: hand-written preferences over trees, kept in a text file. `universal.prior` describes the format."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lateen.data.errors import InputError, excerpt
from lateen.data.files import read_lines
from lateen.data.records import record
from lateen.data.treebank import composed

UNIVERSAL = Path(__file__).with_name("universal.prior")
ANY, BOUNDARY = "*", "<none>"

# For each kind of rule: the tags that it must name, the flags that it may have, and the neighbours that it may name.
_KINDS = {
    "root": (["head"], ["complete", "incomplete"], []),
    "arc": (["head", "child"], ["left", "right", "first", "later", "across", "within"], []),
    "length": (["head", "child"], ["left", "right"], []),
    "stop": (["head"], ["left", "right"], ["edge", "next"]),
    "go": (["head"], ["left", "right"], ["edge", "next"]),
}
_SMALLEST, _LARGEST = 1e-12, 1e6


@record
class PriorRule:
    kind: str
    tags: dict[str, list[str]]
    """The tags allowed in each role. A role that is left out allows any."""
    flags: list[str]
    multiplies: bool
    weight: float


@record
class Prior:
    name: str
    rules: list[PriorRule]

    @property
    def tags(self) -> list[str]:
        """The tags that the rules name."""
        return sorted({tag for rule in self.rules for tags in rule.tags.values() for tag in tags} - {BOUNDARY})


def read_prior(path: Path, encoding: str = "utf-8") -> Prior:
    rules = list(parse_rules(path, read_lines(path, encoding)))
    if not rules:
        raise InputError.at(path, 1, "the prior has no rules; for none, use --prior none")
    return Prior("universal" if path == UNIVERSAL else "file", rules)


def parse_rules(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[PriorRule]:
    groups: dict[str, list[str]] = {}
    for number, line in lines:
        words = re.sub(r"^\s*#.*|\s##.*", "", composed(line)).split()
        try:
            if words[:1] == ["group"] and len(words) > 2:
                groups[words[1]] = [tag for word in words[2:] for tag in _tags(word, groups)]
            elif words:
                yield _rule(words, groups)
        except ValueError as error:
            raise InputError.at(path, number, str(error)) from None


def _tags(word: str, groups: dict[str, list[str]]) -> list[str]:
    return [tag for name in word.split("|") for tag in groups.get(name, [name])]


def _rule(words: list[str], groups: dict[str, list[str]]) -> PriorRule:
    kind = words[0]
    if kind not in _KINDS:
        raise ValueError(f"expected one of group, {', '.join(_KINDS)} and its tags; found {excerpt(kind)}")
    roles, flags, neighbours = _KINDS[kind]
    if len(words) < len(roles) + 3 or words[-2] not in ("=", "x"):
        raise ValueError(f"expected `{kind} {' '.join(roles).upper()} = WEIGHT`, or `x WEIGHT` to multiply")
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", words[-1]) or float(words[-1]) > _LARGEST:
        raise ValueError(f"the weight {excerpt(words[-1])} is not a number such as 0.25, from 0 to {_LARGEST:g}")
    named = dict(zip(roles, words[1:], strict=False))
    conditions = words[1 + len(roles) : -2]
    for condition in conditions:
        role, _, tags = condition.partition("=")
        if tags and role in neighbours:
            named[role] = tags
        elif condition not in flags:
            allowed = ", ".join([*flags, *(f"{role}=TAG" for role in neighbours)])
            raise ValueError(f"{excerpt(condition)} is not a condition of {kind}, which takes {allowed}")
    tag_sets = {role: _tags(word, groups) for role, word in named.items() if word != ANY}
    # A weight of 0 could leave a sentence with no tree at all.
    weight = max(float(words[-1]), _SMALLEST)
    return PriorRule(kind, tag_sets, [flag for flag in conditions if flag in flags], words[-2] == "x", weight)
