"""The options that several networks share."""

from math import inf
from typing import Any

from lateen.workflows.grammar.models import MODEL_HELP
from lateen.workflows.stages.options import converted_option, text_option


def model_option(default: str) -> Any:
    return text_option(default, f"{MODEL_HELP} Default: {default}.")


def smoothing_option() -> Any:
    def convert(value: Any) -> float | None:
        if str(value) == "None":
            return None
        if not 0 < float(value) < inf:  # With none, a rule that was never used could leave a sentence no tree.
            raise ValueError
        return float(value)

    return converted_option(None, convert, "a number above 0", "Added to every count. Default: the model's own.")


def without_option(*parts: str) -> Any:
    """Its value is `nothing`, or some of the parts with + between."""

    def convert(value: Any) -> str:
        names = value if isinstance(value, list | tuple) else str(value).replace(",", " ").replace("+", " ").split()
        if not {*names} <= {*parts, "nothing"}:
            raise ValueError
        return "+".join(part for part in parts if part in names) or "nothing"

    listed = f"some of {', '.join(parts)}, with + between; or nothing"
    return converted_option("nothing", convert, listed, f"What to leave out: {listed}.")
