"""`lateen score`: the accuracy of a parsed file."""

import json

import click

from lateen.data.formats import read_treebank
from lateen.data.heads import NO_HEAD
from lateen.kernels.scoring import Gold, annotation_accuracies
from lateen.workflows.cli.options import encoding_option
from lateen.workflows.cli.output import write_output
from lateen.workflows.number_lists import numbers_in


@click.command()
@click.argument("gold")
@click.argument("parsed")
@encoding_option
@click.option("--lengths", default="10,15", help="Also score the sentences of up to so many words.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def score(gold: str, parsed: str, encoding: str, lengths: str, as_json: bool) -> None:
    """Score the trees of PARSED against those of GOLD. Only the two conll18 scores count punctuation.

    If both have labels, `labelled` asks for the right head and label, but for subtypes such as `:poss`,
    and `tags` compares their universal tags.
    PARSED is UTF-8, as Lateen writes it; --encoding is that of GOLD.
    """
    truth, guess = read_treebank(gold, encoding=encoding), read_treebank(parsed, encoding=None)
    answers = Gold.of_text(truth, guess)
    if (guess.heads == NO_HEAD).any():
        raise guess.error((guess.heads == NO_HEAD).argmax(), "this word has no head")
    cuts = numbers_in("--lengths", lengths)
    scores = annotation_accuracies(answers, guess.heads, guess.column("labels"), guess, cuts)
    lines = (
        f"{name.replace('_', ' '):<20}{'n/a' if value is None else f'{value:.2f}'}" for name, value in scores.items()
    )
    write_output(json.dumps(scores) if as_json else "\n".join(lines))
