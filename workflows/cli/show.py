"""`lateen show`: a grammar's strongest rules, or trees, in the terminal."""

import os
from zipfile import is_zipfile

import click

from lateen.data import records
from lateen.data.draft.models import Drafter
from lateen.data.errors import InputError, excerpt
from lateen.data.formats import read_treebank
from lateen.data.grammar import Counts, Grammar
from lateen.data.heads import NO_HEAD
from lateen.data.parser import Pipeline
from lateen.data.permutation.reorderer import Reorderer
from lateen.workflows.cli.options import encoding_option
from lateen.workflows.cli.output import write_output
from lateen.workflows.grammar.rules import USED, RuleFrequencies, by_inventory, title_of
from lateen.workflows.parsed_text import given_trees
from lateen.workflows.reports.tables import aligned

_POSITIVE = click.IntRange(1)


@click.command()
@click.argument("file", default="-")
@click.option("--top", type=_POSITIVE, help="How many rules or trees to print.  [default: 20 rules, 3 trees]")
@click.option("--head", metavar="CATEGORY", help="Of a grammar: only the rules of this head.")
@click.option("--member", type=_POSITIVE, help="Of an ensemble: this member alone, and not the mean.")
@click.option("--sentence", type=_POSITIVE, help="Of trees: this sentence, from 1; with --top, the first to print.")
@click.option("--gold", metavar="FILE", help="Of trees: mark the words whose head in this treebank is another.")
@encoding_option
def show(
    file: str,
    top: int | None,
    head: str | None,
    member: int | None,
    sentence: int | None,
    gold: str | None,
    encoding: str,
) -> None:
    """Print the most used rules of a grammar or count file (.npz), or draw the trees of FILE or standard input.

    With --gold, FILE is UTF-8, as Lateen writes it, and --encoding is that of the gold file.
    """
    is_grammar = file.endswith(".npz") or (os.path.isfile(file) and is_zipfile(file))  # noqa: PTH113
    if (sentence or gold) if is_grammar else (head or (member or 1) > 1):
        unfit = "--sentence and --gold are for trees" if is_grammar else "--head and --member are for a grammar (.npz)"
        raise InputError(f"{file}: {unfit}")
    if is_grammar:
        write_output(_rules(file, member, top or 20, head))
    else:
        write_output(_trees(file, gold, encoding, sentence or 1, top or (1 if sentence else 3)))


def _rules(file: str, member: int | None, top: int, head: str | None) -> str:
    stored, _ = records.load_with_notes(file)
    if isinstance(stored, Drafter):
        stored = stored.text.grammar
    if isinstance(stored, Pipeline):
        raise InputError(f"{file}: a trained parser has no rules to show; pipe `lateen parse` into `lateen show`")
    if isinstance(stored, Reorderer):
        raise InputError(f"{file}: a reorderer has no rules to show; `lateen reorder` applies it to a text")
    if not isinstance(stored, Grammar | Counts):
        raise InputError(f"{file}: holds a {type(stored).__name__}, which has no rules to show")
    members = stored.members if isinstance(stored, Grammar) else [stored]
    if member and member > len(members):
        raise InputError(f"--member {member}: {file} has only {len(members)}")
    groups = {(member,): RuleFrequencies(members[member - 1])} if member else by_inventory(members)
    numbers, rules = next(iter(groups.items()))
    if head is not None and head not in rules.names:
        known = excerpt(" ".join(rules.names[category] for category in rules.commonest), 120)
        raise InputError(f"--head {head}: not among the categories of {file}: {known}")
    rows = [
        [rule["child"], rule["side"], rule["head"] or "", f"{rule['count']:10.1f}", f"{rule['probability']:11.3f}"]
        for rule in rules.strongest(top, head, USED)
    ]
    title = title_of(rules, numbers, len(members))
    return "\n".join([title, *aligned([["child", "side", "head", f"{'count':>10}", "probability"], *rows])])


def _trees(file: str, gold: str | None, encoding: str, first: int, count: int) -> str:
    text = read_treebank(file, encoding=None if gold else encoding)
    truth = read_treebank(gold, encoding=encoding) if gold else None
    for treebank in filter(None, [text, truth]):
        if (treebank.heads == NO_HEAD).all():
            raise treebank.error(0, "no trees here; `lateen parse` makes them")
    if first > len(text):
        raise InputError(f"--sentence {first}: {file} has only {len(text):,}")
    trees = given_trees(text, truth, slice(first - 1, first - 1 + count))
    return "\n\n".join(f"Sentence {number} of {len(text):,}\n{tree}" for number, tree in enumerate(trees, first))
