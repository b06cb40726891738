"""Made-up languages: a donor with another word order, morphology, spelling and genre, and trees that still hold.

A net that has met only forty languages learns to recognise them. One that has met hundreds must learn syntax.
"""

import zlib
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Bools, positions
from lateen.data.column import Column
from lateen.data.draft.donors import LABELS, Donor
from lateen.data.draft.tokens import PUNCT, TAGS
from lateen.data.sentence import EMPTY
from lateen.kernels.draft.reordering import reordered

Random = np.random.Generator
_FEWEST_TOKENS, _USUAL_TOKENS, _MOST_TOKENS = 300, 36_000, 200_000

# The tags of the words that may be given a function word, its tag and label, and the features that it spells out.
_FUNCTION_WORDS = [
    (("VERB",), "AUX", "aux", ("Tense", "Aspect", "Mood", "Polarity")),
    (("VERB",), "PRON", "nsubj", ("Person", "Number", "Gender")),
    (("NOUN",), "DET", "det", ("Number", "Gender", "Definite")),
    (("NOUN", "PROPN", "PRON"), "ADP", "case", ("Case",)),
]


def variant(donor: Donor, rng: Random) -> Donor:
    """Each change is made by chance, so some variants are close to the donor."""
    donor = _uncapitalised(excerpt(donor, rng))
    changes = [
        (0.4, _simplified),
        (0.35, _with_function_words),
        (0.25, _with_affixes),
        (0.5, reordered),
        (0.2, _spelled_backwards),
        (0.12, _unpunctuated),
    ]
    for chance, change in changes:
        donor = change(donor, rng) if rng.random() < chance else donor
    return replace(donor, forms=donor.forms.map(str.lower)) if rng.random() < 0.25 else _capitalised(donor)


def excerpt(donor: Donor, rng: Random) -> Donor:
    """A run of sentences: mostly as long as can be, and sometimes short."""
    total = int(donor.offsets[-1])
    size = min(total, _MOST_TOKENS if rng.random() < 0.15 else _USUAL_TOKENS)
    if rng.random() < 0.25 and size > _FEWEST_TOKENS:
        size = int(_FEWEST_TOKENS * (size / _FEWEST_TOKENS) ** np.sqrt(rng.random()))
    start = rng.integers(total - size + 1)
    first, last = np.searchsorted(donor.offsets, [start, start + size], side="right") - 1
    return donor.take(np.arange(first, max(last, first + 1)))


def _has_tag(donor: Donor, *tags: str) -> Bools:
    return np.isin(donor.tags, [TAGS.index(tag) for tag in tags])


def _has_child(donor: Donor, chosen: Bools) -> Bools:
    return np.bincount(donor.parents[chosen] + 1, minlength=len(chosen) + 1)[1:] > 0


def _without(donor: Donor, dropped: Bools) -> Donor:
    """Without these tokens and all that hangs on them, unless nothing would be left."""
    parents, dropped = donor.parents, np.append(dropped, False)
    while (below := dropped[parents] & ~dropped[:-1]).any():
        dropped[:-1] |= below
    return donor if dropped[:-1].all() else donor.arranged(np.flatnonzero(~dropped[:-1]))


def _simplified(donor: Donor, rng: Random) -> Donor:
    """More like a story than news: fewer modifiers, and pronouns for some noun phrases."""
    chances, pronouns = rng.random(len(donor.tags)), np.flatnonzero(_has_tag(donor, "PRON"))
    modifier = donor.has_label("amod", "nmod", "appos", "flat", "compound", "nummod", "acl")
    dropped = modifier & ~_has_tag(donor, "PRON") & (chances < rng.uniform(0.2, 0.9))
    sources, share = np.arange(len(chances)), rng.uniform(0, 0.5)
    for label in "nsubj", "obj", "obl":
        role = donor.has_label(label)
        if len(models := pronouns[role[pronouns]]) >= 10:
            chosen = role & _has_tag(donor, "NOUN", "PROPN") & (chances < share)
            sources[chosen] = rng.choice(models, np.count_nonzero(chosen))
    replaced = np.append(sources != np.arange(len(sources)), False)
    dropped |= replaced[donor.parents] & ~donor.has_label("case")
    columns = {name: getattr(donor, name).take(sources) for name in ("forms", "lemmas", "features")}
    return _without(replace(donor, tags=donor.tags[sources], **columns), dropped)


