"""Other programs at Lateen's jobs, each as a whole command from files to results."""

import subprocess
import sys
from pathlib import Path

import click

main = click.Group(help=__doc__)


@main.command()
@click.argument("source")
@click.argument("target")
@click.argument("folder", type=Path)
def eflomal(source: str, target: str, folder: Path) -> None:
    """Align lower-cased text, with eflomal's defaults. The links of the two directions go to FOLDER/f and FOLDER/r."""
    from lateen.data.alignment import read_bitext

    folder.mkdir(exist_ok=True)
    for side, text in zip("st", read_bitext(source, target), strict=True):
        lines = (" ".join("_".join(form.lower().split()) for form in one.forms) + "\n" for one in text.sentences)
        (folder / side).write_text("".join(lines), "utf-8")
    files = [part for file in "stfr" for part in (f"-{file}", folder / file)]
    subprocess.run([Path(sys.executable).with_name("eflomal-align"), "--overwrite", *files], check=True)


@main.command()
@click.argument("file", type=Path)
def conllu(file: Path) -> None:
    """Read a treebank with the conllu package, and print the cost of that call as `calls.py` does."""
    from calls import timed
    from conllu import parse

    timed("↳ the conllu package", lambda: parse(file.read_text("utf-8")))


@main.command()
@click.argument("problem", type=Path)
def lkh(problem: Path) -> None:
    """One run of LKH 3 on a TSPLIB file."""
    import elkai
    import numpy as np

    from lateen.data.permutation import read_problem

    costs, _ = read_problem(problem)
    tour = elkai.DistanceMatrix(costs.steps.astype(int).tolist()).solve_tsp(runs=1)
    click.echo(f"length {costs(np.array(tour[:-1])):.0f}")


@main.command()
@click.argument("treebank", type=Path)
@click.argument("model", type=Path)
def udpipe_train(treebank: Path, model: Path) -> None:
    """One epoch of UDPipe's parser on gold tags, with no tagger. Its default is ten."""
    from ufal import udpipe

    reader, trees = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(treebank.read_text("utf-8"))
    while reader.nextSentence(sentence := udpipe.Sentence()):
        trees.push_back(sentence)
    options = "none", "none", "iterations=1"
    model.write_bytes(udpipe.Trainer.train("morphodita_parsito", trees, udpipe.Sentences(), *options))


@main.command()
@click.argument("model")
@click.argument("file", type=Path)
def udpipe_parse(model: str, file: Path) -> None:
    """From CoNLL-U with gold tags to CoNLL-U."""
    from ufal.udpipe import Model, Pipeline

    loaded = Model.load(model)
    click.echo(Pipeline(loaded, "conllu", Pipeline.NONE, Pipeline.DEFAULT, "conllu").process(file.read_text("utf-8")))


if __name__ == "__main__":
    main()
