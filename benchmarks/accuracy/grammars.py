"""Grammar induction: with a prior, with a bias, and with neither."""

from itertools import pairwise
from pathlib import Path

import pandas as pd
from runs import DATA, WSJ, Table, results, saved, scores, with_spread

from lateen.data.formats import read_treebank
from lateen.data.heads import heads_among_words, word_offsets
from lateen.kernels.scoring import Gold
from lateen.workflows import EM, Compare, Curricula, CurriculumAnalysis, SyntheticCurricula

HERE = Path(__file__).absolute().parent


def compared(corpora: str, networks: str, seeds: int = 3, restarts: str = "no") -> pd.DataFrame:
    folder = results(Compare, corpora=HERE / f"{corpora}.csv", networks=networks, seeds=seeds, restarts=restarts)
    return pd.read_csv(folder / "results.csv").drop_duplicates(["corpus", "system"])


def by_corpus(*comparisons: pd.DataFrame) -> Table:
    return {
        system: {row.corpus: with_spread(row.mean, row.spread) for row in rows.itertuples()}
        for system, rows in pd.concat(comparisons).groupby("system", sort=False)
    }


def ud() -> Table:
    rows = compared("ud", "Induce,EM,FJ,Induce prior=none,Induce tags=induced", seeds=1)
    means = rows.pivot_table("mean", "system", "corpus", sort=False)
    return means.assign(Mean=means.mean(axis=1)).to_dict("index")


def bias() -> Table:
    """With gold tags, `Induce` draws no random numbers."""
    return by_corpus(compared("whole", "Induce", seeds=1), compared("wsj", "Induce tags=induced"))


def wsj() -> Table:
    networks = compared("wsj", "EM,EM model=dmv start=harmonic,FJ,IFJ,GIFJ,GT,CombinedSystem,Committee")
    return by_corpus(networks, compared("wsj", "GIFJ", restarts="yes"))


def dmv() -> Table:
    """On sentences of up to ten words. By the field's custom, punctuation is removed, and $ and # with it."""
    text = read_treebank(WSJ)
    is_mark = Gold(text).is_mark | text.column("xpos").test({"$", "#"}.__contains__)
    heads, offsets = heads_among_words(text.heads, text.offsets, is_mark), word_offsets(text.offsets, is_mark)
    lines = [f"x\t{tag}\t{head}\n" for tag, head in zip(text.column("xpos").strings(~is_mark), heads, strict=True)]
    short = ["".join(lines[start:end]) + "\n" for start, end in pairwise(offsets) if 0 < end - start <= 10]
    found = scores(EM, corpus=saved(*short), model="dmv", start="harmonic", max_length=10, decoding="viterbi")
    return {"DMV": {"Sentences": len(short), "Heads": found["accuracy"]["directed"]}}


def parts() -> Table:
    return by_corpus(compared("small", "GIFJ without=nothing|filter+symmetrizer|punctuation|departures"))


def curricula() -> Table:
    turkish = {"corpus": DATA / "ud/tr/train.conllu.gz", "test": DATA / "ud/tr/test.conllu.gz", "prior": "none"}
    table: Table = {}
    for corpus, options in ("WSJ", {"corpus": WSJ}), ("Turkish-IMST", turkish):
        for name, row in scores(Curricula, **options)["curricula"].items():
            table.setdefault(name, {})[corpus] = with_spread(row["accuracy"], row["accuracy_se"])
    return table


def synthetic() -> Table:
    return {
        name: {"Heads": with_spread(row["accuracy"], row["accuracy_se"]), "Kendall's τ": f"{row['kendall'] or 0:.2f}"}
        for name, row in scores(SyntheticCurricula, corpus=WSJ)["curricula"].items()
    }


def rules() -> Table:
    found = scores(CurriculumAnalysis, corpus=WSJ)
    names = "first_third", "middle_third", "last_third", "spearman", "still_used", "exactly_peaked", "wrong_way"
    return {name: {"WSJ": f"{found[name]:.2f}"} for name in names}


TABLES = ud, bias, wsj, dmv, parts, curricula, synthetic, rules
