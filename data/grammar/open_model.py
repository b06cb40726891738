"""Models that users declare: what their roots, children and stops depend on. `docs/models.md` has the notation."""

from functools import cached_property
from typing import NamedTuple

from lateen.data.errors import InputError, excerpt
from lateen.data.records import record

WORD_ROLES = ("head", "child", "edge", "sibling")
AXES = {
    "root": ("complete", "child"),
    "child": ("sibling", "head", "side", "complete", "across", "distance", "child", "valence"),
    "stop": ("head", "side", "complete", "valence", "across", "distance", "edge", "sibling", "decision"),
}
"""What each kind of rule may look at, in the order of its table."""
OUTCOMES = {"root": "child", "child": "child", "stop": "decision"}


class Distribution(NamedTuple):
    """`outcomes | context | coarser context | ...`, where each context backs off to the next."""

    outcomes: list[str]
    contexts: list[list[str]]

    @classmethod
    def of(cls, text: str) -> "Distribution":
        outcomes, *contexts = (part.split() for part in text.split("|"))
        return cls(outcomes, contexts or [[]])

    @property
    def names(self) -> list[str]:
        return [*self.outcomes, *(name for context in self.contexts for name in context)]


@record
class OpenModel:
    """A rule's probability is the product of the distributions of its kind. `define_model` makes one."""

    name: str
    distributions: dict[str, list[str]]
    """For `root`, `child` and `stop`."""
    smoothing: float
    """Added to every count of a distribution's last context."""
    back_off: float
    """Each earlier context leans on the next with the weight of this many counts."""
    words: int
    """How many of the commonest forms are told apart."""
    distances: list[int]
    """Where each band of distances begins."""
    groups: dict[str, list[str]]
    """Sets of tags, by name. Any other tag is a group of its own."""
    m_step: str = ""
    """`module:function`, if the model has its own. Only learning calls it."""
    m_step_code: str = ""
    """A hash of that function, so that stages run again when it is edited."""

    def __post_init__(self) -> None:
        for kind, texts in self.distributions.items():
            self._check(kind, texts)
        stops = self.roles("stop")
        if self.has_siblings and (stops & {"edge"}):
            raise self._error("with a sibling, stops cannot depend on the edge; let them depend on the sibling")
        if not (self.smoothing >= 0 and self.back_off > 0 and self.words >= 0):
            raise self._error("smoothing and words cannot be negative, and back_off must be positive")
        if self.distances != sorted(set(self.distances)) or self.distances[:1] != [1]:
            raise self._error("distances must rise from 1, as in 1, 2, 3, 5")

    @cached_property
    def parsed(self) -> dict[str, list[Distribution]]:
        return {kind: list(map(Distribution.of, texts)) for kind, texts in self.distributions.items()}

    def names(self, kind: str) -> set[str]:
        """All that the rules of a kind look at."""
        return {name for distribution in self.parsed[kind] for name in distribution.names}

    def roles(self, kind: str) -> set[str]:
        """The same, with `head` for `head_word` and `head_group`, and so on."""
        return {name.partition("_")[0] for name in self.names(kind)}

    @property
    def has_siblings(self) -> bool:
        return any("sibling" in self.roles(kind) for kind in AXES)

    @property
    def reads_words(self) -> bool:
        return any(name.endswith("_word") for kind in AXES for name in self.names(kind))

    def _check(self, kind: str, texts: list[str]) -> None:
        roles = [role for role in AXES[kind] if role in WORD_ROLES]
        known = [*AXES[kind], *(f"{role}_{detail}" for role in roles for detail in ("word", "group"))]
        for text, distribution in zip(texts, self.parsed[kind], strict=True):
            for name in distribution.names:
                if name not in known:
                    raise self._error(f"{kind} cannot depend on {excerpt(name)}; it knows {', '.join(known)}")
            if not distribution.outcomes or any({*distribution.outcomes} & {*given} for given in distribution.contexts):
                raise self._error(f"expected `outcomes | what they depend on`, and found {excerpt(text)}")
        drawn = {name for distribution in self.parsed[kind] for name in distribution.outcomes}
        if not drawn & {OUTCOMES[kind], f"{OUTCOMES[kind]}_word"}:
            raise self._error(f"{kind} needs a distribution of the form `{OUTCOMES[kind]} | ...`")

    def _error(self, cause: str) -> InputError:
        return InputError(f"the model {self.name}: {cause}")
