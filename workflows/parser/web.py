"""The experiments of Hisamoto's talk "Parsing the Web with Deep Learning" (2013), on any treebank with genres."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from lateen.workflows.corpus_job import DEV_HELP
from lateen.workflows.parser import networks
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.job import FEWEST_TREES, VECTORS_HELP, ParserExperiment, sizes_in
from lateen.workflows.parser.web_report import Trial, web_results
from lateen.workflows.stages import Results, Stage, Store, scope, source
from lateen.workflows.stages.options import number_option, text_option


class WebParsing(ParserExperiment):
    """Word representations under gold and predicted tags, and stacks of perceptrons, scored for each genre."""

    dev = text_option("", DEV_HELP)
    vectors = text_option("", VECTORS_HELP)
    stacks = text_option("2,3,5,10,20", "The numbers of perceptrons in the first layer.")
    trees = number_option(None, "Learn from a random sample of this many trees. Default: all.", FEWEST_TREES)

    @cached_property
    def runs(self) -> dict[Trial, Stage]:
        """The parsed test texts. The first run of each experiment and kind of tags is its baseline."""
        training, held_out = self.training_and_dev(self.dev)
        trees, sizes = self.training_trees(training), sizes_in("--stacks", self.stacks, 2)
        if not self.has_tags:
            raise training.error(0, "the experiment compares gold and predicted tags, and here are none")
        for treebank in held_out, self.test_text:
            self.check_given_tags(trees, treebank)
        gold, test = self.lesson(trees, held_out), source(self.test_sentences, "test text")
        if self.trees:
            gold = replace(gold, text=op.some_trees(gold.text, self.trees, self.seed))
        # All systems share one tagger, which has no word representations, so that any gain is the parser's.
        predicted, tagger = networks.with_predicted_tags(gold, gold.knowledge)
        tests = {"gold": test, "predicted": op.retag(tagger, test, gold.knowledge)}
        runs, vectors = {}, self.embeddings(self.vectors)

        def add(run: Trial, lesson: networks.Lesson, stack: int = 1) -> None:
            with scope(f"{run.system}, {run.tags} tags"):
                runs[run] = op.draft(networks.parser(lesson, 1, stack), tests[run.tags])

        for tags, lesson in ("gold", gold), ("predicted", predicted):
            for system, variant in self._variants(lesson, vectors).items():
                add(Trial("representations", tags, system), variant)
        averaged = replace(predicted, settings=replace(predicted.settings, learner="perceptron"))
        plain = replace(averaged, settings=replace(averaged.settings, averaged=False))
        add(Trial("stack", "predicted", "one perceptron"), plain)
        add(Trial("stack", "predicted", "one averaged perceptron"), averaged)
        for size in sizes:
            add(Trial("stack", "predicted", f"stack of {size}", size), plain, size)
        return runs

    def _variants(self, lesson: networks.Lesson, vectors: Stage) -> dict[str, networks.Lesson]:
        clusters = {
            "Brown, 50 clusters": networks.brown_clusters(self.running_text, 50),
            "embeddings, 50 clusters": op.embedding_clusters(vectors, 50),
            "embeddings, 1,000 clusters": op.embedding_clusters(vectors, 1000),
        }
        return {
            "baseline": lesson,
            **{name: replace(lesson, knowledge=self.knowledge(stage)) for name, stage in clusters.items()},
            "embeddings, frozen": lesson.with_vectors(vectors, tune=False),
            "embeddings, joint": lesson.with_vectors(vectors, tune=True),
        }

    def goals(self) -> Sequence[Stage]:
        _ = self.gold  # Bad trees are refused before any stage runs.
        return list(self.runs.values())

    def results(self, store: Store) -> Results:
        assert self.gold
        heads = {run: store.value(stage).drafted.heads for run, stage in self.runs.items()}
        scores = {"task": self.task_family, "seed": self.seed, "cpu_seconds": store.cpu_seconds(self.planned)}
        return web_results(self.gold, heads, scores)
