"""Learning a grammar with a curriculum."""

from functools import cached_property

from lateen.data.corpus import Corpus
from lateen.data.curricula import Guard
from lateen.data.grammar import MODELS, View
from lateen.data.model_tags import check_tags
from lateen.kernels.curricula.held_out import on_the_terms_of
from lateen.kernels.curricula.weightings import WEIGHTINGS, Weighting
from lateen.workflows.corpus_job import DEV_HELP
from lateen.workflows.curricula import options
from lateen.workflows.curricula.networks import BABY_STEPS, LESS_IS_MORE, Syllabus, hold_out, lessons
from lateen.workflows.curricula.operators import dev_view
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.tasks import start_on
from lateen.workflows.grammar.text import Text
from lateen.workflows.stages import Stage
from lateen.workflows.stages.options import choice_option, number_option, text_option
from lateen.workflows.unused_options import refuse_unused


class CurriculumJob(NetworkJob):
    """What `Curriculum` and `Curricula` share, so that they share stages too."""

    dev = text_option("", DEV_HELP)
    model = choice_option("dmv", list(MODELS), "The model.")
    start = options.start("harmonic")
    first_length = options.first_length(Syllabus.first_length)
    max_length = options.max_length(Syllabus.last_length)
    decay = number_option(Syllabus.decay, "How fast a continuous weight falls, for each word too many.", most=100)
    first_smoothing = options.first_smoothing(Guard.first_smoothing)
    last_smoothing = options.last_smoothing(Guard.last_smoothing)
    steps = options.steps(Guard.steps)
    stop = options.stop("dev")

    @cached_property
    def usable(self) -> Corpus:
        corpus = self.training_corpus.raw(self.max_length)
        if not len(corpus):
            raise self.training_text.error(0, f"no sentence is as short as --max-length {self.max_length}")
        return corpus

    @cached_property
    def dev_corpus(self) -> Corpus:
        treebank = self.read(self.dev)
        corpus = self.reading.corpus(treebank).raw(self.max_length)
        check_tags(self.training_corpus.categories, corpus, treebank)
        if not len(on_the_terms_of(View(self.usable), corpus).corpus):
            raise treebank.error(0, f"no sentence has only the corpus's tags and at most {self.max_length} words")
        return corpus

    def syllabus(self, weighting: Weighting) -> Syllabus:
        last = int(self.usable.lengths.max())
        guard = Guard(self.first_smoothing, self.last_smoothing, self.steps)
        return Syllabus(weighting, min(self.first_length, last), last, self.decay, guard)

    def views(self, text: Text) -> tuple[Stage, Stage]:
        """What to learn from, and what is held out."""
        view = text.raw(self.max_length)
        if self.dev:
            return view, dev_view(view, self.dev_corpus)
        if len(self.usable) < 2:
            raise self.training_text.error(0, "one sentence within --max-length leaves none to hold out; give --dev")
        return hold_out(view, text.seed)

    def chain(self, text: Text, view: Stage, dev: Stage | None, syllabus: Syllabus) -> list[Stage]:
        start = start_on(view, text, self.start)
        return lessons(start, view, syllabus, MODELS[self.model], dev if self.stop == "dev" else None)


class Curriculum(CurriculumJob):
    """EM that takes easy sentences first."""

    hardness = choice_option("length", ("length", "likelihood"), "What makes a sentence hard.")
    weights = choice_option("0/1", ("0/1", "continuous"), "Whether hard sentences are left out, or count for less.")

    def network(self, text: Text) -> Stage:
        if self.stop != "dev":
            refuse_unused(self, ["dev"], "with --stop training; leave it out, or give --stop dev")
        if self.weights == "0/1":
            refuse_unused(self, ["decay"], "with --weights 0/1")
        view, dev = self.views(text) if self.stop == "dev" else (text.raw(self.max_length), None)
        return self.chain(text, view, dev, self.syllabus(WEIGHTINGS[f"{self.hardness}, {self.weights}"]))[-1]


class _Unguarded(Curriculum):
    first_smoothing = options.first_smoothing(BABY_STEPS.guard.first_smoothing)
    last_smoothing = options.last_smoothing(BABY_STEPS.guard.last_smoothing)
    steps = options.steps(BABY_STEPS.guard.steps)
    stop = options.stop("training")


class BabySteps(_Unguarded):
    """From no start and one word, each length is learned until EM converges."""

    start = options.start("uniform")
    first_length = options.first_length(BABY_STEPS.first_length)
    max_length = options.max_length(BABY_STEPS.last_length)


class LessIsMore(_Unguarded):
    """From the harmonic start, one stage on short sentences alone."""

    first_length = options.first_length(LESS_IS_MORE.first_length)
    max_length = options.max_length(LESS_IS_MORE.last_length)
