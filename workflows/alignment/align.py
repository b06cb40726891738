"""The task that links the words of a parallel text."""

from functools import partial

from lateen.data.alignment import CONFIGURATIONS, SYNCHRONOUS, read_links
from lateen.data.alignment.configurations import configurations_named
from lateen.kernels import alignment as kernels
from lateen.kernels import grammar
from lateen.workflows.alignment.align_report import Aligned, alignment_results
from lateen.workflows.alignment.bitext_job import MODEL_HELP, BitextJob
from lateen.workflows.alignment.networks import Alignment, model_1_senses, tree_links, word_links, word_senses
from lateen.workflows.alignment.operators import beliefs, symmetrise_links
from lateen.workflows.alignment.parallel_text import SIDES
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.stages import Plan, Stage, input_files, scope
from lateen.workflows.stages.options import choice_option, flag_option, given_options, refuse_unused, text_option

_ALIGNERS = {"qg": "quasi-synchronous", "hmm": "word aligner", "model1": "Model 1"}
_FOR_TREES = ["source_model", "target_model", "configurations", "prior", "punctuation"]


class Align(BitextJob):
    """Link the words of a parallel text, guided by the trees of both sides unless it is plain text."""

    target_model = text_option("", MODEL_HELP.format("target"))
    gold = text_option("", "Links to score against, a line a pair: i-j if sure, i?j if possible. Never learned from.")
    aligner = choice_option(
        "auto",
        ["auto", *_ALIGNERS],
        "The quasi-synchronous model, which induces any trees that are missing, or one that needs none. "
        "auto is hmm for plain text, unless an option about trees is given, and otherwise qg.",
    )
    no_table = flag_option("Skip the table of ever more configurations, which trains six more models.")

    writes = ("links.txt",)

    def plan(self) -> Plan:
        allowed, text = configurations_named(self.configurations), self.parallel_text()
        source, target = text.sides.values()
        gold = read_links(input_files(self.gold), source, target) if self.gold else None
        if (aligner := self.aligner) == "auto":
            aligner = "hmm" if text.is_plain and set(_FOR_TREES).isdisjoint(given_options(self)) else "qg"
        unused = {"qg": [], "hmm": _FOR_TREES, "model1": [*_FOR_TREES, "jump_power"]}[aligner]
        refuse_unused(self, unused, f"with --aligner {aligner}, which uses no trees")

        models = zip(SIDES, (self.source_model, self.target_model), strict=True)
        trees = {side: text.trees_of(side, model) for side, model in models if aligner == "qg"}
        table = _without_trees(text.bitext, self.jump_power)
        heads, name = [each.heads for each in trees.values()], _ALIGNERS[aligner]
        under = partial(tree_links, text.bitext, word_senses(text.bitext, self.jump_power), heads)
        chosen = under(allowed) if trees else table[name]
        if aligner == "model1":
            del table["word aligner"]
        for size in range(len(SYNCHRONOUS), len(CONFIGURATIONS) + 1) if trees else ():
            with scope(row := "synchronous" if size == len(SYNCHRONOUS) else f"+ {CONFIGURATIONS[size - 1]}"):
                table[row] = under(CONFIGURATIONS[:size])
        aligned = Aligned(text, trees, name, allowed, chosen, {} if self.no_table else table, gold)
        goals = [chosen.links, *(row.links for row in aligned.table.values())]
        return Plan(goals, partial(alignment_results, aligned), partial(_load_kernels, trees))


def _without_trees(bitext: Stage, jump_power: float) -> dict[str, Alignment]:
    first, second = model_1_senses(bitext), word_links(bitext, jump_power)
    return {
        "Model 1": Alignment(symmetrise_links(bitext, beliefs(first)).named("Model 1 links"), first),
        "word aligner": Alignment(second, second.needs()),
    }


def _load_kernels(trees: dict[str, SideTrees]) -> None:
    (kernels.load_tree_kernels if trees else kernels.load_kernels)()
    if any(side.origins.get("induced") for side in trees.values()):
        grammar.load_soft_kernels()
