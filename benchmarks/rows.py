"""What `everything.py` times: a shell command for each task and verb, on a small and a large input.

Commands run in a scratch folder, where `data` is the folder of corpora and `inputs.py` has written the other files.
`{0}`, `{1}` are an input's files, `{size}` is small or large, and `{out}` is a new folder that is named after both.
"""

import re
from typing import NamedTuple


class Input(NamedTuple):
    label: str
    files: str
    """With spaces between."""


class Peer(NamedTuple):
    name: str
    module: str
    """It is left out unless this is installed."""
    command: str
    sizes: tuple[str, ...] = ("small", "large")


class Row(NamedTuple):
    name: str
    command: str
    small: Input
    large: Input | None = None
    peer: Peer | None = None
    needs: str = ""
    """The row whose results the command reads."""
    result: str = ""
    """A pattern for a figure in the output that is shown beside the times."""
    module: str = "lateen"
    """It is left out unless this is installed."""

    def folder(self, size: str) -> str:
        return re.sub(r"\W+", "-", f"{self.name} {size}")


TINY = Input("udt/es, 8k tokens", "data/udt/es/test.conll.gz")
MEDIUM = Input("udt/es, 41k", "data/udt/es/dev.conll.gz")
HUGE = Input("udt/es, 375k", "data/udt/es/train.conll.gz")
PUD = Input("pud/es, 23k tokens", "small.conllu")
BOSQUE = Input("ud/pt, 172k", "large.conllu")
MILLION = Input("12 UD treebanks, 1.2M", "million.conllu")
WORDS = Input("Maltese, 11k bare words", "words.small.conllu"), Input("Coptic, 57k", "words.large.conllu")
CHECKED = Input("Maltese, 20 checked", "checked.small.conllu"), Input("Coptic, 200 checked", "checked.large.conllu")
LONGEST = Input("5 sentences of 401 words", "401.conllu"), Input("5 of 400", "400.conllu")
TREES = (
    Input("pud/es, 200 trees", "few.conllu held-out.conllu"),
    Input("ud/sv, 2,738 trees", "data/ud/sv/train.conllu.gz data/ud/sv/test.conllu.gz"),
)
FEWER_TREES = TREES[0], Input("ud/sv, 912 trees", "data/ud/sv/dev.conllu.gz data/ud/sv/test.conllu.gz")
LINES = (
    Input("Multi30k, 1,000 pairs", "data/bitext/test.de.gz data/bitext/test.en.gz"),
    Input("Multi30k, 10,000 pairs", "lines.de lines.en"),
)
PAIRS = (
    Input("pud en–es, 200 pairs", "few.en.conllu few.conllu"),
    Input("pud en–es, 1,000 pairs", "data/pud/en.conllu.gz small.conllu"),
)
QUESTIONS = (
    Input("TREC, 1,517 answers", "data/trecqa/test.jsonl.gz"),
    Input("TREC, 4,718 answers", "data/trecqa/train.jsonl.gz"),
)
MATRICES = (
    Input("LOLIB, 56 items", "data/lolib/IO/N-tiw56r72.gz"),
    Input("xLOLIB, 150 items", "data/lolib/xLOLIB/N-t65d11xx_150.gz"),
)
TOURS = Input("TSPLIB, 48 cities", "data/tsplib/ry48p.atsp.gz"), Input("500 random cities", "cities.tsp")

EFLOMAL = Peer("eflomal", "eflomal", "python -m peers eflomal {0} {1} {out}")
LKH = Peer("LKH, one run", "elkai", "python -m peers lkh {0}")
UDPIPE_TRAINING = Peer(
    "UDPipe, one epoch of ten", "ufal.udpipe", "python -m peers udpipe-train {0} udpipe.model", ("small",)
)
UDPIPE = Peer("UDPipe", "ufal.udpipe", "python -m peers udpipe-parse udpipe.model {0} > /dev/null")
UD_SCORER = Peer("the UD scorer", "udtools", "udeval {0} {size}.parsed.conllu")

LUIGI = "luigi --module lateen.workflows"
SCHEDULER = "lateen ui --port $PORT --state-path {out}.state"


def task(name: str, small: Input, large: Input | None, inputs: str = "--corpus {0}", **others: object) -> Row:
    """A name is the task with its options, and perhaps a remark after a comma."""
    command = f"{LUIGI} {name.partition(', ')[0]} {inputs} --out {{out}} --store {{out}}.store --local-scheduler"
    return Row(name, command, small, large, **others)


