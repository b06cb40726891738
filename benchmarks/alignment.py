"""The error rate of `Align` beside eflomal (`pip install eflomal`), on a text with gold links.

python benchmarks/alignment.py SOURCE TARGET GOLD
"""

import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np
from measuring import measure
from rows import LUIGI

from lateen.data.alignment import Links, read_bitext, read_links
from lateen.data.arrays import owners
from lateen.kernels import alignment

SETTINGS = "Align --aligner qg --no-table", "Align --aligner hmm"


def union(directions: Sequence[Links]) -> Links:
    columns = np.concatenate([[owners(links.offsets), links.source, links.target] for links in directions], axis=1)
    return Links.of(len(directions[0]), *columns)


@click.command(help=__doc__)
@click.argument("source")
@click.argument("target")
@click.argument("gold")
@click.option("--skip", default=0, help="Also score without this many pairs at the start, such as a development set.")
@click.option("--plain", is_flag=True, help="Give `Align` just the words, as eflomal gets them.")
def main(source: str, target: str, gold: str, skip: int, plain: bool) -> None:
    sides = read_bitext(source, target)
    truth = read_links(gold, *sides)

    def after_skip(links: Links) -> Links:
        kept = owners(links.offsets) >= skip
        return Links.of(
            len(links), owners(links.offsets)[kept], links.source[kept], links.target[kept], links.sure[kept]
        )

    def show(name: str, links: Links) -> None:
        scores, later = alignment.link_scores(links, truth), alignment.link_scores(after_skip(links), after_skip(truth))
        figures = "".join(f"{scores[column]:11.1f}" for column in ("precision", "recall", "error_rate"))
        print(f"{name:<30}{figures}{later['error_rate']:11.1f}", flush=True)

    print(" " * 30 + "".join(f"{name:>11}" for name in ("precision", "recall", "error rate", "past skip")))
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), [shlex.quote(file) for file in (source, target)]
        measure(f"python -m peers eflomal {' '.join(files)} {folder}", Path.cwd())
        show("eflomal, union", union([read_links([folder / file], *sides) for file in "fr"]))
        files = [f"{folder}/{side}" for side in "st"] if plain else files
        for number, task in enumerate(SETTINGS):
            out = folder / str(number)
            options = f"--source {files[0]} --target {files[1]} --out {out} --store {out}/store --local-scheduler"
            measure(f"{LUIGI} {task} {options}", Path.cwd())
            show(task, read_links([out / "links.txt"], *sides))


if __name__ == "__main__":
    main()
