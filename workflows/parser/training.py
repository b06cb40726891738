"""The task that trains a tagger and a parser."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from lateen.data.categories import MAX_CATEGORIES
from lateen.data.errors import InputError
from lateen.data.parser import Sentences
from lateen.data.treebank import Treebank
from lateen.kernels import parser as kernels
from lateen.workflows.corpus_job import DEV_HELP
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.parser import networks
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.bridge import BridgeJob
from lateen.workflows.parser.job import VECTORS_HELP
from lateen.workflows.parser.networks import BROWN, EMBEDDING_CLUSTERS
from lateen.workflows.parser.report import summary_of, training_report
from lateen.workflows.stages import Results, Stage, Store, scope, source
from lateen.workflows.stages.options import choice_option, number_option, text_option
from lateen.workflows.unused_options import refuse_unused


class TrainParser(BridgeJob):
    """A graph-based parser with labels, and a tagger, learned from a treebank."""

    dev = text_option("", DEV_HELP)
    vectors = text_option("", VECTORS_HELP)
    brown = number_option(
        None, f"How many Brown clusters to use. Default: {BROWN} with --unlabelled, else 0.", 0, MAX_CATEGORIES
    )
    embedding_clusters = number_option(
        None, f"How many clusters of embeddings to use. Default: {EMBEDDING_CLUSTERS} with --vectors, else 0.", 0, 5000
    )
    embedding_scores = choice_option(
        "none", ("none", "frozen", "joint"), "Score arcs from embeddings too; joint trains them with the parser."
    )
    stack = number_option(1, "How many parsers to train on shuffles of the trees, under a second layer.", 1, 100)

    writes = ("parser.npz", "parsed.conllu")

    @cached_property
    def split(self) -> tuple[Sentences, Treebank]:
        """The trees to learn from, and the held-out text."""
        training, held_out = self.training_and_dev(self.dev)
        return self.training_trees(training), held_out

    def goals(self) -> Sequence[Stage]:
        """The pipeline; the test text parsed with the tags that it has; and parsed with none of them."""
        lesson, tagger, on_predicted = self._lesson(), None, None
        with scope("given tags"):
            on_given = networks.parser(lesson, self.passes, self.stack)
        if self.has_tags:
            with scope("predicted tags"):
                retagged, tagger = networks.with_predicted_tags(lesson, lesson.knowledge)
                on_predicted = networks.parser(retagged, self.passes, self.stack)
        pipeline = op.pipeline_of(self.columns, self.marks, on_given, on_predicted, tagger)
        test, given = self.test_sentences, self.columns.given(self.test_text)
        goals = [pipeline, op.annotate(pipeline, source(test, "test text"), given)]
        if self.gold and self.has_tags and given.mean() > 0.5:
            goals.append(
                op.annotate(pipeline, source(test.untagged(), "test words"), np.zeros_like(given)).named(
                    "tag and annotate"
                )
            )
        return goals

    def _lesson(self) -> networks.Lesson:
        trees, held_out = self.split
        lesson = self.lesson(trees, held_out)
        self.columns.check_tags(trees.tags.names, self.test_text, "choose other --tags, or leave the text untagged")
        if self.dev:
            self.check_given_tags(trees, held_out)
        if self.stack > 1 and not lesson.dev:
            raise InputError(f"--stack {self.stack} needs held-out trees; give --dev")

        brown = BROWN * bool(self.unlabelled) if self.brown is None else self.brown
        groups = EMBEDDING_CLUSTERS * bool(self.vectors) if self.embedding_clusters is None else self.embedding_clusters
        clusters = [networks.brown_clusters(self.running_text, brown)] if brown else []
        if groups or self.embedding_scores != "none":
            vectors = self.embeddings(self.vectors)
            clusters += [op.embedding_clusters(vectors, groups)] if groups else []
            if self.embedding_scores != "none":
                lesson = lesson.with_vectors(vectors, tune=self.embedding_scores == "joint")
        else:
            refuse_unused(self, ["vectors"], "with --embedding-clusters 0 and no --embedding-scores")
        learns_embeddings = (groups or self.embedding_scores != "none") and not self.vectors
        if self.has_tags and not (brown or learns_embeddings):
            refuse_unused(self, ["unlabelled"], "with --brown 0 and no embeddings to learn")
        return replace(lesson, knowledge=self.knowledge(*clusters, grammar=self.bridged_grammar))

    def results(self, store: Store) -> Results:
        pipeline, parsed, *retagged = map(store.value, self.planned)
        trees, mostly_given = self.split[0], self.columns.given(self.test_text).mean() > 0.5
        scores: dict[str, Any] = {
            "task": self.task_family,
            "seed": self.seed,
            "supervision": "supervised",
            "tags": "induced" if not self.has_tags else "gold" if mostly_given else "predicted",
            "decoder": pipeline.on_given_tags.scorers[-1].decoder,
            **self.grammar_scores,
            "training": {"sentences": len(trees), "tokens": trees.offsets[-1]},
            "test": {"sentences": len(parsed), "tokens": parsed.offsets[-1]},
            "tested_on_training_text": self.test_text.forms == self.training_text.forms,
        }
        if self.gold:
            scores |= {"accuracy": kernels.accuracies_of(self.gold, parsed), "baselines": self.gold.baselines()}
            if retagged:
                scores["accuracy_with_predicted_tags"] = kernels.accuracies_of(self.gold, retagged[0])
                scores["tagging"] = kernels.tagging_accuracy(self.test_sentences, retagged[0])
        scores["cpu_seconds"] = store.cpu_seconds(self.planned)
        text = ParsedText.of_tokens(self.test_text, parsed.drafted, self.columns.filled_in(self.test_text, parsed.tags))
        files = {"parser.npz": pipeline, "parsed.conllu": text.encoded()}
        return Results(
            summary_of(scores), scores, training_report(scores, store, self.planned, self.gold, parsed), files
        )
