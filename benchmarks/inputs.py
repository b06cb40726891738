"""The inputs of `rows.py` that are not files of the corpora as they stand: `inputs.py DATA FOLDER`."""

import gzip
import random
import sys
from pathlib import Path

from rows import MEDIUM, TINY


def write_inputs(data: Path, folder: Path) -> None:
    def part(name: str, between: str, start: int = 0, end: int | None = None) -> str:
        pieces = gzip.decompress((data / name).read_bytes()).decode().split(between)[:-1]
        return "".join(piece + between for piece in pieces[start:end])

    draw = random.Random(0).randrange
    cities = "".join(f"{number} {draw(10_000)} {draw(10_000)}\n" for number in range(1, 501))
    texts = {
        "small.conllu": part("pud/es.conllu.gz", "\n\n"),
        "large.conllu": part("ud/pt/train.conllu.gz", "\n\n"),
        "few.conllu": part("pud/es.conllu.gz", "\n\n", end=200),
        "few.en.conllu": part("pud/en.conllu.gz", "\n\n", end=200),
        "held-out.conllu": part("pud/es.conllu.gz", "\n\n", start=800),
        "lines.de": part("bitext/train.de.gz", "\n", end=10_000),
        "lines.en": part("bitext/train.en.gz", "\n", end=10_000),
        "small.csv": f"name,corpus\nes,{TINY.files}\n",
        "large.csv": f"name,corpus\nes,{MEDIUM.files}\n",
        "cities.tsp": f"TYPE: TSP\nDIMENSION: 500\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n{cities}EOF\n",
    }
    (folder / "data").symlink_to(data)
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    write_inputs(*map(Path, sys.argv[1:]))
