"""The experiments of Hisamoto's talk "Parsing the Web with Deep Learning" (2013), on any treebank with genres."""

from dataclasses import replace
from functools import partial

from lateen.kernels import parser as kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.number_lists import numbers_in
from lateen.workflows.parser import networks
from lateen.workflows.parser import operators as op
from lateen.workflows.parser.job import EXPERIMENT_TEST_HELP, VECTORS_HELP, ParserJob
from lateen.workflows.parser.treebanks import FEWEST_TREES, Treebanks, read_apart
from lateen.workflows.parser.web_report import WebRun, web_results
from lateen.workflows.reading_job import DEV_HELP
from lateen.workflows.stages import Plan, Results, Stage, Store, scope, source
from lateen.workflows.stages.options import number_option, text_option


class WebParsing(ParserJob):
    """Word representations under gold and predicted tags, and stacks of perceptrons, scored for each genre."""

    test = text_option("", EXPERIMENT_TEST_HELP)
    dev = text_option("", DEV_HELP)
    vectors = text_option("", VECTORS_HELP)
    stacks = text_option("2,3,5,10,20", "The numbers of perceptrons in the first layer.")
    trees = number_option(None, "Learn from a random sample of this many trees. Default: all.", FEWEST_TREES)

    writes = ("results.csv",)

    def plan(self) -> Plan:
        """The goals are the parsed test texts. The first run of each experiment and kind of tags is its baseline."""
        texts = self.treebanks(*read_apart(self.reader, self.corpus, self.test, self.seed))
        training, held_out = self.reader.training_and_dev(texts.training_text, self.dev, self.seed)
        trees, sizes = texts.training_trees(training), numbers_in("--stacks", self.stacks, 2)
        if not texts.has_tags:
            raise training.error(0, "the experiment compares gold and predicted tags, and here are none")
        for treebank in held_out, texts.test_text:
            texts.check_given_tags(trees, treebank)
        gold, test = texts.lesson(trees, held_out), source(texts.test_sentences, "test text")
        if self.trees:
            gold = replace(gold, text=op.some_trees(gold.text, self.trees, self.seed))
        # All systems share one tagger, which has no word representations, so that any gain is the parser's.
        predicted, tagger = networks.with_predicted_tags(gold, gold.knowledge)
        tests = {"gold": test, "predicted": op.retag(tagger, test, gold.knowledge)}
        runs, vectors = {}, texts.embeddings(self.vectors)

        def add(run: WebRun, lesson: networks.Lesson, stack: int = 1) -> None:
            with scope(f"{run.system}, {run.tags} tags"):
                runs[run] = op.draft(networks.parser(lesson, 1, stack), tests[run.tags])

        for tags, lesson in ("gold", gold), ("predicted", predicted):
            for system, variant in _variants(texts, lesson, vectors).items():
                add(WebRun("representations", tags, system), variant)
        averaged = replace(predicted, settings=replace(predicted.settings, learner="perceptron"))
        plain = replace(averaged, settings=replace(averaged.settings, averaged=False))
        add(WebRun("stack", "predicted", "one perceptron"), plain)
        add(WebRun("stack", "predicted", "one averaged perceptron"), averaged)
        for size in sizes:
            add(WebRun("stack", "predicted", f"stack of {size}", size), plain, size)
        assert texts.gold
        return Plan([*runs.values()], partial(_results, texts.gold, runs, self.seed), lambda: kernels.load_kernels())


def _variants(texts: Treebanks, lesson: networks.Lesson, vectors: Stage) -> dict[str, networks.Lesson]:
    clusters = {
        "Brown, 50 clusters": networks.brown_clusters(texts.running_text, 50),
        "embeddings, 50 clusters": op.embedding_clusters(vectors, 50),
        "embeddings, 1,000 clusters": op.embedding_clusters(vectors, 1000),
    }
    return {
        "baseline": lesson,
        **{name: replace(lesson, knowledge=texts.knowledge(stage)) for name, stage in clusters.items()},
        "embeddings, frozen": lesson.with_vectors(vectors, tune=False),
        "embeddings, joint": lesson.with_vectors(vectors, tune=True),
    }


def _results(gold: Gold, runs: dict[WebRun, Stage], seed: int, store: Store) -> Results:
    heads = {run: store.value(stage).drafted.heads for run, stage in runs.items()}
    return web_results(
        gold, heads, {"task": "WebParsing", "seed": seed, "cpu_seconds": store.cpu_seconds(runs.values())}
    )
