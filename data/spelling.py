"""Words with and without their accents and vowel marks, which writers of one language may use or leave out."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import regex

from lateen.data.errors import excerpt, notify
from lateen.data.treebank import Treebank, composed

# The vowel signs of Indic scripts are no such marks: no writer leaves them out.
_MARKS = regex.compile(r"[\p{Mn}&&[\p{Inherited}\p{Arabic}\p{Hebrew}\p{Syriac}]]|\u0640", regex.V1)
_VOWEL_MARKS = regex.compile(r"[\u064b-\u0652\u0670]|[\p{Mn}&&[\p{Hebrew}\p{Syriac}]]", regex.V1)
_WORDS_TO_JUDGE = 10


def unvowelled(word: str) -> str:
    """As Arabic, Hebrew and Syriac are ordinarily written."""
    return word if word.isascii() else _VOWEL_MARKS.sub("", word).replace("ٱ", "ا") or word


def vocabulary_of(treebank: Treebank) -> list[str]:
    """The commonest first."""
    return [word for word, _ in treebank.column("forms").map(composed).counts().most_common()]


def respelled(treebank: Treebank, vocabulary: Sequence[str]) -> Treebank:
    """The text for a model that knows these words to read. Says so if most of its words are unknown even then.

    If a tenth of the words are known only with other marks, each is spelled as the first such in the vocabulary.
    """
    known, forms = {word.lower() for word in vocabulary}, treebank.column("forms").map(composed)
    is_word = forms.test(lambda form: any(map(str.isalpha, form)))
    unknown, words = is_word & ~forms.test(lambda form: form.lower() in known), np.count_nonzero(is_word)
    if not known or 10 * np.count_nonzero(unknown) <= words:
        return treebank
    by_letters = {_letters(word): word for word in reversed(vocabulary)}
    spellings = {
        form: found for form in forms.take(unknown).names if (found := by_letters.get(_letters(form))) is not None
    }
    recovered = forms.test(spellings.__contains__)

    def respell(word: str) -> str:
        form, tab, rest = word.partition("\t")
        return spellings.get(composed(form), form) + tab + rest

    if 10 * np.count_nonzero(recovered) > words:
        treebank, unknown = treebank.with_columns(words=treebank.column("words").map(respell)), unknown & ~recovered
    if words >= _WORDS_TO_JUDGE and 2 * np.count_nonzero(unknown) > words:
        cause = f"{np.count_nonzero(unknown) / words:.0%} of the words, such as {excerpt(forms[unknown.argmax()])}, are"
        notify(treebank.error(unknown.argmax(), f"{cause} new to the model; is this its language and spelling?"))
    return treebank


def _letters(word: str) -> str:
    return word if word.isascii() else _MARKS.sub("", unicodedata.normalize("NFD", unvowelled(word)))
