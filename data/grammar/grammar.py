"""The contents of `grammar.npz`: all that is needed to parse new text."""

from dataclasses import field

from lateen.data.grammar.counts import Counts
from lateen.data.grammar.prior import Prior
from lateen.data.grammar.view import Constraint
from lateen.data.reading import Reading
from lateen.data.records import IF_SET, record


@record
class Grammar:
    """Counts, with the terms on which they read and parse a text."""

    members: list[Counts]
    """One grammar, or several whose arc posteriors are averaged."""
    reading: Reading
    prior: Prior | None = None
    constraint: Constraint = field(default="loose", metadata=IF_SET)
    """Of punctuation on the trees."""

    def __repr__(self) -> str:
        models = ", ".join(f"{member.model.name} over {len(member.categories)} categories" for member in self.members)
        return f"<Grammar: {models}; prior {self.prior.name if self.prior else 'none'}>"
