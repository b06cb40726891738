"""The fork of `Draft`'s network that reads a pretrained encoder's vectors."""

from typing import NamedTuple

from lateen.data import records
from lateen.data.arrays import Floats
from lateen.data.draft.encoders import SHIPPED_ENCODER_WEIGHTS, Encoder, EncoderFork, EncoderWeights
from lateen.data.draft.models import Drafter
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import Tokens
from lateen.data.errors import InputError
from lateen.kernels import draft
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import Stage, inline, input_file, join, source, transform
from lateen.workflows.stages.jobs.inputs import rests_on_more_than_files

_TOKENS_TO_JUDGE = 3000


@transform
def encode(encoder: Encoder, tokens: Tokens, *, monitor: Monitor) -> Floats:
    """The encoder's vector for each token."""
    return draft.encode(encoder, tokens, monitor)


@join
def weigh_encoder(
    weights: EncoderWeights, encoder: Encoder, drafter: Drafter, sample: Tokens, vectors: Floats
) -> EncoderFork:
    """Judge whether the encoder knows the language, and how much of a say it gets."""
    return draft.fit_encoder(weights, encoder, drafter, sample, vectors)


@inline
def with_encoder(drafter: Drafter, fork: EncoderFork) -> Drafter:
    return draft.with_encoder(drafter, fork)


@transform
def read_vectors(fork: EncoderFork, tokens: Tokens, vectors: Floats) -> Opinion | None:
    """The tags, arcs and labels that the vectors point to, if they have a say."""
    return draft.encoder_opinion(fork, tokens, vectors) if fork.share else None


class Encoded(NamedTuple):
    fork: Stage
    drafter: Stage
    opinion: Stage


class Pretrained(NamedTuple):
    """An encoder, and the weights that read its vectors."""

    encoder: Encoder
    weights: EncoderWeights

    @classmethod
    def named(cls, name: str, weights_file: str) -> "Pretrained":
        """`weights_file` is `shipped`, or what `LearnWeights --encoder` wrote."""
        rests_on_more_than_files()
        encoder = Encoder.named(name)
        path = SHIPPED_ENCODER_WEIGHTS if weights_file == "shipped" else input_file(weights_file)
        weights = records.load(path, EncoderWeights)
        if weights.encoder.digest != encoder.digest:
            raise InputError(
                f"--encoder-weights {weights_file}: these are for {weights.encoder.name}. For another, run "
                f"LearnWeights --donors FOLDER --encoder {name}, and give its encoder.npz as --encoder-weights"
            )
        return cls(encoder, weights)

    def beside(self, drafter: Stage, learned: Tokens, drafted: Tokens, rival: Stage) -> Encoded:
        """It is judged against the `rival` drafter, on a sample of the text that was `learned` from."""
        sample = learned.in_pieces().sample(_TOKENS_TO_JUDGE)
        some, whole = (encode(self.encoder, source(tokens.untagged(), "words")) for tokens in (sample, drafted))
        weights = source(self.weights, "encoder's weights")
        fork = weigh_encoder(weights, self.encoder, rival, source(sample, "sample"), some.named("encode a sample"))
        return Encoded(fork, with_encoder(drafter, fork), read_vectors(fork, source(drafted, "text"), whole))
