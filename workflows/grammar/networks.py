"""The networks of Spitkovsky, Alshawi and Jurafsky (2013)."""

from collections.abc import Callable, Sequence

from lateen.data.grammar import DBM0, DBM3
from lateen.workflows.grammar.operators import decode, lateen_em, lexicalised, soft_em, strictly, symmetrize
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage, combine, optimize, recombine, scope

SHORT, LONG = 15, 45

Combiner = Callable[[Stage, Sequence[Stage]], Stage]


def inductor(counts: Stage, text: Text, length: int, join: Combiner = combine) -> Stage:
    """Fork counts that parse the fragments of one word less, and join what two models make of them."""
    target = text.split(length)
    full = lateen_em(decode(counts, text.simple(length - 1)).named("filter"), target, DBM3).named("full EM")
    sparse = lateen_em(symmetrize(counts, text.split(length - 1)), target, DBM0).named("sparse EM")
    return join(lexicalised(target), [full, sparse])


def fj(text: Text, levels: int = SHORT) -> Stage:
    """Fork/join."""
    with scope(f"level {levels}"), scope("ground"):
        return inductor(text.nothing, text, levels)


def ifj(text: Text, levels: int = SHORT) -> Stage:
    """Iterated fork/join."""
    counts = text.nothing
    for length in range(1, levels + 1):
        with scope(f"level {length}"):
            counts = inductor(counts, text, length)
    return counts


def gifj(text: Text, levels: int = SHORT) -> Stage:
    """Grounded iterated fork/join: each level is also learned afresh."""
    counts = text.nothing
    for length in range(1, levels + 1):
        ground = fj(text, length)
        with scope(f"level {length}"):
            with scope("chain"):
                chain = inductor(counts, text, length)
            counts = combine(lexicalised(text.split(length)), [chain, ground])
    return counts


def gt(text: Text, levels: int = SHORT) -> Stage:
    """GIFJ with iterative combiners, whose ground mixes the last level with EM on simple sentences."""
    counts = text.nothing
    for length in range(1, levels + 1):
        with scope(f"level {length}"):
            with scope("simple"):
                fresh = soft_em(text.nothing, text.simple(length), DBM3)
                start = recombine(lexicalised(text.simple(length)), [counts, fresh])
            with scope("ground"):
                ground = inductor(start, text, length, recombine)
            with scope("chain"):
                chain = inductor(counts, text, length, recombine)
            counts = recombine(lexicalised(text.split(length)), [chain, ground])
    return counts


def adaptor(counts: Stage, text: Text, length: int = LONG) -> Stage:
    """From short fragments to long ones, to whole sentences, and back from words to categories."""
    sentences = strictly(text.raw(length))
    with scope("adaptor"):
        fragments = optimize(lexicalised(text.split(length)), counts).named("fragments")
        return _over_categories(optimize(lexicalised(sentences), fragments).named("sentences"), sentences)


def combined_system(text: Text, levels: int = SHORT, length: int = LONG) -> Stage:
    """One iterative combiner over three pipelines."""
    ends = []
    for name, network in ("IFJ", ifj), ("GT", gt), ("sparse", _sparse_em):
        with scope(name):
            ends.append(adaptor(network(text, levels), text, length))
    sentences = strictly(text.raw(length))
    return _over_categories(recombine(lexicalised(sentences), ends), sentences)


def _over_categories(counts: Stage, view: Stage) -> Stage:
    """Lexicalised counts parse only their own view, so the grammar is refitted over categories."""
    return soft_em(counts, view, DBM3, steps=25).named("categories")


def _sparse_em(text: Text, length: int) -> Stage:
    return lateen_em(text.nothing, text.split(length), DBM0).named("sparse EM")
