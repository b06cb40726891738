"""The parser beside its peers, in CPU seconds on one thread.

    python benchmarks/parser.py spanning
    python benchmarks/parser.py udpipe TRAIN.conllu DEV.conllu TEST.conllu

They need `ufal.chu_liu_edmonds` and `ufal.udpipe`.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click
import numpy as np

from lateen.data.arrays import offsets_of
from lateen.data.formats import read_treebank
from lateen.data.lines import read_lines
from lateen.kernels import parser as kernels
from lateen.kernels.parser.decoding import cells
from lateen.kernels.scoring import Gold
from lateen.workflows import TrainParser
from lateen.workflows.parser.parsed_text import parse_text
from lateen.workflows.stages import Store

T = TypeVar("T")
main = click.Group()


def timed(function: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """A result, and the least CPU time that it took."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


@main.command()
def spanning() -> None:
    """Spanning trees with one root over random scores, with one call for each sentence."""
    for n in 10, 20, 50, 100, 300:
        _compare_spanning(n, count=1_000_000 // n**2)


def _compare_spanning(n: int, count: int) -> None:
    from ufal.chu_liu_edmonds import chu_liu_edmonds

    scores, one = np.random.default_rng(n).normal(size=(count, n, n)), np.array([0, n])
    matrices = np.full((count, n + 1, n + 1), np.nan)
    matrices[:, 1:, 1:] = np.where(np.eye(n), np.nan, scores)
    matrices[:, 1:, 0] = scores.diagonal(axis1=1, axis2=2) - 1000  # So that it takes only one root.
    ours, our_time = timed(lambda: [kernels.spanning_trees(flat, one) for flat in scores.reshape(count, -1)], 5)
    theirs, their_time = timed(lambda: [chu_liu_edmonds(matrix)[0] for matrix in matrices], 5)
    offsets = offsets_of([n] * count)
    totals = [
        scores.ravel()[cells(heads, offsets)].reshape(count, n).sum(axis=1)
        for heads in (np.concatenate(ours), np.array([tree[1:] for tree in theirs]).ravel())
    ]
    click.echo(
        f"{n:3} words: {1e6 * our_time / count:7.1f} µs against {1e6 * their_time / count:7.1f}, "
        f"{their_time / our_time:.1f} times as fast; equal scores: {np.allclose(*totals)}"
    )


@main.command()
@click.argument("files", nargs=3, type=click.Path(exists=True, path_type=Path))
@click.option("--epochs", default=10, help="How long UDPipe trains; 10 is its default.")
def udpipe(files: tuple[Path, Path, Path], epochs: int) -> None:
    """Train and parse with both programs' defaults.

    UDPipe trains only its parser, on gold tags. Lateen trains all of TrainParser: two parsers and six taggers.
    Both parse the test file from CoNLL-U with gold tags to CoNLL-U, with the model already loaded.
    """
    from ufal import udpipe as peer

    os.environ["LATEEN_THREADS"] = "1"
    kernels.load_kernels()
    gold = Gold(read_treebank([files[2]]))
    texts = ["".join(f"{line}\n" for _, line in read_lines(file)) for file in files]

    def sentences(text: str) -> object:
        reader, found = peer.InputFormat.newConlluInputFormat(), peer.Sentences()
        reader.setText(text)
        while reader.nextSentence(sentence := peer.Sentence()):
            found.push_back(sentence)
        return found

    with tempfile.TemporaryDirectory() as folder:

        def show(name: str, training: float, parse: Callable[[], str]) -> None:
            conllu, seconds = timed(parse, 2)
            (path := Path(folder, "parsed.conllu")).write_text(conllu, "utf-8")
            parsed = read_treebank([path])
            scores = kernels.accuracies(gold, parsed.heads, parsed.column("labels"))
            click.echo(
                f"{name}: trains in {training:.1f} s, parses {len(parsed.forms) / seconds:,.0f} tokens a second; "
                f"{scores['directed']:.1f} unlabelled, {scores['labelled']:.1f} labelled"
            )

        job = TrainParser(corpus=files[0], dev=files[1], test=files[2])
        pipeline, seconds = timed(lambda: Store(folder).compute(job.goals()[0]))
        show("Lateen", seconds, lambda: parse_text(pipeline, read_treebank([files[2]])))

        options = "none", "none", f"iterations={epochs}"
        trained, seconds = timed(lambda: peer.Trainer.train("morphodita_parsito", *map(sentences, texts[:2]), *options))
        Path(folder, "model").write_bytes(trained)
        model = peer.Model.load(str(Path(folder, "model")))
        theirs = peer.Pipeline(model, "conllu", peer.Pipeline.NONE, peer.Pipeline.DEFAULT, "conllu")
        show("UDPipe", seconds, lambda: theirs.process(texts[2]))


if __name__ == "__main__":
    main()
