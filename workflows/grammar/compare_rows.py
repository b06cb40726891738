"""Scoring the runs of a comparison, and testing their differences."""

import re
from collections.abc import Container, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.errors import InputError
from lateen.kernels.scoring import Gold, accuracies
from lateen.kernels.scoring.significance import paired_bootstrap
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.parsed_text import ParsedText

SCORES = ("directed", "undirected", "ned", "conll18_uas", "directed_up_to_N")


class ParsedRun(NamedTuple):
    """One system's parse of one corpus."""

    corpus: str
    system: str
    seed: int
    corpora: Corpora
    parsed: ParsedText
    cpu_seconds: float


def lengths_for(score: str) -> list[int]:
    """The cuts that make `--score` one of the scores."""
    if cut := re.fullmatch(r"directed_up_to_([1-9][0-9]*)", score):
        return [int(cut[1])]
    if score not in SCORES[:-1]:
        raise InputError(f"--score {score}: expected one of {', '.join(SCORES)}")
    return []


def scored_runs(runs: Sequence[ParsedRun], score: str) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """A row for each run, after those of its two baselines; and the parses, by the names that the rows give."""
    rows: list[dict[str, Any]] = []
    files: dict[str, bytes] = {}
    contests = set()
    for corpus, system, seed, corpora, parsed, seconds in runs:
        gold = corpora.gold
        assert gold
        about = {"corpus": corpus, "prior": corpora.prior_name, "supervision": corpora.supervision}
        lengths = sorted({*corpora.lengths, *lengths_for(score)})
        if (contest := tuple(about.values())) not in contests:
            contests.add(contest)
            for name, heads in _chains(gold).items():
                rows.append(about | {"system": name, "accuracy": gold.scores(heads, lengths)[score]})
        scores = accuracies(gold, parsed.heads, parsed.labels, lengths)
        files[name := _file_name(f"{corpus} {system} seed {seed}", files)] = parsed.encoded()
        run = {"system": system, "seed": seed, "accuracy": scores[score], "cpu_seconds": seconds}
        run |= {"tested_on_training_text": corpora.tests_on_training}
        rows.append(about | run | {"scores": scores, "parsed": name})
    return rows, files


def differences(runs: Sequence[ParsedRun], score: str) -> list[dict[str, Any]]:
    """On each corpus, each system against the first: a paired bootstrap over sentences, of their means over seeds."""
    right: dict[str, dict[str, list[Ints]]] = {}
    words = {}
    for corpus, system, _, corpora, parsed, _ in runs:
        gold = corpora.gold
        assert gold
        hits, counted = gold.hits(parsed.heads, lengths_for(score))[score]
        right.setdefault(corpus, {}).setdefault(system, []).append(gold.by_sentence(hits & counted))
        words[corpus] = gold.by_sentence(counted)
    rows = []
    for corpus, systems in right.items():
        (first, reference), *others = ((system, np.mean(seeds, axis=0)) for system, seeds in systems.items())
        for system, own in others:
            found = paired_bootstrap(own - reference, words[corpus])
            rows.append({"corpus": corpus, "system": system, "against": first, **found._asdict()})
    return rows


def _chains(gold: Gold) -> dict[str, Ints]:
    from lateen.kernels.trees import with_punctuation

    chains = gold.chains().items()
    return {name.replace("_", " "): with_punctuation(heads, gold.offsets, gold.is_mark) for name, heads in chains}


def _file_name(label: str, taken: Container[str]) -> str:
    """In lower case, since some file systems ignore case."""
    stem = "parsed-" + re.sub(r"[^a-z0-9.]+", "-", label.lower()).strip("-")[-150:]
    names = (f"{stem}{f'-{number}' * (number > 1)}.conllu" for number in count(1))
    return next(name for name in names if name not in taken)
