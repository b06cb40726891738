"""The inputs of `rows.py` that are not files of the corpora as they stand: `inputs.py DATA FOLDER`."""

import gzip
import json
import random
import sys
from pathlib import Path

from rows import MEDIUM, TINY


def pieces(files: list[Path], between: str = "\n\n") -> list[str]:
    text = "".join(gzip.decompress(file.read_bytes()).decode() for file in files)
    return [piece + between for piece in text.split(between)[:-1]]


def rows_of(sentence: str) -> list[list[str]]:
    return [row for line in sentence.split("\n") if (row := line.split("\t"))[0].isdigit()]


def sentence_of(rows: list[list[str]], tags: bool = False) -> str:
    """CoNLL-U with no tree."""
    lines = (f"{n}\t{row[1]}\t_\t{row[3] if tags else '_'}" + "\t_" * 6 + "\n" for n, row in enumerate(rows, 1))
    return "".join(lines) + "\n"


def drafts(sentences: list[str], checked: int) -> list[str]:
    """Bare words, but for the first few sentences."""
    trees = ["".join("\t".join(row) + "\n" for row in rows_of(sentence)) + "\n" for sentence in sentences[:checked]]
    return trees + [sentence_of(rows_of(sentence)) for sentence in sentences[checked:]]


def long_sentences(sentences: list[str], length: int) -> list[str]:
    words = [row for sentence in sentences for row in rows_of(sentence) if row[3] != "PUNCT"]
    return [sentence_of(words[start : start + length], tags=True) for start in range(0, 5 * length, length)]


def with_long_question(lines: list[str]) -> list[str]:
    """The question with the most candidates is repeated up to 400 words, each of which heads the next."""
    longest, *others = sorted(lines, key=len, reverse=True)
    entry = json.loads(longest)
    entry["question"] = {name: (column * 400)[:400] for name, column in entry["question"].items()}
    entry["question"]["heads"] = list(range(400))
    return [json.dumps(entry) + "\n", *others]


def write_inputs(data: Path, folder: Path) -> None:
    def read(pattern: str, between: str = "\n\n") -> list[str]:
        return pieces(sorted(data.glob(pattern)), between)

    spanish, maltese, coptic = read("pud/es.conllu.gz"), read("rare/mt/test.conllu.gz"), read("rare/cop/*.gz")
    draw = random.Random(0).randrange
    cities = [f"{number} {draw(10_000)} {draw(10_000)}\n" for number in range(1, 501)]
    texts = {
        "small.conllu": spanish,
        "large.conllu": read("ud/pt/train.conllu.gz"),
        "million.conllu": read("ud/*/*.conllu.gz"),
        "few.conllu": spanish[:200],
        "few.en.conllu": read("pud/en.conllu.gz")[:200],
        "held-out.conllu": spanish[800:],
        "words.small.conllu": drafts(maltese, 0),
        "words.large.conllu": drafts(coptic, 0),
        "checked.small.conllu": drafts(maltese, 20),
        "checked.large.conllu": drafts(coptic, 200),
        "400.conllu": long_sentences(spanish, 400),
        "401.conllu": long_sentences(spanish, 401),
        "lines.de": read("bitext/train.de.gz", "\n")[:10_000],
        "lines.en": read("bitext/train.en.gz", "\n")[:10_000],
        "question.jsonl": with_long_question(read("trecqa/test.jsonl.gz", "\n")),
        "small.csv": [f"name,corpus\nes,{TINY.files}\n"],
        "large.csv": [f"name,corpus\nes,{MEDIUM.files}\n"],
        "cities.tsp": ["TYPE: TSP\nDIMENSION: 500\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n", *cities, "EOF\n"],
    }
    (folder / "data").symlink_to(data)
    for name, parts in texts.items():
        (folder / name).write_text("".join(parts), "utf-8")


if __name__ == "__main__":
    write_inputs(*map(Path, sys.argv[1:]))
