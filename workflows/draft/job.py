"""The task that drafts a treebank."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from lateen.data import releases
from lateen.data.arrays import Ints
from lateen.data.draft.inputs import Corrections
from lateen.data.draft.morphology import Morphology
from lateen.data.draft.splitting import Splitting
from lateen.data.draft.stamps import unstamped
from lateen.data.draft.tokens import NO_TAG
from lateen.data.draft.translations import Translation
from lateen.data.draft.working import WorkingText
from lateen.data.files import find_files
from lateen.data.tags.lexicon import read_lexicon
from lateen.data.tags.missing import tell_of_stray_tags
from lateen.data.treebank import Treebank
from lateen.kernels import draft as kernels
from lateen.kernels.scoring import Gold
from lateen.workflows.draft import network
from lateen.workflows.draft.encoder import Pretrained
from lateen.workflows.draft.forks import Forks
from lateen.workflows.draft.results import DraftRun, draft_results
from lateen.workflows.draft.weights_job import read_weights
from lateen.workflows.reading_job import TEST_HELP, ReadingJob, corpus_option
from lateen.workflows.stages import Plan, input_file, input_files, source
from lateen.workflows.stages.jobs.inputs import replaceable_inputs
from lateen.workflows.stages.options import choice_option, flag_option, number_option, refuse_unused, text_option


class Draft(ReadingJob):
    """From text in any language, and whatever is known of it, to a tagged and labelled UD treebank."""

    corpus = corpus_option()
    test = text_option("", TEST_HELP)
    tags = choice_option(
        "auto", ("auto", "upos", "predicted"), "Keep the universal tags that are given, or ignore them."
    )
    lexicon = text_option("", "A word list or a dictionary: a word and its tags in each row.")
    translation = text_option(
        "auto", "A treebank, or a line for each sentence. Default: comments such as # text_en, if any. Or none."
    )
    glosses = choice_option("auto", ("auto", "none"), "Whether glosses in MISC are evidence of tags.")
    encoder = text_option("", "A Hugging Face model, such as FacebookAI/xlm-roberta-base, or a folder with one.")
    encoder_weights = text_option("shipped", "For another encoder, the encoder.npz of a LearnWeights run.")
    weights = text_option("shipped", "The weights.npz of a LearnWeights run. Default: those that ship with Lateen.")
    blind = flag_option("Hide the corpus's trees, and score against them. Otherwise they are kept and learned from.")
    suggest = number_option(20, "How many sentences to suggest for correcting next.")

    writes = ("parser.npz", "parsed.conllu", "next.txt")

    def plan(self) -> Plan:
        if not self.encoder:
            refuse_unused(self, ["encoder_weights"], "without --encoder")
        corpus, test = self._read()
        blind, marks = self.blind or not self.corpus, self.reader.marks
        text = WorkingText.of(corpus, marks, tags=self.tags != "predicted", trees=not blind)
        text.refuse_unusable()
        tell_of_stray_tags(text.treebank, "auto")
        checked = text.treebank.take(np.flatnonzero(text.is_checked))
        splitting, morphology = Splitting.of(checked), Morphology.of(checked)
        text = parsed = text.split_as(splitting)
        answers = unstamped(test).treebank if blind or test is not corpus else None
        gold = Gold(answers) if answers and answers.has_trees else None
        if test is not corpus:  # Gold tags are not shown to a draft that was learned without tags.
            shows_tags = self.tags != "predicted" and (not gold or _is_mostly_tagged(text))
            parsed = WorkingText.of(test, marks, tags=shows_tags, trees=False).split_as(splitting)

        lexicon = read_lexicon(input_file(self.lexicon)) if self.lexicon else None
        if lexicon:
            lexicon.coverage(text.words)
        weights, learned = read_weights(self.weights), network.sentences_to_learn(text.tokens, text.is_begun)
        pretrained = Pretrained.named(self.encoder, self.encoder_weights) if self.encoder else None
        evidence = lexicon.entries if lexicon else {}, self.glosses == "auto", self._translation(text), pretrained
        forks = Forks.of(text, text.tokens.take(learned), weights, *evidence)
        first, is_tagged, tuning = forks.first, _is_mostly_tagged(parsed), None
        drafter = network.drafting(first, replace(self.reader, tags="induced").reading_of(text.treebank))
        if text.is_begun.any():
            corrections = _corrections(text, learned, is_tagged)
            tuning = network.tune(drafter, first.weights, first.tokens, first.statistics, corrections)
            drafter = network.tuned_drafter(tuning)
        drafter = network.with_conventions(drafter, splitting, morphology)
        forks, drafter, opinions = forks.joined(drafter, text.tokens, parsed.tokens, is_tagged, tuning is not None)
        known = source(parsed.heads, "given heads"), source(parsed.labels(text.label_names), "given labels")
        analysis = network.mend(drafter, source(parsed.tokens, "text"), *known, opinions)
        suggested = network.suggest(source(text.tokens.untagged(), "words"), text.is_checked, self.suggest)
        originals = parsed.checked_as_written(self.encoding)
        run = DraftRun(text, parsed, originals, gold, lexicon, weights, tuning, drafter, analysis, suggested, forks)
        warm_up = kernels.load_translation_kernels if forks.translated else kernels.load_kernels
        return Plan([analysis, suggested], partial(draft_results, run, self.seed), warm_up)

    def _translation(self, text: WorkingText) -> Translation | None:
        if self.translation in ("", "none"):
            return None
        if self.translation == "auto":
            return Translation.in_comments(text.treebank)
        return Translation.read(input_files(self.translation), text.treebank)

    def _read(self) -> tuple[Treebank, Treebank]:
        """The last run's `parsed.conllu` may be the corpus, since the new one keeps all that a person put in it.

        It is then left out of the run's inputs, which may not be overwritten. Its contents are in the stages' keys.
        """
        own = Path(self.out, "parsed.conllu").resolve()
        keeps_all = not (self.test or self.blind or self.tags == "predicted" or self.corpus.startswith(releases.PREFIX))
        is_own = self.corpus and keeps_all and own in map(Path.resolve, find_files(self.corpus))
        with replaceable_inputs() if is_own else nullcontext():
            return self.reader.read_pair(self.corpus, self.test)


def _corrections(text: WorkingText, sentences: Ints, keeps_tags: bool) -> Corrections:
    tokens, names = text.tokens.tokens_of(sentences), text.label_names
    return Corrections(text.tokens.heads_in_pieces(text.heads)[tokens], text.labels(names)[tokens], names, keeps_tags)


def _is_mostly_tagged(text: WorkingText) -> bool:
    """Of the sentences that are still to be drafted, if there are any."""
    tags = text.tokens.tags
    unchecked = tags[~np.repeat(text.is_checked, text.tokens.lengths)]
    return bool(((unchecked if len(unchecked) else tags) != NO_TAG).mean() > 0.5)
