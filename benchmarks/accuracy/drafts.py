"""`Draft` on treebanks of languages that are not among its donors."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from runs import DATA, Row, Table, saved, scores

from lateen.data.draft.donors import Donor
from lateen.data.draft.stamps import with_only
from lateen.data.draft.tokens import PUNCT, Tokens
from lateen.data.formats import conllu, read_treebank
from lateen.data.treebank import Treebank
from lateen.kernels import draft
from lateen.kernels.draft.knowledge import word_list
from lateen.kernels.scoring import Gold, accuracies
from lateen.workflows import Draft, Induce, TrainParser

COLUMNS = {"tags": "Tags", "directed": "Heads", "labelled": "Labelled"}
NO_FORKS = {"translation": "none", "glosses": "none"}


class Language(NamedTuple):
    whole: Treebank  # With the test sentences last.
    test: Treebank

    @property
    def others(self) -> Treebank:
        return self.whole.take(np.arange(len(self.whole) - len(self.test)))


def languages() -> Iterator[Language]:
    for folder in sorted((DATA / "rare").iterdir()):
        test = folder / "test.conllu.gz"
        yield Language(read_treebank([*sorted({*folder.iterdir()} - {test}), test]), read_treebank(test))


def words_of(treebank: Treebank, upos: bool = False) -> Treebank:
    words = treebank.column("words").map(lambda word: "{0}\t_\t{2}\t_\t_".format(*word.split("\t")))
    return with_only(Treebank.of_words(words, treebank.offsets), np.array([False, upos, False, False, False]))


def row_of(found: dict[str, Any]) -> Row:
    accuracy = found.get("accuracy_with_predicted_tags", found["accuracy"])
    row = {column: accuracy[name] for name, column in COLUMNS.items() if name in accuracy}
    return row | ({"Expected heads": found["expected"]["heads"]} if "expected" in found else {})


def drafted(corpus: list[Treebank], test: Treebank, **options: Any) -> Row:
    return row_of(scores(Draft, corpus=saved(*corpus), test=saved(test), **NO_FORKS, **options))


def from_words(language: Language) -> Row:
    return drafted([words_of(language.whole)], language.test)


def from_tags(language: Language) -> Row:
    test = with_only(language.test, np.array([False, True, False, True, True]))
    return drafted([words_of(language.whole, upos=True)], test)


def with_lexicon(size: int | None, language: Language) -> Row:
    """The commonest tags of so many words; or every lemma, with its tags in no order."""
    donor = Donor.of(language.whole)
    entries = word_list(donor, size) if size else word_list(replace(donor, forms=donor.lemmas), 10**6, True)
    lexicon = saved(*(f"{word}\t{tag}\n" for word, tags in entries.items() for tag in sorted(tags) if word != '"'))
    return drafted([words_of(language.whole)], language.test, lexicon=lexicon)


def induced(language: Language) -> dict[str, Any]:
    return scores(Induce, corpus=saved(words_of(language.whole)), test=saved(language.test))


def at_random(size: int, language: Language) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(language.others))[:size]


def as_suggested(size: int, language: Language) -> np.ndarray:
    """No more words than so many random sentences have."""
    others = language.others
    order = draft.suggest(Tokens.of(others), np.zeros(len(others), bool), 3 * size)
    return order[np.cumsum(others.lengths[order]) <= others.lengths[at_random(size, language)].sum()]


def corrected(choose: Callable, size: int, language: Language) -> list[Treebank]:
    whole, chosen = language.whole, choose(size, language)
    return [whole.take(chosen), words_of(whole.take(np.setdiff1d(np.arange(len(whole)), chosen)))]


def with_corrections(choose: Callable, size: int, language: Language) -> Row:
    return drafted(corrected(choose, size, language), language.test)


def supervised(size: int, language: Language) -> Row:
    return row_of(scores(TrainParser, corpus=saved(*corrected(at_random, size, language)), test=saved(language.test)))


def udpipe(size: int, language: Language) -> Row:
    """UDPipe 1's tagger and parser, at their defaults but for lemmas and features, on the test text's own words."""
    from ufal import udpipe as ud

    checked, test = language.whole.take(at_random(size, language)), language.test
    if not (file := Path(f"{saved(checked)}.udpipe")).exists():
        reader, sentences = ud.InputFormat.newConlluInputFormat(), ud.Sentences()
        reader.setText(conllu.write(checked).decode())
        while reader.nextSentence(sentence := ud.Sentence()):
            sentences.append(sentence)
        tagger = "use_lemma=0;provide_lemma=0;use_xpostag=0;provide_xpostag=0;use_feats=0;provide_feats=0"
        file.write_bytes(ud.Trainer.train("morphodita_parsito", sentences, ud.Sentences(), "none", tagger, ""))
    model = ud.Model.load(str(file))
    parsed = ud.Pipeline(model, "conllu", "", "", "conllu").process(conllu.write(words_of(test)).decode())
    found, truth = read_treebank(saved(parsed)), Tokens.of(test).tags
    tags = 100 * (Tokens.of(found).tags == truth)[truth != PUNCT].mean()
    return row_of({"accuracy": accuracies(Gold(test), found.heads, found.column("labels")) | {"tags": tags}})


def means(settings: dict[str, Callable[[Language], Row]], over: list[Language]) -> Table:
    table = {}
    for name, setting in settings.items():
        rows = pd.DataFrame(map(setting, over))
        table[name] = rows.mean().to_dict() | {"Range of heads": f"{rows.Heads.min():.0f}–{rows.Heads.max():.0f}"}
    return table


def drafts() -> Table:
    settings = {
        "bare words": from_words,
        "the tags of 100 words": partial(with_lexicon, 100),
        "a dictionary of lemmas": partial(with_lexicon, None),
        "every word's tag": from_tags,
        "`Induce`, on bare words": lambda language: {"Heads": induced(language)["accuracy"]["directed"]},
        "the next word as head": lambda language: {"Heads": induced(language)["baselines"]["next_word"]},
    }
    return means(settings, list(languages()))


def corrections() -> Table:
    settings = {
        "none": from_words,
        **{f"{size}": partial(with_corrections, at_random, size) for size in (10, 50, 200)},
        "the words of 50, as `next.txt` chooses": partial(with_corrections, as_suggested, 50),
        "50, for `TrainParser`": partial(supervised, 50),
        "50, for UDPipe 1": partial(udpipe, 50),
    }
    return means(settings, [language for language in languages() if len(language.others)])


def forks(cases: dict[str, tuple[str, dict[str, Any]]]) -> Table:
    """Each file is drafted from its own bare words, without the fork and with it."""
    table = {}
    for name, (file, fork) in cases.items():
        bare = {"corpus": DATA / f"{file}.conllu.gz", "blind": True, "tags": "predicted", **NO_FORKS}
        without, given = row_of(scores(Draft, **bare)), row_of(scores(Draft, **bare | fork))
        table[name] = {column: f"{without[column]:.1f} → {given[column]:.1f}" for column in COLUMNS.values()}
    return table


def translations() -> Table:
    commented = {"Coptic": "cop", "Erzya": "myv", "K'iche'": "quc", "Nheengatu": "yrl"}
    cases = {name: (f"rare/{code}/test", {"translation": "auto"}) for name, code in commented.items()}
    cases["Spanish-PUD, with English trees"] = "pud/es", {"translation": DATA / "pud/en.conllu.gz"}
    cases["Bambara, with glosses only"] = "rare/bm/test", {"glosses": "auto"}
    return forks(cases)


def encoder() -> Table:
    files = {"Basque-BDT": "ud/eu", "Greek-GDT": "ud/el", "Swedish-LinES": "ud/sv", "Wolof-WTB": "rare/wo"}
    return forks({name: (f"{file}/test", {"encoder": "FacebookAI/xlm-roberta-base"}) for name, file in files.items()})


TABLES = drafts, corrections, translations, encoder