TESTED, SIDES, ITS_STORE = "--corpus {0} --test {1}", "--source {0} --target {1}", "--store IFJ-{size}.store"
TASKS = [
    task("Induce", PUD, MILLION),
    Row("Induce, with nothing to run", task("Induce", PUD, None).command.replace("{out}", "Induce-{size}"), PUD,
        MILLION, needs="Induce"),
    task("Induce, at the limit of length", *LONGEST),
    task("Induce --tags induced", TINY, MEDIUM),
    task("Draft", *WORDS),
    task("Draft, with corrections", *CHECKED),
    task("Draft --blind --tags predicted, with translations", Input("Nheengatu, 10k", "data/rare/yrl/test.conllu.gz"),
         Input("Coptic, 36k", "data/rare/cop/train.conllu.gz")),
    task("Draft --encoder FacebookAI/xlm-roberta-base", *WORDS, module="transformers"),
    task("LearnWeights --variants 2", PUD, BOSQUE, "--donors {0}"),
    task("EM", TINY, HUGE),
    task("EM --model sibling --iterations 20", TINY, MEDIUM),
    task("FJ", TINY, HUGE),
    task("IFJ", TINY, MEDIUM),
    task("GIFJ", TINY, BOSQUE),
    task("GT", TINY, MEDIUM),
    task("CombinedSystem", TINY, MEDIUM),
    task("Committee", TINY, MEDIUM),
    task("Compare", Input(TINY.label, "small.csv"), Input(MEDIUM.label, "large.csv"), "--corpora {0}"),
    task("Curriculum", TINY, HUGE),
    task("BabySteps", TINY, MEDIUM),
    task("LessIsMore", TINY, HUGE),
    task("Curricula --seeds 1", TINY, MEDIUM),
    task("SyntheticCurricula --folds 2", Input("udt/es, 100 draws", f"{MEDIUM.files} 100"),
         Input("udt/es, 1,000 draws", f"{MEDIUM.files} 1000"), "--corpus {0} --sentences {1}"),
    task("CurriculumAnalysis", TINY, HUGE),
    task("TrainParser", *TREES, TESTED, peer=UDPIPE_TRAINING),
    task("LearningCurve --draws 1", *FEWER_TREES, TESTED),
    task("WebParsing --stacks 2,3 --epochs 2", *FEWER_TREES, TESTED),
    task("Align, plain text", *LINES, SIDES, peer=EFLOMAL),
    task("Align --aligner qg", *LINES, SIDES),
    task("Align, trees", *PAIRS, SIDES, peer=EFLOMAL),
    task("Project", *PAIRS, SIDES),
    task("RankAnswers", *QUESTIONS, "--corpus {0} --test data/trecqa/dev.jsonl.gz"),
    task("RankAnswers, with a question of 400 words", Input("TREC, 1,517 answers", "question.jsonl"), None),
    task("Permute, a linear ordering", *MATRICES, "--problem {0}"),
    task("Permute, a tour", *TOURS, "--problem {0}", peer=LKH, result=r"(?:network|length) +(\d+)"),
    task("LearnReordering --learner perceptron --features words", *LINES, SIDES),
]  # fmt: skip
REORDERER = TASKS[-1]
STORES = Input("the store of IFJ", ""), Input("the store of IFJ", "")
NOTHING = Input("", "")
VERBS = [
    Row("lateen parse, a grammar", "lateen parse Induce-small/grammar.npz {0} > {size}.parsed.conllu", PUD, BOSQUE,
        needs="Induce"),
    Row("lateen parse, a draft's parser", "lateen parse Draft-small/parser.npz {0} > /dev/null", *WORDS, needs="Draft"),
    Row("lateen parse, a parser", "lateen parse TrainParser-small/parser.npz {0} > /dev/null", PUD, BOSQUE, UDPIPE,
        needs="TrainParser"),
    Row("lateen score", "lateen score {0} {size}.parsed.conllu", PUD, BOSQUE, UD_SCORER, "lateen parse, a grammar"),
    Row("lateen show, a grammar", "lateen show Induce-{size}/grammar.npz", PUD, MILLION, needs="Induce"),
    Row("lateen show, trees", "lateen show {0}", PUD, BOSQUE),
    Row("lateen reorder", f"lateen reorder {REORDERER.folder('small')}/reorderer.npz {{0}} > /dev/null", *LINES,
        needs=REORDERER.name),
    Row("lateen prior", "lateen prior", NOTHING),
    Row("lateen status", f"lateen status {ITS_STORE}", *STORES, needs="IFJ"),
    Row("lateen forget", f"lateen forget IFJ-{{size}} {ITS_STORE}", *STORES, needs="IFJ"),
    Row("lateen gc", f"lateen gc --yes {ITS_STORE}", *STORES, needs="lateen forget"),
    Row("lateen ui, until it answers", SCHEDULER, NOTHING),
    Row("lateen join, with the IFJ that it helps",
        f"lateen join 127.0.0.1:$PORT --wait 60 & {LUIGI} IFJ --corpus {{0}} --out {{out}} --store {{out}}.store "
        "--scheduler-url http://127.0.0.1:$PORT && wait $!", TINY, MEDIUM),
]  # fmt: skip
ROWS = {row.name: row for row in [*TASKS, *VERBS]}

FIRST_RUNS = [
    "FJ", "Induce", "Draft", "TrainParser", "Align, plain text", "Project", "RankAnswers", "Permute, a tour",
    REORDERER.name,
]  # fmt: skip
"""Rows that between them compile the kernels of each subject."""