def _with_function_words(donor: Donor, rng: Random) -> Donor:
    """An isolating language: lemmas for forms, and particles that say what the endings said."""
    if rng.random() < 0.75:
        donor = replace(donor, forms=donor.lemmas.where(_has_tag(donor, "NOUN", "VERB", "ADJ", "PROPN"), donor.forms))
    for hosts, tag, label, features in _FUNCTION_WORDS:
        if rng.random() < 0.5:
            chosen = _has_tag(donor, *hosts) & ~_has_child(donor, donor.has_label(label))
            chosen &= donor.has_label("obl", "nmod", "iobj") if label == "case" else ~donor.has_label("xcomp", "amod")
            chosen &= rng.random(len(chosen)) < rng.uniform(0.4, 1)
            donor = _with_particles(donor, chosen, tag, label, features, rng)
    return donor


def _with_particles(donor: Donor, hosts: Bools, tag: str, label: str, features: tuple[str, ...], rng: Random) -> Donor:
    """A new word beside each host, on the side where such words already tend to stand."""
    sources = np.repeat(np.arange(len(hosts)), 1 + hosts)
    usual = (np.arange(len(hosts)) < donor.parents)[donor.has_label(label)]
    precedes = rng.random() < (usual.sum() + 3) / (len(usual) + 5)
    copied, pairs = donor.arranged(sources), np.flatnonzero(np.diff(sources) == 0)
    is_new = np.isin(np.arange(len(sources)), pairs)
    meanings = copied.features.map(lambda text: "|".join(part for part in text.split("|") if part.startswith(features)))
    allomorphs = Column(list("abcd"), np.minimum(rng.geometric(0.65, len(sources)), 4) - 1)
    particles = Column.combined(lambda *parts: _syllable(tag + "".join(parts)), meanings, allomorphs)
    made = replace(
        copied,
        forms=particles.where(is_new, copied.forms),
        lemmas=particles.where(is_new, copied.lemmas),
        features=Column.filled(EMPTY, len(sources)).where(is_new, copied.features),
        tags=np.where(is_new, TAGS.index(tag), copied.tags).astype(np.int8),
        labels=np.where(is_new, LABELS.index(label), copied.labels).astype(np.int8),
        heads=np.where(is_new, positions(copied.offsets) + 2, copied.heads),
    )
    order = np.arange(len(sources))
    if not precedes:
        order[pairs], order[pairs + 1] = pairs + 1, pairs
    return made.arranged(order)


def _syllable(meaning: str) -> str:
    code = zlib.crc32(meaning.encode())
    return "ptkbdgmnslwy"[code % 12] + "aeiou"[code // 12 % 5] + ["", "", "n", "ra"][code // 60 % 4]


def _with_affixes(donor: Donor, rng: Random) -> Donor:
    """A synthetic language: some kinds of function word are joined to their heads, or left unsaid."""
    for labels, tags in [(("case",), ("ADP",)), (("det",), ("DET",)), (("aux",), ("AUX",)), (("nsubj",), ("PRON",))]:
        if rng.random() < 0.4:
            continue
        chosen = donor.has_label(*labels) & _has_tag(donor, *tags) & (donor.heads > 0)
        commonest = {word for word, _ in donor.forms.take(chosen).counts().most_common(int(rng.integers(3, 12)))}
        chosen &= donor.forms.test(commonest.__contains__) & ~_has_child(donor, np.ones(len(chosen), bool))
        forms, manner = donor.forms.strings(), rng.choice(["{0}{1}", "{1}{0}", "{0}"], p=[0.55, 0.25, 0.2])
        for token, head in zip(np.flatnonzero(chosen).tolist(), donor.parents[chosen].tolist(), strict=True):
            forms[head] = manner.format(forms[head], forms[token])
        donor = _without(replace(donor, forms=Column.of(forms)), chosen)
    return donor


def _spelled_backwards(donor: Donor, _: Random) -> Donor:
    """Suffixes become prefixes."""

    def backwards(word: str) -> str:
        return word[::-1].capitalize() if word[:1].isupper() else word[::-1]

    return replace(donor, forms=donor.forms.map(backwards), lemmas=donor.lemmas.map(backwards))


def _unpunctuated(donor: Donor, _: Random) -> Donor:
    return _without(donor, (donor.tags == PUNCT) & ~_has_child(donor, np.ones(len(donor.tags), bool)))


def _first_words(donor: Donor) -> Bools:
    words = np.cumsum(~donor.is_mark)
    return ~donor.is_mark & (words - np.repeat(np.append(0, words)[donor.offsets[:-1]], np.diff(donor.offsets)) == 1)


def _uncapitalised(donor: Donor) -> Donor:
    first = _first_words(donor) & ~_has_tag(donor, "PROPN")
    return replace(donor, forms=donor.forms.map(str.lower).where(first, donor.forms))


def _capitalised(donor: Donor) -> Donor:
    capitals = donor.forms.map(lambda word: word[:1].upper() + word[1:])
    return replace(donor, forms=capitals.where(_first_words(donor), donor.forms))
