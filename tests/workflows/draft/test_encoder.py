"""On the real model, which is downloaded once. The sample is English, and stands for a language that it knows."""

import re
from importlib.util import find_spec

import numpy as np
import pytest

from lateen.data import records
from lateen.data.draft.encoders import SHIPPED_ENCODER_WEIGHTS, Encoder, EncoderWeights
from lateen.data.draft.tokens import Tokens
from lateen.data.draft.weights import SHIPPED_WEIGHTS
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.kernels.draft import encode
from lateen.workflows import Draft, LearnWeights, api
from support import assert_refused, computed, luigi, sample_text, scores_in, write_sample

XLM_R = "FacebookAI/xlm-roberta-base"
needs_the_extra = pytest.mark.skipif(not find_spec("transformers"), reason="needs the extra `encoder`")


def test_the_shipped_weights_are_small_and_hold_no_words():
    assert records.load(SHIPPED_ENCODER_WEIGHTS, EncoderWeights).encoder.name == XLM_R
    assert SHIPPED_WEIGHTS.stat().st_size + SHIPPED_ENCODER_WEIGHTS.stat().st_size < 10**7
    with np.load(SHIPPED_ENCODER_WEIGHTS) as arrays:
        assert {arrays[name].dtype.kind for name in arrays if name.startswith("array")} == {"f"}
        assert len(arrays["value"]) < 5000


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        (Draft, {"encoder_weights": "own.npz"}, "--encoder-weights has no use without --encoder"),
        (LearnWeights, {"encoder": XLM_R, "variants": 2}, "--variants has no use with --encoder"),
        (LearnWeights, {"encoder": XLM_R, "start": "shipped"}, "--start has no use with --encoder"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(task, options, message):
    with pytest.raises(InputError, match=message):
        task(**options).plan()


@needs_the_extra
def test_a_known_language_gains_and_its_parser_goes_on_using_the_encoder(tmp_path):
    options = "--corpus", write_sample(tmp_path / "text.conllu", 100), "--blind", "--tags", "predicted"
    luigi("Draft", *options, "--out", "plain", cwd=tmp_path)
    done = luigi("Draft", *options, "--out", "out", "--encoder", XLM_R, "--workers", 2, cwd=tmp_path)
    plain, scores = scores_in(tmp_path / "plain"), scores_in(tmp_path / "out")
    assert scores["encoder"]["share"] > 0.5 and "of the say" in done.stdout + done.stderr
    assert scores["accuracy"]["directed"] > plain["accuracy"]["directed"] + 8
    again = api.parse(api.load(tmp_path / "out/parser.npz"), read_treebank(options[1]), retag=True)
    assert api.score(again)["directed"] == pytest.approx(scores["accuracy"]["directed"])


@needs_the_extra
def test_a_language_that_it_cannot_read_is_drafted_as_without_it(tmp_path):
    coptic = str.maketrans({letter: 0x2C81 + 2 * number for number, letter in enumerate(range(ord("a"), ord("z")))})
    (tmp_path / "text").write_text("\n\n".join(re.findall("# text = (.*)", sample_text(150))).lower().translate(coptic))
    plain, joined = (
        computed(Draft(corpus=tmp_path / "text", store=tmp_path / "store", encoder=name)).results()
        for name in ("", XLM_R)
    )
    assert joined.files["parsed.conllu"] == plain.files["parsed.conllu"] and "was not used" in joined.summary
    assert joined.files["parser.npz"].encoder is None


@needs_the_extra
def test_a_sentence_of_any_length_gets_a_vector_for_each_token_on_any_threads(tmp_path, monkeypatch):
    (tmp_path / "text").write_text(" ".join(["x7q-" * 30] * 30 + ["dog"] * 150) + "\nA dog\n")
    tokens, found = Tokens.of(read_treebank(tmp_path / "text", "tokenized")), []
    for threads in "12":
        monkeypatch.setenv("LATEEN_THREADS", threads)
        found.append(encode(Encoder.named(XLM_R), tokens))
    assert found[0].shape == (182, 768) and found[0].any(1).all() and np.array_equal(*found)


@needs_the_extra
def test_another_encoder_needs_weights_of_its_own(tmp_path):
    import transformers

    shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.from_pretrained(Encoder.named(XLM_R).folder(), **shape)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / "tiny")
    transformers.AutoTokenizer.from_pretrained(Encoder.named(XLM_R).folder()).save_pretrained(tmp_path / "tiny")
    options = {"encoder": tmp_path / "tiny", "store": tmp_path / "store"}
    corpus = write_sample(tmp_path / "xx.conllu", 20)
    with pytest.raises(InputError, match="LearnWeights --donors"):
        Draft(corpus=corpus, **options).submission()
    records.save(computed(LearnWeights(donors=corpus, **options)).results().files["encoder.npz"], tmp_path / "own.npz")
    results = computed(Draft(corpus=corpus, blind=True, encoder_weights=tmp_path / "own.npz", **options)).results()
    assert results.scores["encoder"]["name"] == str(tmp_path / "tiny")


@needs_the_extra
def test_offline_the_message_says_how_to_bring_the_model(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    assert_refused(luigi("Draft", "--encoder", XLM_R, cwd=tmp_path, env=offline, check=False), "hf download")
