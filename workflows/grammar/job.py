"""The job that runs any grammar-induction network: it learns, parses, scores and reports."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from lateen.data import tagsets
from lateen.data.arrays import Ints
from lateen.data.column import Column
from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.errors import InputError
from lateen.data.formats import penn
from lateen.data.grammar import Grammar, Prior
from lateen.data.known_heads import KnownHeads
from lateen.data.lexicon import FUNCTION_TAGS, read_lexicon
from lateen.data.lines import read_lines
from lateen.data.model_tags import check_tags
from lateen.data.treebank import EMPTY, Treebank
from lateen.kernels import classes
from lateen.kernels import grammar as kernels
from lateen.kernels.brackets import Brackets
from lateen.kernels.parser.evaluation import accuracies
from lateen.kernels.scoring import Gold
from lateen.workflows.corpus_job import CorpusJob
from lateen.workflows.grammar.on_dask import dask_option, on_dask
from lateen.workflows.grammar.operators import consensus, parse
from lateen.workflows.grammar.priors import PRIOR_HELP, prior_for
from lateen.workflows.grammar.report import network_report
from lateen.workflows.grammar.summary import summary_of
from lateen.workflows.grammar.text import Text
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.stages import Results, Stage, Store
from lateen.workflows.stages.options import choice_option, text_option


class NetworkJob(CorpusJob):
    """Subclasses give `network`."""

    prior = text_option("auto", PRIOR_HELP)
    decoding = choice_option(
        "mbr", ("mbr", "viterbi"), "The tree with the most expected correct arcs, or the likeliest."
    )
    constraints = text_option(
        "", "CoNLL-U sentences of the corpus or test text, with the heads you know and _ for others."
    )
    lexicon = text_option("", "Common words with their tags, a pair a line, to name induced classes for the prior.")
    brackets = text_option("", "Penn-style trees of the test text, for unlabelled bracket scores.")
    dask = dask_option()

    writes: ClassVar[tuple[str, ...]] = ("grammar.npz", "parsed.conllu")
    is_soft: ClassVar[bool] = False
    """Whether the network runs soft EM alone, and so needs fewer kernels."""

    def network(self, text: Text) -> Stage | Sequence[Stage]:
        """The stage whose counts are the grammar, or several to parse by consensus."""
        raise NotImplementedError

    def text(self, seed: int) -> Text:
        """The text as `network` gets it."""
        untagged = self.reading.tags == "induced"
        return Text.of(self.training_corpus, self.chosen_prior, seed, untagged, self.lexicon_entries)

    @cached_property
    def lexicon_entries(self) -> dict[str, str]:
        if not self.lexicon:
            return {}
        if self.reading.tags != "induced":
            raise InputError("--lexicon names induced classes, but this corpus has tags; add --tags induced")
        if self.prior == "none":
            raise InputError("--lexicon names induced classes for a prior, so it cannot go with --prior none")
        listed = read_lexicon(self.input_file(self.lexicon), self.prior in ("auto", "universal"))
        listed.coverage(Column(self.training_corpus.vocabulary, self.training_corpus.words))
        lexicon = {word: tags[0] for word, tags in listed.entries.items()}
        tags = {lexicon.get(word, lexicon.get(word.lower())) for word in self.training_corpus.vocabulary}
        if not tags - {None, *FUNCTION_TAGS}:
            raise InputError(f"{self.lexicon}: lists no noun, verb or other content word of the corpus")
        return lexicon

    @cached_property
    def chosen_prior(self) -> Prior | None:
        return prior_for(self.prior, self.training_text, self.reading, self.input_file, self.lexicon_entries.values())

    @cached_property
    def known_heads(self) -> tuple[Ints | None, Ints | None]:
        """For the training text and the test text."""
        if not self.constraints:
            return None, None
        known = KnownHeads(self.read(self.constraints))
        heads = known.of(self.training_text), known.of(self.test_text)
        known.check_all_used()
        return heads

    @cached_property
    def training_corpus(self) -> Corpus:
        return self.reading.corpus(self.training_text, self.known_heads[0])

    @cached_property
    def test_corpus(self) -> Corpus:
        if self.test_text is self.training_text:
            return self.training_corpus
        corpus = self.reading.corpus(self.test_text, self.known_heads[1])
        check_tags(self.training_corpus.categories, corpus, self.test_text)
        return corpus

    @cached_property
    def gold(self) -> Gold | None:
        """The test text's trees, which only scoring may look at."""
        return Gold(self.test_text) if self.test_text.has_trees else None

    @cached_property
    def gold_brackets(self) -> Brackets | None:
        if not self.brackets:
            return None
        files = self.input_files(self.brackets)
        trees = [tree for file in files for tree in penn.read_trees(file, read_lines(file, self.encoding))]
        treebank = Treebank.of(sentence for sentence, _ in trees) if trees else self.read(self.brackets)
        self.test_text.check_same_words(treebank)
        return Brackets([spans for _, spans in trees], treebank.offsets, tagsets.punctuation(treebank))

    def goals(self) -> Sequence[Stage]:
        _ = self.gold, self.gold_brackets  # A bad file is refused before any stage runs.
        text = self.text(self.seed)
        return self.goals_from(self.network(text), text)

    def goals_from(self, ends: Stage | Sequence[Stage], text: Text) -> Sequence[Stage]:
        """The grammar that a network's last stages make, and its parse of the test text."""
        grammar = consensus([ends] if isinstance(ends, Stage) else ends, self.reading, text.prior).named("grammar")
        return [grammar, parse(grammar, self.test_corpus, self.decoding == "viterbi")]

    def while_running(self) -> AbstractContextManager[None]:
        return on_dask(self.dask)

    def warm_up(self) -> None:
        (kernels.load_soft_kernels if self.is_soft else kernels.load_kernels)()
        if self.reading.tags == "induced":
            classes.load_kernels()

    def results(self, store: Store) -> Results:
        grammar_stage, parse_stage = self.planned
        grammar: Grammar = store.value(grammar_stage)
        parsed = self.parsed(store.value(parse_stage))
        scores = self._scores(grammar, parsed)
        scores["cpu_seconds"] = store.cpu_seconds(self.planned)
        report = network_report(self, store, grammar, parsed, scores)
        return Results(summary_of(scores), scores, report, {"grammar.npz": grammar, "parsed.conllu": parsed.encoded()})

    def parsed(self, parse: Sequence[Any]) -> ParsedText:
        """The test text, given the value of the stage that parsed it."""
        heads, confidence = parse
        return ParsedText.of(self.test_text, self.reading, heads, confidence, self.known_heads[1])

    @property
    def prior_name(self) -> str:
        return "none" if not self.chosen_prior else "universal" if self.prior == "auto" else self.prior

    @property
    def _tag_column(self) -> str:
        if self.reading.tags != "auto":
            return self.reading.tags
        return "upos" if set(self.training_text.column("upos").names) != {EMPTY} else "xpos"

    @property
    def supervision(self) -> str:
        return "semi-supervised" if self.constraints else "unsupervised"

    def _scores(self, grammar: Grammar, parsed: ParsedText) -> dict[str, Any]:
        training = test = kernels.cross_entropies(grammar, self.training_corpus)
        if self.test_corpus is not self.training_corpus:
            test = kernels.cross_entropies(grammar, self.test_corpus)
        scores: dict[str, Any] = {
            "task": self.task_family,
            "seed": self.seed,
            "tags": self._tag_column,
            "prior": self.prior_name,
            "supervision": self.supervision,
            "lexicon_entries": len(self.lexicon_entries),
            "training": _size(self.training_corpus),
            "test": _size(self.test_corpus),
            "cross_entropy": {"training": training, "test": test},
        }
        if grammar.prior and grammar.prior.name != "universal":
            present = {tag for member in grammar.members for tag in member.categories.tags}
            scores["prior_tags_not_in_corpus"] = sorted({*grammar.prior.tags} - present - tagsets.UPOS)
        if self.gold:
            accuracy = accuracies(self.gold, parsed.heads, parsed.labels)
            scores |= {"accuracy": accuracy, "baselines": self.gold.baselines()}
        if brackets := self.gold_brackets:
            scores["brackets"] = {
                "parsed": brackets.of_trees(parsed.heads),
                "right_branching": brackets.right_branching(),
            }
            if self.gold:
                scores["brackets"]["gold_dependencies"] = brackets.of_trees(self.gold.heads)
        return scores


def _size(corpus: Corpus) -> dict[str, int]:
    too_long = int(np.count_nonzero(corpus.lengths > MAX_WORDS))
    return {"sentences": len(corpus), "words": len(corpus.words), "too_long": too_long}
