"""Error rate and CPU time of `Align` beside eflomal (`pip install eflomal`), on a text with gold links.

python benchmarks/alignment.py SOURCE TARGET GOLD
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from lateen.data.alignment import Links, read_bitext, read_links
from lateen.data.arrays import owners
from lateen.kernels import alignment, grammar

BIN = Path(sys.executable).parent
SETTINGS = {"Align": [], "Align --no-table": ["--no-table"], "Align --aligner hmm": ["--aligner", "hmm"]}


def cpu_seconds(command: Sequence[object]) -> float:
    """Of a whole command, with the processes that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def union(directions: Sequence[Links]) -> Links:
    columns = np.concatenate([[owners(links.offsets), links.source, links.target] for links in directions], axis=1)
    return Links.of(len(directions[0]), *columns)


@click.command(help=__doc__)
@click.argument("source")
@click.argument("target")
@click.argument("gold")
@click.option("--skip", default=0, help="Also score without this many pairs at the start, such as a development set.")
def main(source: str, target: str, gold: str, skip: int) -> None:
    sides = read_bitext(source, target)
    truth = read_links(gold, *sides)
    # Compiling happens once for an installation, so it is not timed.
    alignment.load_tree_kernels()
    grammar.load_kernels()

    def after_skip(links: Links) -> Links:
        kept = owners(links.offsets) >= skip
        return Links.of(
            len(links), owners(links.offsets)[kept], links.source[kept], links.target[kept], links.sure[kept]
        )

    def show(name: str, links: Links, seconds: float) -> None:
        scores, later = alignment.link_scores(links, truth), alignment.link_scores(after_skip(links), after_skip(truth))
        figures = "".join(f"{scores[column]:11.1f}" for column in ("precision", "recall", "error_rate"))
        print(f"{name:<20}{figures}{later['error_rate']:11.1f}{seconds:11.1f}", flush=True)

    print(" " * 20 + "".join(f"{name:>11}" for name in ("precision", "recall", "error rate", "past skip", "CPU s")))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side, text in zip("st", sides, strict=True):
            lines = (" ".join("_".join(form.lower().split()) for form in one.forms) + "\n" for one in text.sentences)
            (folder / side).write_text("".join(lines), "utf-8")
        seconds = cpu_seconds(
            [BIN / "eflomal-align", *(part for file in "stfr" for part in (f"-{file}", folder / file))]
        )
        show("eflomal, union", union([read_links([folder / file], *sides) for file in "fr"]), seconds)
        for number, (label, options) in enumerate(SETTINGS.items()):
            out = folder / str(number)
            files = ["--source", source, "--target", target, "--out", out, "--store", out / "store"]
            seconds = cpu_seconds(
                [BIN / "luigi", "--module", "lateen.workflows", "Align", *files, *options, "--local-scheduler"]
            )
            show(label, read_links([out / "links.txt"], *sides), seconds)


if __name__ == "__main__":
    main()
