"""Tables for `Compare` on the treebanks of `ud.csv` with less help: `python benchmarks/ud_variants.py FOLDER`.

`classes.csv` hides the tags, `lexicon.csv` gives only those of the 100 commonest words, and `bare.csv` has tags but no
punctuation.
"""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path

from lateen.data.corpus_table import read_corpus_table
from lateen.data.formats import read_treebank
from lateen.data.reading import Reading, heads_among_words, word_offsets
from lateen.data.treebank import Treebank


def lexicon_of(treebank: Treebank) -> str:
    tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for form, tag in zip(treebank.forms, treebank.upos, strict=True):
        if tag != "PUNCT":
            tags[form.lower()][tag] += 1
    commonest = sorted(tags, key=lambda word: -tags[word].total())[:100]
    return "".join(f"{word}\t{tags[word].most_common(1)[0][0]}\n" for word in commonest)


def without_punctuation(treebank: Treebank) -> str:
    is_mark = Reading().punctuation(treebank)
    heads = heads_among_words(treebank.heads, treebank.offsets, is_mark)
    words = [word for *word, mark in zip(treebank.forms, treebank.upos, is_mark, strict=True) if not mark]
    starts = set(word_offsets(treebank.offsets, is_mark).tolist())
    return "".join("\n" * (at in starts) + f"{form}\t{tag}\t{heads[at]}\n" for at, (form, tag) in enumerate(words))


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tables = defaultdict(list)
    for name, files in read_corpus_table(Path(__file__).absolute().with_name("ud.csv")).items():
        treebanks = {part: read_treebank(spec) for part, spec in files.items()}
        (folder / f"{name}.lexicon").write_text(lexicon_of(treebanks["corpus"]), "utf-8")
        for part, treebank in treebanks.items():
            (folder / f"{name}.{part}").write_text(without_punctuation(treebank), "utf-8")
        tables["classes"].append({"name": name, **files, "tags": "induced"})
        tables["lexicon"].append({**tables["classes"][-1], "lexicon": f"{name}.lexicon"})
        tables["bare"].append({"name": name} | {part: f"{name}.{part}" for part in files})
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
