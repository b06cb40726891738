"""What `Draft`'s forks add: `python benchmarks/drafting_forks.py FOLDER SETTING...`, on treebanks in `$LATEEN_DATA`.

Each test file is drafted from its own bare words, without the fork and with it. A setting is one of SETTINGS.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lateen.data import records
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.workflows import Draft

DATA = Path(os.environ["LATEEN_DATA"])
ENCODER = {"encoder": "FacebookAI/xlm-roberta-base"}
WITHOUT_ROMANCE = 2
"""The number of the shipped guesser and mender that met no Romance donor."""
SETTINGS: dict[str, tuple[list[str], dict[str, Any]]] = {
    "pud": (["pud/es"], {"translation": DATA / "pud/en.conllu.gz"}),
    "pud-held-out": (["pud/es"], {"translation": DATA / "pud/en.conllu.gz"}),
    "comments": ([f"rare/{code}/test" for code in ("cop", "myv", "quc", "yrl")], {"translation": "auto"}),
    "glosses": (["rare/bm/test"], {"glosses": "auto"}),
    "known": ([f"ud/{code}/test" for code in ("el", "eu", "sv")] + ["pud/es"], ENCODER),
    "unknown": ([f"rare/{folder.name}/test" for folder in sorted(DATA.glob("rare/*"))], ENCODER),
}


def drafted(name: str, folder: Path, **options: Any) -> dict[str, Any]:
    bare = {"blind": True, "tags": "predicted", "translation": "none", "glosses": "none", "store": folder / "store"}
    submission = Draft(corpus=DATA / f"{name}.conllu.gz", **bare | options).submission()
    for goal in submission.plan.goals:
        submission.run.store.compute(goal)
    return submission.results().scores


def measure(setting: str, folder: Path) -> pd.DataFrame:
    (names, fork), shared, table = SETTINGS[setting], {}, {}
    if setting == "pud-held-out":
        weights, part = records.load(SHIPPED_WEIGHTS, DonorWeights), slice(WITHOUT_ROMANCE, WITHOUT_ROMANCE + 1)
        shared["weights"] = folder / "weights.npz"
        records.save(
            replace(weights, guessers=weights.guessers[part], menders=weights.menders[part]), shared["weights"]
        )
    for name in names:
        plain, joined = drafted(name, folder, **shared), drafted(name, folder, **shared, **fork)
        row = {
            f"{measure} {side}": scores["accuracy"][measure]
            for measure in ("tags", "directed", "labelled")
            for side, scores in (("without", plain), ("with", joined))
        }
        about = joined.get("translation", {}) | joined.get("encoder", {}) | {"expected": joined["expected"]["heads"]}
        table[name] = row | {key: value for key, value in about.items() if not isinstance(value, str)}
    return pd.DataFrame(table).assign(mean=lambda frame: frame.mean(axis=1))


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for setting in sys.argv[2:]:
        print(f"{setting}\n{measure(setting, Path(sys.argv[1])).round(2).to_string()}", flush=True)
