"""Learning a grammar with a curriculum."""

from functools import partial

from lateen.data.curricula import Guard
from lateen.data.grammar import View
from lateen.data.tags.mismatch import check_tags
from lateen.kernels.curricula.held_out import on_the_terms_of
from lateen.kernels.curricula.weightings import WEIGHTINGS, Weighting
from lateen.workflows.curricula import options
from lateen.workflows.curricula.networks import BABY_STEPS, LESS_IS_MORE, Syllabus, hold_out, lessons
from lateen.workflows.curricula.operators import dev_view
from lateen.workflows.grammar.corpora import Corpora
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.models import model_named
from lateen.workflows.grammar.options import model_option
from lateen.workflows.grammar.plan import Network
from lateen.workflows.grammar.starts import start_on
from lateen.workflows.grammar.text import Text
from lateen.workflows.reading_job import DEV_HELP
from lateen.workflows.stages import Stage
from lateen.workflows.stages.options import choice_option, number_option, refuse_unused, text_option

PLAIN = "plain EM"


class CurriculumJob(NetworkJob):
    """What `Curriculum` and `Curricula` share, so that they share stages too."""

    dev = text_option("", DEV_HELP)
    model = model_option("dmv")
    start = options.start("harmonic")
    first_length = options.first_length(Syllabus.first_length)
    max_length = options.max_length(Syllabus.last_length)
    decay = number_option(Syllabus.decay, "How fast a continuous weight falls, for each word too many.", most=100)
    first_smoothing = options.first_smoothing(Guard.first_smoothing)
    last_smoothing = options.last_smoothing(Guard.last_smoothing)
    steps = options.steps(Guard.steps)
    stop = options.stop("dev")

    def syllabus(self, corpora: Corpora, weighting: Weighting) -> Syllabus:
        last = int(corpora.up_to(self.max_length).lengths.max())
        guard = Guard(self.first_smoothing, self.last_smoothing, self.steps)
        return Syllabus(weighting, min(self.first_length, last), last, self.decay, guard)

    def chain(self, text: Text, view: Stage, dev: Stage | None, syllabus: Syllabus) -> list[Stage]:
        start = start_on(view, text, self.start)
        return lessons(start, view, syllabus, model_named(self.model), dev if self.stop == "dev" else None)


class Curriculum(CurriculumJob):
    """EM that takes easy sentences first."""

    hardness = choice_option("length", ("length", "likelihood"), "What makes a sentence hard.")
    weights = choice_option("0/1", ("0/1", "continuous"), "Whether hard sentences are left out, or count for less.")

    def network(self, text: Text) -> Stage:
        if self.stop != "dev":
            refuse_unused(self, ["dev"], "with --stop training; leave it out, or give --stop dev")
        if self.weights == "0/1":
            refuse_unused(self, ["decay"], "with --weights 0/1")
        assert text.corpora
        syllabus = self.syllabus(text.corpora, WEIGHTINGS[f"{self.hardness}, {self.weights}"])
        return self._learned(text, syllabus, self.max_length)

    def rivals(self) -> dict[str, Network]:
        return {PLAIN: partial(self._plain_em, self.max_length)}

    def _plain_em(self, max_length: int, text: Text) -> Stage:
        """The last stage alone: from the same start, and with the same rule for stopping."""
        guard = Guard(last_smoothing=self.last_smoothing)
        return self._learned(text, Syllabus(first_length=max_length, last_length=max_length, guard=guard), max_length)

    def _learned(self, text: Text, syllabus: Syllabus, max_length: int) -> Stage:
        if self.stop == "dev":
            return self.chain(text, *training_and_dev_views(text, max_length, self.dev), syllabus)[-1]
        return self.chain(text, text.raw(max_length), None, syllabus)[-1]


class BabySteps(Curriculum):
    """From no start and one word, each length is learned until EM converges."""

    start = options.start("uniform")
    first_length, max_length, first_smoothing, last_smoothing, steps, stop = options.unguarded(BABY_STEPS)


class LessIsMore(Curriculum):
    """From the harmonic start, one stage on short sentences alone."""

    first_length, max_length, first_smoothing, last_smoothing, steps, stop = options.unguarded(LESS_IS_MORE)

    def rivals(self) -> dict[str, Network]:
        """Its claim is against learning from longer sentences too."""
        longest = max(self.max_length, BABY_STEPS.last_length)
        return {f"{PLAIN} on up to {longest} words": partial(self._plain_em, longest)}


def training_and_dev_views(text: Text, max_length: int, dev: str) -> tuple[Stage, Stage]:
    """The view to learn from, and the one that is held out: of the files that `dev` names, or else a tenth."""
    corpora = text.corpora
    assert corpora
    view, usable = text.raw(max_length), corpora.up_to(max_length)
    if not dev:
        if len(usable) < 2:
            raise corpora.training_text.error(0, "one sentence within --max-length leaves none to hold out; give --dev")
        return hold_out(view, text.seed)
    treebank = corpora.reader.read(dev)
    corpus = corpora.reading.corpus(treebank).raw(max_length)
    check_tags(corpora.training.categories, corpus, treebank)
    if not len(on_the_terms_of(View(usable), corpus).corpus):
        raise treebank.error(0, f"no sentence has only the corpus's tags and at most {max_length} words")
    return view, dev_view(view, corpus)
