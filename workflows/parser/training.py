"""The task that trains a tagger and a parser."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lateen.data.categories import MAX_CATEGORIES
from lateen.data.errors import InputError
from lateen.data.parser import Sentences
from lateen.data.treebank import Treebank
from lateen.kernels import parser as kernels
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.parser import networks
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.bridge import Bridge, BridgeJob
from lateen.workflows.parser.job import VECTORS_HELP
from lateen.workflows.parser.networks import BROWN, EMBEDDING_CLUSTERS
from lateen.workflows.parser.report import summary_of, training_report
from lateen.workflows.parser.treebanks import Treebanks, mostly_among
from lateen.workflows.reading_job import DEV_HELP, TEST_HELP
from lateen.workflows.stages import Plan, Results, Stage, Store, scope, source
from lateen.workflows.stages.options import choice_option, number_option, refuse_unused, text_option


class TrainParser(BridgeJob):
    """A graph-based parser with labels, and a tagger, learned from a treebank."""

    test = text_option("", TEST_HELP)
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

    def plan(self) -> Plan:
        """The goals are the pipeline; the test text parsed with the tags that it has; and parsed with none of them."""
        texts = self.treebanks(*self.reader.read_pair(self.corpus, self.test))
        training, held_out = self.reader.training_and_dev(texts.training_text, self.dev, self.seed)
        trees, bridge = texts.training_trees(training), self.bridge(texts)
        lesson, tagger, on_predicted = self._lesson(texts, trees, held_out, bridge), None, None
        with scope("given tags"):
            on_given = networks.parser(lesson, self.passes, self.stack)
        if texts.has_tags:
            with scope("predicted tags"):
                retagged, tagger = networks.with_predicted_tags(lesson, lesson.knowledge)
                on_predicted = networks.parser(retagged, self.passes, self.stack)
        pipeline = op.pipeline_of(
            texts.columns, texts.reading, on_given, on_predicted, tagger, source(texts.vocabulary, "vocabulary")
        )
        test, given = texts.test_sentences, texts.columns.given(texts.test_text)
        goals = [pipeline, op.annotate(pipeline, source(test, "test text"), given)]
        if texts.gold and texts.has_tags and given.mean() > 0.5:
            words = source(test.untagged(), "test words")
            goals.append(op.annotate(pipeline, words, np.zeros_like(given)).named("tag and annotate"))
        return Plan(goals, partial(_results, texts, trees, bridge, self.seed, goals), bridge.load_kernels)

    def _lesson(self, texts: Treebanks, trees: Sentences, held_out: Treebank, bridge: Bridge) -> networks.Lesson:
        lesson = texts.lesson(trees.also_unvowelled(), held_out)
        texts.columns.check_tags(trees.tags.names, texts.test_text, "choose other --tags, or leave the text untagged")
        if self.dev:
            texts.check_given_tags(trees, held_out)
        if self.stack > 1 and not lesson.dev:
            raise InputError(f"--stack {self.stack} needs held-out trees; give --dev")

        brown = BROWN * bool(self.unlabelled) if self.brown is None else self.brown
        groups = EMBEDDING_CLUSTERS * bool(self.vectors) if self.embedding_clusters is None else self.embedding_clusters
        clusters = [networks.brown_clusters(texts.running_text, brown)] if brown else []
        if groups or self.embedding_scores != "none":
            vectors = texts.embeddings(self.vectors)
            clusters += [op.embedding_clusters(vectors, groups)] if groups else []
            if self.embedding_scores != "none":
                lesson = lesson.with_vectors(vectors, tune=self.embedding_scores == "joint")
        else:
            refuse_unused(self, ["vectors"], "with --embedding-clusters 0 and no --embedding-scores")
        learns_embeddings = (groups or self.embedding_scores != "none") and not self.vectors
        if texts.has_tags and not (brown or learns_embeddings):
            refuse_unused(self, ["unlabelled"], "with --brown 0 and no embeddings to learn")
        return replace(lesson, knowledge=texts.knowledge(*clusters, grammar=bridge.grammar))


def _results(
    texts: Treebanks, trees: Sentences, bridge: Bridge, seed: int, goals: Sequence[Stage], store: Store
) -> Results:
    pipeline, parsed, *retagged = map(store.value, goals)
    mostly_given = texts.columns.given(texts.test_text).mean() > 0.5
    scores: dict[str, Any] = {
        "task": "TrainParser",
        "seed": seed,
        "supervision": "supervised",
        "tags": "induced" if not texts.has_tags else "gold" if mostly_given else "predicted",
        "decoder": pipeline.on_given_tags.scorers[-1].decoder,
        **bridge.scores,
        "training": {"sentences": len(trees), "tokens": trees.offsets[-1]},
        "test": {"sentences": len(parsed), "tokens": parsed.offsets[-1]},
        "tested_on_training_text": mostly_among(texts.test_text, texts.training_text),
    }
    if texts.gold:
        scores |= {"accuracy": kernels.accuracies_of(texts.gold, parsed), "baselines": texts.gold.baselines()}
        if retagged:
            scores["accuracy_with_predicted_tags"] = kernels.accuracies_of(texts.gold, retagged[0])
            scores["tagging"] = kernels.tagging_accuracy(texts.test_sentences, retagged[0])
    scores["cpu_seconds"] = store.cpu_seconds(goals)
    text = ParsedText.of_tokens(texts.test_text, parsed.drafted, texts.columns.filled_in(texts.test_text, parsed.tags))
    files = {"parser.npz": pipeline, "parsed.conllu": text.encoded()}
    return Results(summary_of(scores), scores, training_report(scores, store, goals, texts.gold, parsed), files, text)
