"""A comparison as a LaTeX table."""

import pandas as pd

SIGNIFICANT = 0.05
_WORDS = {"\\": "backslash", "~": "asciitilde", "^": "asciicircum", "<": "less", ">": "greater", "|": "bar"}
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"} | {mark: f"\\text{word}{{}}" for mark, word in _WORDS.items()}
)


def latex_table(rows: pd.DataFrame, title: str) -> str:
    """From the rows of `results.csv`: systems by corpora, with each column's best in bold. It needs `booktabs`."""
    best = rows["mean"].round(1) == rows.groupby("corpus")["mean"].transform("max").round(1)
    cells = rows.assign(cell=[_cell(row, is_best) for (_, row), is_best in zip(rows.iterrows(), best, strict=True)])
    table = cells.pivot_table("cell", "system", "corpus", "first", sort=False).fillna("--")
    caption = f"{_escaped(title)}. Mean $\\pm$ standard deviation over seeds."
    for first in rows["against"].dropna()[:1]:
        caption += f" $\\dagger$: differs from {_escaped(first)} by a paired bootstrap, $p < {SIGNIFICANT}$."
    # The braces keep a name that opens with [ or * from being read as part of the line break before it.
    table = table.rename(index=lambda name: f"{{{_escaped(name)}}}", columns=_escaped)
    style, columns = table.rename_axis(index=None, columns=None).style, "l" + "r" * len(table.columns)
    return style.to_latex(caption=caption, column_format=columns, hrules=True, position_float="centering")


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _cell(row: pd.Series, is_best: bool) -> str:
    if pd.isna(row["mean"]):
        return "--"
    mean = f"\\mathbf{{{row['mean']:.1f}}}" if is_best else f"{row['mean']:.1f}"
    spread = "" if pd.isna(row["spread"]) else f" \\pm {row['spread']:.1f}"
    return "$" + mean + spread + "^\\dagger" * bool(row["p_value"] < SIGNIFICANT) + "$"
