"""The networks of Spitkovsky, Alshawi and Jurafsky (2013)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lateen.data.grammar import DBM0, DBM3, RICH, AnyModel
from lateen.workflows.grammar.models import DISTANCE, LEXICAL, SIBLING
from lateen.workflows.grammar.operators import decode, lateen_em, lexicalised, soft_em, strictly, symmetrize
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, combine, optimize, recombine, scope

SHORT, LONG = 15, 45

Combiner = Callable[[Stage, Sequence[Stage]], Stage]


@dataclass(frozen=True)
class Design:
    """The models that a network uses, and the parts that it has."""

    full: AnyModel = DBM3
    """For the fork after the filter, for what joins give, and for the grammar."""
    sparse: AnyModel = DBM0
    """For the fork after the symmetrizer."""
    filter: bool = True
    symmetrizer: bool = True
    stems: bool = True
    """Whether the lexicalised model knows a word by its first letters. The paper has whole words."""
    refit: bool = True
    """Whether soft EM over categories follows the lexicalised model at the end. The paper has none."""

    def problem(self, view: Stage) -> Stage:
        """What the combiners solve."""
        return lexicalised(view, self.full, whole_words=not self.stems)


USUAL = Design()


def inductor(counts: Stage, text: Text, length: int, join: Combiner = combine, design: Design = USUAL) -> Stage:
    """Fork counts that parse the fragments of one word less, and join what two models make of them."""
    target = text.split(length)
    filtered = decode(counts, text.simple(length - 1)).named("filter") if design.filter else counts
    undirected = symmetrize(counts, text.split(length - 1)) if design.symmetrizer else counts
    full = lateen_em(filtered, target, design.full).named("full EM")
    sparse = lateen_em(undirected, target, design.sparse).named("sparse EM")
    return join(design.problem(target), [full, sparse])


def fj(text: Text, levels: int = SHORT, design: Design = USUAL) -> Stage:
    """Fork/join."""
    with scope(f"level {levels}"), scope("ground"):
        return inductor(text.nothing, text, levels, combine, design)


def ifj(text: Text, levels: int = SHORT, design: Design = USUAL) -> Stage:
    """Iterated fork/join."""
    counts = text.nothing
    for length in range(1, levels + 1):
        with scope(f"level {length}"):
            counts = inductor(counts, text, length, combine, design)
    return counts


def gifj(text: Text, levels: int = SHORT, design: Design = USUAL) -> Stage:
    """Grounded iterated fork/join: each level is also learned afresh."""
    counts = text.nothing
    for length in range(1, levels + 1):
        ground = fj(text, length, design)
        with scope(f"level {length}"):
            with scope("chain"):
                chain = inductor(counts, text, length, combine, design)
            counts = combine(design.problem(text.split(length)), [chain, ground])
    return counts


def gt(text: Text, levels: int = SHORT, design: Design = USUAL) -> Stage:
    """GIFJ with iterative combiners, whose ground mixes the last level with EM on simple sentences."""
    counts = text.nothing
    for length in range(1, levels + 1):
        with scope(f"level {length}"):
            with scope("simple"):
                fresh = soft_em(text.nothing, text.simple(length), design.full)
                start = recombine(design.problem(text.simple(length)), [counts, fresh])
            with scope("ground"):
                ground = inductor(start, text, length, recombine, design)
            with scope("chain"):
                chain = inductor(counts, text, length, recombine, design)
            counts = recombine(design.problem(text.split(length)), [chain, ground])
    return counts


def adaptor(counts: Stage, text: Text, length: int = LONG, design: Design = USUAL) -> Stage:
    """From short fragments to long ones, to whole sentences, and back from words to categories."""
    sentences = strictly(text.raw(length))
    with scope("adaptor"):
        fragments = optimize(design.problem(text.split(length)), counts).named("fragments")
        return _refitted(optimize(design.problem(sentences), fragments).named("sentences"), sentences, design)


def combined_system(text: Text, levels: int = SHORT, length: int = LONG, design: Design = USUAL) -> Stage:
    """One iterative combiner over three pipelines."""
    ends = []
    for name, network in ("IFJ", ifj), ("GT", gt), ("sparse", _sparse_em):
        with scope(name):
            ends.append(adaptor(network(text, levels, design), text, length, design))
    sentences = strictly(text.raw(length))
    return _refitted(recombine(design.problem(sentences), ends), sentences, design)


def committee(counts: Stage, text: Text, length: int = LONG) -> list[Stage]:
    """Lateen's own: fork into four models, to parse by consensus. EM stops early, before each drifts its own way."""
    view, models = strictly(text.raw(length)), (RICH, LEXICAL, SIBLING, DISTANCE)
    with scope("committee"):
        return [soft_em(counts, view, model, steps=15).named(f"{model.name} EM") for model in models]


def _refitted(counts: Stage, view: Stage, design: Design) -> Stage:
    """Lexicalised counts parse only their own view, so the grammar is their trees' counts over categories."""
    return soft_em(counts, view, design.full, steps=25).named("categories") if design.refit else counts


def _sparse_em(text: Text, levels: int, design: Design) -> Stage:
    return lateen_em(text.nothing, text.split(levels), design.sparse).named("sparse EM")
