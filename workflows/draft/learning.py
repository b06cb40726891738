"""The network that learns the weights from donors.

The donors are split into parts, and each part has a guesser and a mender that are trained on all the others. So a
mender learns from guesses that were made in ignorance of the language, as a user's will be, and every donor has a
mender that it can test.
"""

from collections.abc import Mapping, Sequence

from lateen.data.draft.donors import Donor
from lateen.data.draft.inputs import Rehearsal, Supervision, Trial
from lateen.data.draft.weights import DonorWeights, Net
from lateen.kernels import draft
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import Stage, join, optimizer, scope, source, transform

PARTS = 4


@transform
def guesser_examples(donor: Donor, variants: int, *, seed: int) -> Supervision:
    """The statistics of made-up languages that are like a donor."""
    return draft.guesser_examples(donor, variants, seed)


@optimizer
def train_guesser(examples: list[Supervision], start: Net | None, *, seed: int, monitor: Monitor) -> Net:
    return draft.train_guesser(examples, start, seed, monitor)


@transform
def rehearse(donor: Donor, guesser: Net, variants: int, *, seed: int) -> list[Rehearsal]:
    """Guess the tags of more such languages, and induce a grammar for each."""
    return draft.rehearse(donor, guesser, variants, seed)


@optimizer
def train_mender(rehearsals: list[list[Rehearsal]], start: Net | None, *, seed: int, monitor: Monitor) -> Net:
    return draft.train_mender([one.examples for part in rehearsals for one in part], start, seed, monitor)


@transform
def try_mender(mender: Net, rehearsals: list[Rehearsal]) -> list[Trial]:
    """On a donor that it has not met."""
    return draft.trials_of(mender, rehearsals)


@join
def gather_weights(
    guessers: list[Net], menders: list[Net], trials: list[list[Trial]], names: list[str]
) -> DonorWeights:
    """With a model of their accuracy."""
    return DonorWeights(guessers, menders, draft.fit_trust([trial for part in trials for trial in part]), names)


def parts_of(families: Sequence[Sequence[str]]) -> list[list[str]]:
    """Parts with about as many donors each, and no family in two."""
    parts: list[list[str]] = [[] for _ in families[:PARTS]]
    for family in sorted(families, key=len, reverse=True):
        min(parts, key=len).extend(family)
    return parts


def learn_weights(
    donors: Mapping[str, Donor], parts: list[list[str]], variants: int, start: DonorWeights | None
) -> tuple[Stage, dict[str, Stage]]:
    """The weights, and each donor's trials."""
    sources = {name: source(donor, name) for name, donor in donors.items()}
    others = [[name for name in donors if name not in part] for part in parts]
    examples = {name: guesser_examples(donor, variants).named(f"{name}: statistics") for name, donor in sources.items()}
    guessers, menders, rehearsals = [], [], {}
    trials: dict[str, Stage] = {}
    for number, part in enumerate(parts):
        with scope(f"part {number + 1}"):
            first = start and start.guessers[number % len(start.guessers)]
            guessers.append(train_guesser([examples[name] for name in others[number]], first))
            for name in part:
                rehearsals[name] = rehearse(sources[name], guessers[-1], variants).named(f"{name}: induction")
    for number, part in enumerate(parts):
        with scope(f"part {number + 1}"):
            first = start and start.menders[number % len(start.menders)]
            menders.append(train_mender([rehearsals[name] for name in others[number]], first))
            trials |= {name: try_mender(menders[-1], rehearsals[name]).named(f"{name}: trial") for name in part}
    names = [*(start.donors if start else []), *donors]
    return gather_weights(guessers, menders, list(trials.values()), names), trials
