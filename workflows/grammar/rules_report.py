"""A report's section on what a grammar has learned: word order, rules and word classes."""

from collections import Counter
from typing import Any

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.corpus import Corpus
from lateen.data.errors import counted
from lateen.data.grammar import Grammar
from lateen.data.heads import head_indices
from lateen.data.tags import tagsets
from lateen.kernels.scoring import Gold
from lateen.workflows.grammar.rules import SIDES, USED, RuleFrequencies, by_inventory, title_of
from lateen.workflows.reports.builder import Report, printable
from lateen.workflows.reports.direction import isolated

_CATEGORIES_SHOWN, _INVENTORIES_SHOWN, _RULES_SHOWN, _WORDS_SHOWN = 30, 4, 30, 10

Orders = Counter[tuple[str, str, str]]
"""Arcs by their child's tag, side, and head's tag."""


def describe_grammar(report: Report, grammar: Grammar, corpus: Corpus | None = None, gold: Gold | None = None) -> None:
    """The `corpus` that it learned from gives the words of its classes, and `gold` a word order to compare with."""
    inventories = by_inventory(grammar.members)
    report.heading("The grammar")
    report.text(
        "These are the learned counts, without smoothing or the prior's weights. "
        "Before and after are in the order of reading."
    )
    for place, (numbers, rules) in enumerate(list(inventories.items())[:_INVENTORIES_SHOWN]):
        with report.folded(title_of(rules, numbers, len(grammar.members)), unfolded=place == 0):
            whole = f" The whole corpus has {len(corpus.words):,}." if corpus else ""
            report.text(f"They were counted over {counted(round(rules.words.sum()), 'word')}.{whole}")
            if corpus and not rules.categories.read_tags:
                _describe_classes(report, corpus.under(rules.categories))
            _describe_word_order(report, rules, _orders_in(gold, grammar.reading.tags, rules) if gold else Counter())
            _describe_rules(report, rules)
    if len(inventories) > _INVENTORIES_SHOWN:
        report.text("For the other members, run: lateen show grammar.npz --member NUMBER")


def _describe_classes(report: Report, corpus: Corpus) -> None:
    rows: list[dict[str, Any]] = []
    for number, name in enumerate(corpus.categories.names):
        words, counts = np.unique(corpus.words[corpus.tags == number], return_counts=True)
        commonest = words[np.argsort(-counts, kind="stable")[:_WORDS_SHOWN]]
        listed = ", ".join(isolated(printable(corpus.vocabulary[word])) for word in commonest.tolist())
        rows.append({"class": name, "words": int(counts.sum()), "different words": len(words), "commonest": listed})
    with report.folded("Word classes", unfolded=True):
        report.table(sorted((row for row in rows if row["words"]), key=lambda row: -row["words"]))


def _orders_in(gold: Gold, tags: str, rules: RuleFrequencies) -> Orders:
    """None at all, if the gold trees have none of the rules' tags."""
    known = set(rules.categories.tags)
    column = tagsets.tag_column(gold.treebank, "auto" if tags == "induced" else tags)
    column = column.map(lambda tag: tagsets.known_as(tag, known))
    if known.isdisjoint(column.names):
        return Counter()
    children = np.flatnonzero(gold.scored & (gold.heads > 0))
    heads = head_indices(gold.heads, gold.offsets)[children]
    shape = len(column.names), len(SIDES), len(column.names)
    arcs = np.ravel_multi_index((column.numbers[children], children > heads, column.numbers[heads]), shape)
    kinds, counts = np.unique(arcs, return_counts=True)
    rows = np.transpose([*np.unravel_index(kinds, shape), counts]).tolist()
    return Counter({(column.names[child], SIDES[side], column.names[head]): n for child, side, head, n in rows})


def _describe_word_order(report: Report, rules: RuleFrequencies, gold: Orders) -> None:
    rows: list[dict[str, Any]] = []
    for (child, head), arcs in list(rules.word_order().items())[:_RULES_SHOWN]:
        row: dict[str, Any] = {
            "child under head": f"{isolated(child)} under {isolated(head)}",
            "arcs": round(arcs.sum()),
        }
        row |= zip(SIDES, (100 * arcs / arcs.sum()).tolist(), strict=True)
        if gold:
            before, after = (gold[child, side, head] for side in SIDES)
            row |= {"gold arcs": before + after, "gold before": 100 * before / (before + after or np.nan)}
        rows.append(row)
    with report.folded("Word order", unfolded=True):
        beside = " The last two columns count the gold trees of the text that was parsed." * bool(gold)
        report.text(f"How often a child stands before its head, and after it, for the commonest pairs.{beside}")
        report.table(rows, digits=0, bars=[*SIDES, "gold before"])


def _describe_rules(report: Report, rules: RuleFrequencies) -> None:
    used = [category for category in rules.commonest.tolist() if rules.words[category] > USED]
    shown = used[:_CATEGORIES_SHOWN]
    with report.folded("Heat maps", unfolded=True):
        which = f" These are the {len(shown)} commonest of {len(used)} categories." * (len(used) > len(shown))
        report.text(f"Darker is more used, and a blank cell was not used once. Point at a cell for its count.{which}")
        for side in range(len(SIDES)):
            _map_children(report, rules, shown, side)
        _map_valence(report, rules, shown)
    with report.folded("The most used rules"):
        columns = ("child", "side", "head", "count", "probability")
        report.table([{name: rule[name] for name in columns} for rule in rules.strongest(_RULES_SHOWN, least=USED)])


def _map_children(report: Report, rules: RuleFrequencies, shown: list[int], side: int) -> None:
    """Both sides share one scale."""
    names, shares, darkest = [isolated(name) for name in rules.names], rules.child, max(rules.arcs.max(), 1)
    where = SIDES[side]

    def tip(head: int, child: int) -> str:
        count, share = rules.arcs[head, side, child], shares[head, side, child]
        rule, among = f"{names[child]} {where} {names[head]}", f"the children {where} {names[head]}"
        return f"{rule}: {counted(round(count), 'arc')}, {share:.0%} of {among}" if count > USED else ""

    caption = f"Children (columns) that stand {where} their head (rows). The darkest shade is {darkest:,.0f} arcs."
    labels, tips = [rules.names[one] for one in shown], [[tip(head, child) for child in shown] for head in shown]
    report.heat_map(caption, _shades(rules.arcs[:, side][np.ix_(shown, shown)], darkest), labels, labels, tips)


def _map_valence(report: Report, rules: RuleFrequencies, shown: list[int]) -> None:
    choices = ["root", *(f"{which} child {side}" for side in SIDES for which in ("a first", "another"))]
    counts = np.vstack([rules.roots, rules.decisions[..., 1].reshape(-1, 4).T])
    shares, darkest = np.vstack([rules.root, rules.go.reshape(-1, 4).T]), max(counts.max(), 1)

    def tip(row: int, category: int) -> str:
        count, share, name = counts[row, category], shares[row, category], isolated(rules.names[category])
        what, among = (f"takes {choices[row]} it", "its chances") if row else ("is the root", "the roots")
        return f"{name} {what}: {counted(round(count), 'time')}, {share:.0%} of {among}" if count > USED else ""

    caption = f"How often each category is the root, and takes children. The darkest shade is {darkest:,.0f} times."
    tips = [[tip(row, category) for category in shown] for row in range(len(choices))]
    report.heat_map(caption, _shades(counts[:, shown], darkest), choices, [rules.names[one] for one in shown], tips)


def _shades(counts: Floats, darkest: float) -> Floats:
    """A few rules hold most of the counts, and on an even scale would leave the others white."""
    return np.sqrt(counts / darkest)
