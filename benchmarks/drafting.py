"""`Draft`'s accuracy: `python benchmarks/drafting.py FOLDER SETTING...`, on the treebanks in `$LATEEN_DATA/rare`.

Each language's text is all of its files, and its test file is scored. FOLDER gets every run's inputs and results.
A setting is one of SETTINGS, `lexicon-N`, `random-N` or `suggested-N` for N checked sentences,
`supervised-N` or `udpipe-N` for TrainParser or UDPipe on the random ones, or `stages`.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lateen.data import records
from lateen.data.column import Column
from lateen.data.draft.donors import LABELS, Donor
from lateen.data.draft.stamps import with_only
from lateen.data.draft.tokens import PUNCT, Tokens
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.data.formats import conllu, read_treebank
from lateen.data.reading import heads_among_words, word_offsets
from lateen.data.treebank import Treebank
from lateen.kernels import draft, grammar
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.evidence import first_inputs
from lateen.kernels.draft.induction import best_tags
from lateen.kernels.draft.knowledge import word_list
from lateen.kernels.draft.mending import mending_inputs
from lateen.kernels.parser.evaluation import accuracies
from lateen.kernels.scoring import Gold
from lateen.kernels.trees import with_punctuation
from lateen.workflows import Draft, Induce, TrainParser
from lateen.workflows.stages.store.out_folder import OutFolder

SETTINGS = ("words", "plain", "dictionary", "upos", "tags", "induce")
"""`plain` has no capitals or marks; `tags` has lemmas and features, and `upos` has not; `induce` runs `Induce`."""

Row = dict[str, float]


def words_of(treebank: Treebank, upos: bool = False) -> Treebank:
    words = treebank.column("words").map(lambda word: "{0}\t_\t{2}\t_\t_".format(*word.split("\t")))
    return with_only(Treebank.of_words(words, treebank.offsets), np.array([False, upos, False, False, False]))


def plain(treebank: Treebank) -> Treebank:
    is_mark = Gold(treebank).is_mark
    words = (
        treebank.column("words").take(~is_mark).map(lambda word: word.split("\t")[0].lower() + word[word.index("\t") :])
    )
    text = Treebank.of_words(words, word_offsets(treebank.offsets, is_mark))
    heads = heads_among_words(treebank.heads, treebank.offsets, is_mark)
    return conllu.with_trees(text, heads, treebank.column("labels").take(~is_mark)).take(np.flatnonzero(text.lengths))


def run(task: type, folder: Path, corpus: list[Treebank], test: Treebank, **options: Any) -> Row:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "corpus.conllu").write_bytes(b"".join(map(conllu.write, corpus)))
    (folder / "gold.conllu").write_bytes(conllu.write(test))
    files = {"corpus": folder / "corpus.conllu", "test": folder / "gold.conllu", "store": folder.parent / "store"}
    options |= {"translation": "none", "glosses": "none"} if task is Draft else {}
    submission = task(out=folder, **files, **options).submission()
    for goal in submission.plan.goals:
        submission.run.store.compute(goal)
    submission.publish(results := submission.results(), OutFolder(folder))
    scores = results.scores
    found = scores.get("accuracy_with_predicted_tags", scores["accuracy"])
    row = {name: found[name] for name in ("tags", "directed", "labelled") if name in found}
    row |= {f"expected {name}": value for name, value in scores.get("expected", {}).items()}
    if task is Draft:
        analysis = submission.run.store.value(submission.plan.goals[0])
        row["worst calibration"] = worst_calibration(Gold(test), analysis.heads, analysis.confidence[:, 1])
    return row | {"chain": scores["baselines"]["next_word"]}


def worst_calibration(gold: Gold, heads: np.ndarray, confidence: np.ndarray) -> float:
    """In points: the most that accuracy differs from confidence, in a tenth of its range that holds 200 arcs."""
    arcs = pd.DataFrame({"sure": confidence, "right": gold.correct(heads)})[gold.scored]
    tenths = arcs.groupby(np.floor(10 * arcs.sure)).filter(lambda tenth: len(tenth) >= 200)
    means = tenths.groupby(np.floor(10 * tenths.sure)).mean()
    return 100 * float((means.right - means.sure).abs().max())


def measure(setting: str, folder: Path, learned: Treebank, test: Treebank) -> Row:
    """`learned` are the sentences that are not in the test file."""
    (kind, _, size), whole = setting.partition("-"), Treebank.joined([learned, test])
    if kind in ("lexicon", "dictionary"):
        donor = Donor.of(whole)
        entries = word_list(donor, int(size)) if size else word_list(replace(donor, forms=donor.lemmas), 10**6, True)
        folder.mkdir(parents=True, exist_ok=True)
        rows = (f"{word}\t{tag}\n" for word, tags in entries.items() for tag in sorted(tags) if word != '"')
        (folder / "lexicon.tsv").write_text("".join(rows), "utf-8")
        return run(Draft, folder, [words_of(whole)], test, lexicon=folder / "lexicon.tsv")
    if size:
        chosen = np.random.default_rng(0).permutation(len(learned))[: int(size)]
        if kind == "suggested":  # No more words than the random ones have.
            order = draft.suggest(Tokens.of(learned), np.zeros(len(learned), bool), 3 * len(chosen))
            chosen = order[np.cumsum(learned.lengths[order]) <= learned.lengths[chosen].sum()]
        checked, rest = learned.take(chosen), whole.take(np.setdiff1d(np.arange(len(whole)), chosen))
        if kind == "udpipe":
            return udpipe(checked, test, folder)
        return run(TrainParser if kind == "supervised" else Draft, folder, [checked, words_of(rest)], test)
    if kind == "plain":
        return run(Draft, folder, [words_of(plain(whole))], plain(test))
    text = (
        with_only(whole, np.array([True, True, True, False, False]))
        if kind == "tags"
        else words_of(whole, kind == "upos")
    )
    if kind == "upos":
        test = with_only(test, np.array([False, True, False, True, True]))
    return run(Induce if kind == "induce" else Draft, folder, [text], test)


def udpipe(checked: Treebank, test: Treebank, folder: Path) -> Row:
    """UDPipe 1's tagger and parser, at their defaults but for lemmas and features, on the test text's own words."""
    from ufal import udpipe as ud

    reader, sentences = ud.InputFormat.newConlluInputFormat(), ud.Sentences()
    reader.setText(conllu.write(checked).decode())
    while reader.nextSentence(sentence := ud.Sentence()):
        sentences.append(sentence)
    tagger = "use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model").write_bytes(
        ud.Trainer.train("morphodita_parsito", sentences, ud.Sentences(), "none", tagger, "")
    )
    model = ud.Model.load(str(folder / "model"))
    parsed = ud.Pipeline(model, "conllu", "", "", "conllu").process(conllu.write(words_of(test)).decode())
    (folder / "parsed.conllu").write_text(parsed, "utf-8")
    found = read_treebank(folder / "parsed.conllu")
    return graded(test, Tokens.of(found).tags, found.heads, found.column("labels"))


def graded(test: Treebank, tags: np.ndarray, heads: np.ndarray, labels: Any = None) -> Row:
    gold, truth = Gold(test), Tokens.of(test).tags
    found = accuracies(gold, heads, labels) if labels else gold.scores(heads)
    row = {"tags": 100 * (tags == truth)[truth != PUNCT].mean(), "directed": found["directed"]}
    return row | ({"labelled": found["labelled"]} if labels else {})


def stages(learned: Treebank, test: Treebank) -> Iterator[tuple[str, Row]]:
    """What each stage of the network would score as its last, from words and from tags."""
    weights, whole = records.load(SHIPPED_WEIGHTS, DonorWeights), Treebank.joined([learned, test])
    numbers, statistics = np.arange(len(learned), len(whole)), draft.statistics_of(Tokens.of(whole, tagged=False))
    for given in "words", "upos":
        tokens = Tokens.of(words_of(whole, given == "upos"))
        model, scored = draft.learn_text(weights.guessers, tokens, statistics, {}), tokens.take(numbers)
        tags = best_tags(tokens, model.tags[tokens.types.numbers])[tokens.tokens_of(numbers)]
        heads = grammar.parse(model.grammar, scored.corpus(tags, model.grammar.reading.all_complete)).heads
        yield f"{given}: induced", graded(test, tags, with_punctuation(heads, scored.offsets, scored.is_mark))
        first, second = first_inputs(tokens, statistics, {}).take(numbers), mending_inputs(model, scored)
        for name, nets, inputs in [
            ("guessers", weights.guessers, first),
            ("one mender", weights.menders[:1], second),
            ("menders", weights.menders, second),
        ]:
            found = analyse(nets, inputs, scored)
            yield f"{given}: {name}", graded(test, found.tags, found.heads, Column(list(LABELS), found.labels))


def main(folder: Path, settings: list[str]) -> None:
    languages = sorted(Path(os.environ["LATEEN_DATA"], "rare").iterdir())
    for setting in settings:
        rows: dict[str, dict[str, Row]] = {}
        for language in languages:
            test, others = read_treebank(language / "test.conllu.gz"), sorted(language.glob("[dt][er][va]*"))
            learned = read_treebank(others) if others else test.take([])
            if setting == "stages":
                for name, row in stages(learned, test):
                    rows.setdefault(name, {})[language.name] = row
            elif others or setting in SETTINGS or setting.startswith("lexicon"):
                row = measure(setting, folder.absolute() / f"{language.name}-{setting}", learned, test)
                rows.setdefault(setting, {})[language.name] = row
        for name, table in rows.items():
            print(
                f"{name}\n{pd.DataFrame(table).assign(mean=lambda frame: frame.mean(axis=1)).round(1).to_string()}",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
