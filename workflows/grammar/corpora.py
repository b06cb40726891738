"""All that a grammar network reads: what it learns from, what it parses, and what that is scored against."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lateen.data.arrays import Ints
from lateen.data.column import Column
from lateen.data.corpus import Corpus
from lateen.data.draft.tokens import TAGS
from lateen.data.errors import InputError
from lateen.data.formats import penn, read_treebank
from lateen.data.grammar import Prior
from lateen.data.known_heads import KnownHeads
from lateen.data.reading import Reading
from lateen.data.same_words import check_same_words
from lateen.data.spelling import respelled, vocabulary_of
from lateen.data.tags import tagsets
from lateen.data.tags.lexicon import FUNCTION_TAGS, read_lexicon
from lateen.data.tags.mismatch import check_tags
from lateen.data.text_files.lines import read_lines
from lateen.data.treebank import Treebank
from lateen.kernels.scoring import LENGTHS, Gold
from lateen.kernels.scoring.brackets import Brackets
from lateen.workflows.grammar.priors import predicts_tags, prior_for, prior_name
from lateen.workflows.parsed_text import ParsedText
from lateen.workflows.reader import Reader
from lateen.workflows.stages import input_file, input_files


@dataclass(frozen=True)
class Corpora:
    reader: Reader
    reading: Reading
    training_text: Treebank
    test_text: Treebank
    training: Corpus
    test: Corpus
    prior: Prior | None
    prior_name: str
    lexicon: dict[str, list[str]]
    about_lexicon: str
    predicts_tags: bool
    """Whether weights that were learned from other treebanks tag the text."""
    known_heads: Ints | None
    """Of the test text's tokens, if the user gave any."""
    gold: Gold | None
    """The test text's trees, which only scoring may look at."""
    brackets: Brackets | None
    lengths: Sequence[int] = LENGTHS
    """Accuracy is also given for the sentences of up to so many words."""

    @property
    def supervision(self) -> str:
        if self.predicts_tags:
            return "transfer" if self.known_heads is None else "transfer and known heads"
        return "unsupervised" if self.known_heads is None else "semi-supervised"

    @property
    def tests_on_training(self) -> bool:
        """Whether the text to parse is the corpus, by default or under another name."""
        return self.test is self.training or self.test.fingerprint == self.training.fingerprint

    @property
    def parsed_name(self) -> str:
        return "training text" if self.tests_on_training else "test text"

    def up_to(self, max_length: int) -> Corpus:
        """The training sentences within `--max-length`, of which there must be one."""
        if not len(corpus := self.training.raw(max_length)):
            raise self.training_text.error(0, f"no sentence is as short as --max-length {max_length}")
        return corpus

    def parsed(self, parse: Sequence[Any]) -> ParsedText:
        """The test text, given the value of the stage that parsed it."""
        heads, confidence = parse
        return ParsedText.of(self.test_text, self.reading, heads, confidence, self.known_heads)


def read_corpora(
    reader: Reader, corpus: str = "", test: str = "", prior: str = "auto",
    lexicon: str = "", constraints: str = "", brackets: str = "",
) -> Corpora:  # fmt: skip
    """Read and check what these options name, so that a bad file is refused before any stage runs."""
    training_text, test_text = reader.read_pair(corpus, test)
    gold = Gold(test_text) if test_text.has_trees else None
    gold_brackets = _read_brackets(reader, brackets, test_text) if brackets else None
    reading, training_heads, test_heads = reader.reading_of(training_text), None, None
    if constraints:
        known = KnownHeads(read_treebank(input_files(constraints), encoding=None))
        training_heads, test_heads = known.of(training_text), known.of(test_text)
        known.check_all_used()
    training = tested = reading.corpus(training_text, training_heads)
    predicted = predicts_tags(reader.tags, prior, reading)
    entries, about_lexicon = _read_lexicon(lexicon, prior, predicted, reading, training) if lexicon else ({}, "")
    chosen = prior_for(prior, training_text, reading, TAGS if predicted else [tags[0] for tags in entries.values()])
    if test_text is not training_text:
        as_read = respelled(test_text, vocabulary_of(training_text)) if reading.tags == "induced" else test_text
        check_tags(training.categories, tested := reading.corpus(as_read, test_heads), test_text)
    return Corpora(
        reader, reading, training_text, test_text, training, tested,
        chosen, prior_name(prior, chosen), entries, about_lexicon, predicted, test_heads, gold, gold_brackets,
    )  # fmt: skip


def _read_lexicon(
    spec: str, prior: str, predicted: bool, reading: Reading, corpus: Corpus
) -> tuple[dict[str, list[str]], str]:
    """The entries, and what the summary says of them."""
    if reading.tags != "induced":
        raise InputError("--lexicon is for a text without tags, but this corpus has them; add --tags predicted")
    if prior == "none" and not predicted:
        raise InputError("--lexicon names induced classes for a prior, so it cannot go with --prior none")
    lexicon = read_lexicon(input_file(spec), predicted or prior in ("auto", "universal"))
    about = lexicon.describe(Column(corpus.vocabulary, corpus.words))
    tags = {tag for word in corpus.vocabulary for tag in lexicon.entries.get(word.lower(), ())[:1]}
    if not predicted and not tags - FUNCTION_TAGS:
        raise InputError(f"{spec}: lists no noun, verb or other content word of the corpus")
    return lexicon.entries, about


def _read_brackets(reader: Reader, spec: str, test_text: Treebank) -> Brackets:
    trees = [tree for file in input_files(spec) for tree in penn.read_trees(file, read_lines(file, reader.encoding))]
    treebank = Treebank.of(sentence for sentence, _ in trees) if trees else reader.read(spec)
    check_same_words(test_text, treebank)
    return Brackets([spans for _, spans in trees], treebank.offsets, tagsets.punctuation(treebank))
