"""A report's section on where a parser is right and wrong."""

from lateen.data.arrays import Ints
from lateen.kernels.scoring import Gold, breakdown
from lateen.workflows.reports.builder import Report


def describe_accuracy(report: Report, gold: Gold, heads: Ints, tags: str = "auto", text: str = "test text") -> None:
    """`tags` names the column to group words by, and `text` is what was parsed."""
    report.heading("Accuracy")
    report.text(f"Directed accuracy on the whole {text}, without punctuation.")
    tables = {
        "By sentence length:": breakdown.by_sentence_length(gold, heads),
        "By arc length:": breakdown.by_arc_length(gold, heads),
        "By the child's tag:": breakdown.by_tag(gold, heads, tags),
    }
    for title, rows in tables.items():
        report.text(title)
        report.table(rows, 1, ["accuracy", "recall", "precision"])
