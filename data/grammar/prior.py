"""Priors: hand-written preferences over trees, kept in a text file. `universal.prior` describes the format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from lateen.data.corpus import Corpus
from lateen.data.errors import InputError, excerpt
from lateen.data.records import record
from lateen.data.text_files.lines import Line, read_lines
from lateen.data.treebank import composed

UNIVERSAL = Path(__file__).with_name("universal.prior")
ANY, BOUNDARY = "*", "<none>"

_NEIGHBOURS = ["before", "after", "head-before", "head-after"]
# For each kind of rule: the tags that it must name, the flags that it may have, and the neighbours that it may name.
_KINDS = {
    "root": (["head"], ["complete", "incomplete"], ["before", "after"]),
    "arc": (["head", "child"], ["left", "right", "first", "later", "across", "within"], _NEIGHBOURS),
    "length": (["head", "child"], ["left", "right", "across", "within"], _NEIGHBOURS),
    "stop": (["head"], ["left", "right"], ["edge", "next"]),
    "go": (["head"], ["left", "right"], ["edge", "next"]),
}
_SMALLEST, _LARGEST = 1e-12, 1e6


@record
class Tendency:
    """That some tags end (or start) more of a text's fragments than they start (or end), by a share of them all."""

    tags: list[str]
    final: bool
    margin: float

    def holds_in(self, fragments: Corpus) -> bool:
        chosen = np.isin(fragments.categories.tags, self.tags)[fragments.tags]
        surplus = int(chosen[fragments.offsets[1:] - 1].sum() - chosen[fragments.offsets[:-1]].sum())
        return (surplus if self.final else -surplus) > self.margin * len(fragments)


@record
class PriorRule:
    """One line of a prior's file."""

    kind: str
    tags: dict[str, list[str]]
    """The tags allowed in each role. A role that is left out allows any."""
    flags: list[str]
    multiplies: bool
    weight: float
    when: list[Tendency]
    """What must hold of the training text. A rule has no effect until `Prior.suited_to` has cleared these."""


@record
class Prior:
    """Rules that weigh trees, applied in order."""

    name: str
    rules: list[PriorRule]

    @property
    def tags(self) -> list[str]:
        """The tags that the rules name."""
        return sorted({tag for rule in self.rules for tags in rule.tags.values() for tag in tags} - {BOUNDARY})

    def suited_to(self, corpus: Corpus) -> "Prior":
        """Keep the rules whose `when` holds in a training text."""
        fragments = corpus.split()
        holding = {test for test in {test for rule in self.rules for test in rule.when} if test.holds_in(fragments)}
        return replace(self, rules=[replace(rule, when=[]) for rule in self.rules if holding.issuperset(rule.when)])


def read_prior(path: Path = UNIVERSAL) -> Prior:
    """From a UTF-8 file; by default the universal prior."""
    rules = list(parse_rules(path, read_lines(path)))
    if not rules:
        raise InputError.at(path, 1, "the prior has no rules; for none, use --prior none")
    return Prior("universal" if path == UNIVERSAL else "file", rules)


def parse_rules(path: Path, lines: Iterable[Line]) -> Iterator[PriorRule]:
    """The rules of numbered lines. `path` is for messages."""
    groups: dict[str, list[str]] = {}
    when: list[Tendency] = []
    for number, line in lines:
        try:
            match re.sub(r"^\s*#.*|\s##.*", "", composed(line)).split():
                case []:
                    continue
                case ["group", name, *members] if members:
                    groups[name] = _tags("|".join(members), groups)
                case ["when", *words]:
                    when = [_tendency(part.split(), groups) for part in " ".join(words).split(" and ")]
                case ["always"]:
                    when = []
                case words:
                    yield _rule(words, groups, when)
        except ValueError as error:
            raise InputError.at(path, number, str(error)) from None


def _tags(word: str, groups: dict[str, list[str]]) -> list[str]:
    return [tag for name in word.split("|") for tag in groups.get(name, [name])]


def _number(word: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", word) or float(word) > _LARGEST:
        raise ValueError(f"{excerpt(word)} is not a number such as 0.25, from 0 to {_LARGEST:g}")
    return float(word)


def _tendency(words: list[str], groups: dict[str, list[str]]) -> Tendency:
    match words:
        case [tags, "final" | "initial" as end, *margin] if len(margin) <= 1:
            return Tendency(_tags(tags, groups), end == "final", _number(margin[0]) if margin else 0.0)
    raise ValueError("expected `when TAG final` or `when TAG initial`, perhaps with a margin, and joined by `and`")


def _rule(words: list[str], groups: dict[str, list[str]], when: list[Tendency]) -> PriorRule:
    kind = words[0]
    if kind not in _KINDS:
        raise ValueError(f"expected {', '.join(_KINDS)}, group NAME TAGS, when or always; found {excerpt(kind)}")
    roles, flags, neighbours = _KINDS[kind]
    if len(words) < len(roles) + 3 or words[-2] not in ("=", "x"):
        raise ValueError(f"expected `{kind} {' '.join(roles).upper()} = WEIGHT`, or `x WEIGHT` to multiply")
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
    weight = max(_number(words[-1]), _SMALLEST)
    return PriorRule(kind, tag_sets, [flag for flag in conditions if flag in flags], words[-2] == "x", weight, when)
