"""The supervised parser, parallel text and permutations."""

import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from runs import DATA, WSJ, Table, results, saved, scores

from lateen.data.alignment import Links, read_bitext, read_links
from lateen.data.arrays import owners
from lateen.kernels.alignment import link_scores
from lateen.workflows import (
    Align,
    LearningCurve,
    LearnReordering,
    Permute,
    Project,
    RankAnswers,
    TrainParser,
    WebParsing,
)

PEERS = Path(__file__).absolute().parents[1] / "peers.py"
EWT = {"corpus": DATA / "ud/en/train.conllu.gz", "test": DATA / "ud/en/test.conllu.gz"}
EWT_DEV = DATA / "ud/en/dev.conllu.gz"


def parser() -> Table:
    found = scores(TrainParser, **EWT, dev=EWT_DEV)
    rows = {"gold tags": found["accuracy"], "predicted tags": found["accuracy_with_predicted_tags"]}
    return {name: {"Heads": row["directed"], "Labelled": row["labelled"]} for name, row in rows.items()}


def bridge() -> Table:
    curves = scores(LearningCurve, **EWT, sizes="10,50,200")["directed"]
    return {name: curve if isinstance(curve, dict) else {"0": curve} for name, curve in curves.items()}


def web() -> Table:
    text = f"{DATA / 'bitext/train.en.gz'},{WSJ}"
    found = scores(WebParsing, **EWT, dev=EWT_DEV, trees=3000, epochs=4, stacks="5", unlabelled=text)
    return {
        f"{row['system']}, {row['tags']} tags": {
            "Heads": row["directed"],
            "Gain": f"{row['gain']:.1f} ({row['gain_low']:.1f} to {row['gain_high']:.1f})",
        }
        for row in found["systems"]
    }


def error_rates(source: str, target: str, gold: str, skip: int) -> dict[str, float]:
    """Without the first `skip` pairs, on which settings were chosen."""
    sides = read_bitext(source, target)

    def union(*files: Path | str) -> Links:
        found = [read_links([Path(file)], *sides) for file in files]
        columns = np.hstack([[owners(one.offsets), one.source, one.target, one.sure] for one in found])
        *links, sure = columns[:, columns[0] >= skip]
        return Links.of(len(found[0]), *links, sure.astype(bool))

    found = {}
    for aligner in "qg", "hmm", "model1":
        folder = results(Align, source=source, target=target, aligner=aligner, no_table=aligner == "qg")
        found[f"`--aligner {aligner}`"] = union(folder / "links.txt")
    subprocess.run([sys.executable, PEERS, "eflomal", source, target, "eflomal"], check=True, stdout=sys.stderr)
    found["eflomal"] = union("eflomal/f", "eflomal/r")
    return {name: link_scores(links, union(gold))["error_rate"] for name, links in found.items()}


def alignment() -> Table:
    danish = (str(DATA / f"alignments/cdt-da-en/{name}.gz") for name in ("da.conll", "en.conll", "da-en.align"))
    files = (DATA / f"alignments/xlwa-en-es/{part}.tsv.gz" for part in ("silver-train", "dev", "test"))
    rows = [line.split("\t") for file in files for line in gzip.decompress(file.read_bytes()).decode().splitlines()]
    spanish = (saved("\n".join(column) + "\n") for column in zip(*rows, strict=True))
    columns = {"Danish-English": error_rates(*danish, skip=1000), "English-Spanish": error_rates(*spanish, skip=1107)}
    return pd.DataFrame(columns).to_dict("index")


def projection() -> Table:
    table: Table = {}
    for language, code in ("German", "de"), ("Spanish", "es"):
        pairs = {"source": DATA / "pud/en.conllu.gz", "target": DATA / f"pud/{code}.conllu.gz"}
        for prior in "none", "universal":
            found = scores(Project, **pairs, test=DATA / f"ud/{code}/test.conllu.gz", compare=True, prior=prior)
            for row in found["comparison"]:
                table.setdefault(row["method"], {})[f"{language}, prior {row['prior']}"] = row["directed"]
    return table


def ranking() -> Table:
    found = scores(RankAnswers, corpus=DATA / "trecqa/train.jsonl.gz", test=DATA / "trecqa/test.jsonl.gz")
    return {name: {"Mean average precision": f"{row['map']:.3f}"} for name, row in found["comparison"].items()}


def permutations() -> Table:
    gaps: dict[str, list[float]] = {}
    for library, column, sign in ("lolib", "value", -1), ("tsplib", "optimum", 1):
        known = pd.read_csv(DATA / library / "best-known.tsv", sep="\t")
        for file, best in zip(known.file, known[column], strict=True):
            value = scores(Permute, problem=DATA / library / file, no_comparison=True)["value"]
            name = "xLOLIB" if file.startswith("xLOLIB") else library.upper()
            gaps.setdefault(name, []).append(100 * sign * (value - best) / best)
    return {
        name: {
            "Problems": len(own),
            "At the best known": sum(gap <= 0 for gap in own),
            "Worst gap, %": f"{max(own):.3f}",
        }
        for name, own in gaps.items()
    }


def reordering() -> Table:
    texts = {
        f"{prefix}{side}": DATA / f"bitext/{part}.{code}.gz"
        for part, prefix in (("train", ""), ("dev", "dev_"), ("test", "test_"))
        for side, code in (("source", "de"), ("target", "en"))
    }
    table = {}
    for power in 0.75, 1.0:
        found = scores(LearnReordering, **texts, learner="perceptron", features="words", jump_power=power)
        table[f"`--jump-power {power:g}`"] = {"Before": found["no_reordering"]["bleu"], "After": found["saved"]["bleu"]}
    return table


TABLES = parser, bridge, web, alignment, projection, ranking, permutations, reordering
