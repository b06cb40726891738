"""The task that links the words of a parallel text."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from lateen.data.alignment import CONFIGURATIONS, SYNCHRONOUS, Links, read_links
from lateen.kernels import alignment as kernels
from lateen.kernels import grammar
from lateen.workflows.alignment.align_report import alignment_report, summary_of
from lateen.workflows.alignment.bitext_job import MODEL_HELP, SIDES, BitextJob
from lateen.workflows.alignment.networks import Alignment, model_1_senses, tree_links, word_links
from lateen.workflows.alignment.operators import beliefs, symmetrise_links
from lateen.workflows.alignment.trees import SideTrees
from lateen.workflows.stages import Results, Stage, Store, scope
from lateen.workflows.stages.options import choice_option, flag_option, text_option
from lateen.workflows.unused_options import refuse_unused

_ALIGNERS = {"qg": "quasi-synchronous", "hmm": "word aligner", "model1": "Model 1"}


class Align(BitextJob):
    """Link the words of a parallel text, guided by the trees of both sides."""

    target_model = text_option("", MODEL_HELP.format("target"))
    gold = text_option("", "Links to score against, a line a pair: i-j if sure, i?j if possible. Never learned from.")
    aligner = choice_option("qg", list(_ALIGNERS), "The quasi-synchronous model, or one that needs no trees.")
    no_table = flag_option("Skip the table of ever more configurations, which trains six more models.")

    writes = ("links.txt",)

    @cached_property
    def gold_links(self) -> Links | None:
        files = self.input_files(self.gold) if self.gold else []
        return read_links(files, self.sides["source"], self.sides["target"]) if files else None

    @cached_property
    def trees(self) -> dict[str, SideTrees]:
        models = zip(SIDES, (self.source_model, self.target_model), strict=True)
        return {side: self.trees_of(side, model) for side, model in models if self.aligner == "qg"}

    @cached_property
    def chosen(self) -> Alignment:
        return self._under(self.allowed) if self.trees else self._without_trees[_ALIGNERS[self.aligner]]

    @cached_property
    def table(self) -> dict[str, Alignment]:
        """Each row allows one configuration more than the last."""
        rows = {name: row for name, row in self._without_trees.items() if self.aligner != "model1" or name == "Model 1"}
        for size in range(len(SYNCHRONOUS), len(CONFIGURATIONS) + 1) if self.trees else ():
            name = "synchronous" if size == len(SYNCHRONOUS) else f"+ {CONFIGURATIONS[size - 1]}"
            with scope(name):
                rows[name] = self._under(CONFIGURATIONS[:size])
        return {} if self.no_table else rows

    @cached_property
    def _without_trees(self) -> dict[str, Alignment]:
        first, second = model_1_senses(self.bitext), word_links(self.bitext, self.jump_power)
        return {
            "Model 1": Alignment(symmetrise_links(self.bitext, beliefs(first)).named("Model 1 links"), first),
            "word aligner": Alignment(second, second.needs()),
        }

    def _under(self, allowed: Sequence[str]) -> Alignment:
        return tree_links(self.bitext, self.senses, [trees.heads for trees in self.trees.values()], allowed)

    def goals(self) -> Sequence[Stage]:
        _ = self.allowed, self.bitext, self.gold_links  # A bad option or file is refused before any stage runs.
        for_trees = ["source_model", "target_model", "configurations", "prior", "punctuation"]
        unused = {"qg": [], "hmm": for_trees, "model1": [*for_trees, "jump_power"]}[self.aligner]
        refuse_unused(self, unused, f"with --aligner {self.aligner}, which uses no trees")
        return [self.chosen.links, *(row.links for row in self.table.values())]

    def warm_up(self) -> None:
        (kernels.load_tree_kernels if self.trees else kernels.load_kernels)()
        if any(trees.origins.get("induced") for trees in self.trees.values()):
            grammar.load_soft_kernels()

    def results(self, store: Store) -> Results:
        links: Links = store.value(self.chosen.links)
        scores: dict[str, Any] = {
            "task": self.task_family,
            "aligner": _ALIGNERS[self.aligner],
            **self.pair_counts(),
            "trees": {side: trees.origins for side, trees in self.trees.items()},
            **self._figures(store, self.chosen),
        }
        if self.trees:
            forward, backward = map(store.notes, self.chosen.directions)
            scores |= {
                "configurations": self.allowed,
                "cycles": int((self.trees["source"].cyclic | self.trees["target"].cyclic).sum()),
                "impossible": max(forward["impossible"], backward["impossible"]),
                "uses": {"forward": forward["uses"], "backward": backward["uses"]},
            }
        scores["table"] = [{"model": name, **self._figures(store, row)} for name, row in self.table.items()]
        return Results(
            summary_of(scores), scores, alignment_report(self, store, links, scores), {"links.txt": links.text()}
        )

    def _figures(self, store: Store, row: Alignment) -> dict[str, Any]:
        links, costs = store.value(row.links), [store.notes(stage)["cross_entropy"] for stage in row.directions]
        return {
            "links": len(links.sure),
            "cross_entropy": None if None in costs else sum(costs) / len(costs),
            **(kernels.link_scores(links, self.gold_links) if self.gold_links else {}),
        }
