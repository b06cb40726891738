"""The options that several networks share."""

from math import inf
from typing import Any

from lateen.workflows.grammar.models import MODEL_HELP
from lateen.workflows.stages.options import Option, text_option


def model_option(default: str) -> Any:
    return text_option(default, f"{MODEL_HELP} Default: {default}.")


def smoothing_option() -> Any:
    def convert(value: Any) -> float | None:
        if str(value) == "None":
            return None
        if not 0 < float(value) < inf:  # With none, a rule that was never used could leave a sentence no tree.
            raise ValueError
        return float(value)

    return Option(None, convert, "a number above 0", description="Added to every count. Default: the model's own.")


def without_option(*parts: str) -> Any:
    """Its value is `nothing`, or some of the parts with + between."""

    def convert(value: Any) -> str:
        names = value if isinstance(value, list | tuple) else str(value).replace(",", " ").replace("+", " ").split()
        if not {*names} <= {*parts, "nothing"}:
            raise ValueError
        return "+".join(part for part in parts if part in names) or "nothing"

    listed = f"some of {', '.join(parts)}, with + between; or nothing"
    return Option("nothing", convert, listed, description=f"What to leave out: {listed}.")
