"""The task that learns `Draft`'s weights from a folder of treebanks."""

import glob
import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lateen.data import records
from lateen.data.draft.donors import Donor
from lateen.data.draft.encoders import Encoder, EncoderWeights
from lateen.data.draft.inputs import MEASURES, Trial
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.data.errors import InputError, counted
from lateen.data.formats import read_treebank
from lateen.kernels import draft as kernels
from lateen.workflows.draft.encoder_learning import learn_encoder_weights
from lateen.workflows.draft.learning import learn_weights, parts_of
from lateen.workflows.reports.builder import Report
from lateen.workflows.reports.network import describe_network
from lateen.workflows.reports.nodes import nodes_of
from lateen.workflows.stages import Job, Plan, Results, Stage, Store, input_file, input_files
from lateen.workflows.stages.jobs.inputs import rests_on_more_than_files
from lateen.workflows.stages.options import number_option, refuse_unused, text_option

_TREEBANK = re.compile(r"(.*?)[-_.]?(?:ud-)?(?:train|dev|test)?\.conll[ux]?(?:\.gz)?", re.IGNORECASE)


def read_weights(option: str) -> DonorWeights:
    """`shipped`, or a file that `LearnWeights` wrote."""
    return records.load(SHIPPED_WEIGHTS if option == "shipped" else input_file(option), DonorWeights)


class LearnWeights(Job):
    """The weights that `Draft` runs on, learned from treebanks of other languages."""

    donors = text_option("", "A folder of UD treebanks. Those in one folder under it are held out together.")
    start = text_option("", "Weights to go on from: shipped, or a file. Default: none.")
    variants = number_option(16, "How many made-up languages to derive from each donor.", 1, 1000)
    encoder = text_option("", "A Hugging Face model or a folder. Learn to read its vectors instead, into encoder.npz.")

    @property
    def writes(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("encoder.npz" if self.encoder else "weights.npz",)

    def plan(self) -> Plan:
        if self.encoder:
            refuse_unused(self, ["start", "variants"], "with --encoder, which learns afresh from the donors themselves")
        families = _families_in(self.donors)
        donors = {name: Donor.of(read_treebank(files)) for family in families for name, files in family.items()}
        parts = parts_of([list(family) for family in families])
        if len(parts) == 1:
            donors = _in_halves(donors)
            parts = [list(donors)[::2], list(donors)[1::2]]
        if self.encoder:
            rests_on_more_than_files()
            weights, trials = learn_encoder_weights(donors, parts, Encoder.named(self.encoder))
        else:
            start = read_weights(self.start) if self.start else None
            weights, trials = learn_weights(donors, parts, self.variants, start)
        is_fair = len(families) > 1 and not self.start
        return Plan([weights], partial(_results, weights, trials, is_fair, self.seed), kernels.load_kernels)


def _results(stage: Stage, trials: dict[str, Stage], is_fair: bool, seed: int, store: Store) -> Results:
    """Trials are fair if the nets had met nothing like the donors that they were tried on."""
    weights: DonorWeights | EncoderWeights = store.value(stage)
    file, texts = ("weights.npz", " and their variants") if isinstance(weights, DonorWeights) else ("encoder.npz", "")
    rows = [{"donor": name, **_accuracies(store.value(own))} for name, own in trials.items()]
    scores = {
        "task": "LearnWeights",
        "seed": seed,
        "held_out": rows,
        "margins": dict(zip(MEASURES, 100 * weights.trust.margins, strict=True)),
        "cpu_seconds": store.cpu_seconds([stage]),
    }
    means = ", ".join(f"{name} {np.mean([row[name] for row in rows]):.1f}" for name in MEASURES)
    summary = (
        f"LearnWeights: learned from {counted(len(trials), 'donor')}\n"
        f"From the bare words of held-out donors{texts}: {means}"
    ) + "\nThe nets may have met those languages, so Draft's estimates may be too hopeful" * (not is_fair)
    report = Report("Lateen: LearnWeights")
    report.code(summary)
    report.table(rows, 1, MEASURES)
    describe_network(report, nodes_of(store, [stage]))
    return Results(summary, scores, report, {file: weights})


def _families_in(spec: str) -> list[dict[str, list[Path]]]:
    """The files of each treebank, such as its train and test files. One in no folder of its own is a family alone."""
    if not spec:
        raise InputError("LearnWeights needs --donors, a folder of treebanks in CoNLL-U")
    folder = Path(spec).expanduser()
    found: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for file in input_files(f"{glob.escape(str(folder))}/**" if folder.is_dir() else spec):
        if match := _TREEBANK.fullmatch(file.name):
            above = file.parent.relative_to(folder).parts if file.parent.is_relative_to(folder) else ()
            name = "/".join(filter(None, [*above, match[1]])) or file.parent.name or file.name
            found[above[0] if above else name][name].append(file)
    if not found:
        raise InputError(f"{spec}: holds no file whose name ends in .conllu or .conllu.gz")
    return list(found.values())


def _in_halves(donors: dict[str, Donor]) -> dict[str, Donor]:
    """With one family, there is no other language to hold out."""
    for name in (name for name, donor in donors.items() if len(donor) < 2):
        raise InputError(f"{name}: one sentence leaves none to hold out")
    return {
        f"{name} ({half} half)": donor.take(sentences)
        for name, donor in donors.items()
        for half, sentences in zip(("first", "second"), np.array_split(np.arange(len(donor)), 2), strict=True)
    }


def _accuracies(trials: list[Trial]) -> dict[str, Any]:
    """Of the texts of which nothing was known."""
    right = np.concatenate([trial.right for trial in trials[::2]])
    return dict(zip(MEASURES, (100 * right.mean(0)).tolist(), strict=True))
