import pytest

from lateen.data.draft import encoders
from lateen.data.errors import InputError
from lateen.data.formats import read_treebank
from lateen.workflows import Draft
from lateen.workflows.stages import walk
from support import command, computed, luigi, real_data, sample_text, scores_in, write_sample

GLOSSED = """\\t Ŋoolu sakuma.
\\m ŋoo-lu sa-kuma
\\g dog-PL PST-run
\\p n-sfx pfx-v
\\l The dogs ran.

\\t Ya saneka ŋoo.
\\m ya sa-neka ŋoo
\\g 1SG PST-see dog
\\l I saw a dog.

\\t !
"""


def test_glossed_text_becomes_a_valid_treebank_that_keeps_its_tiers(tmp_path):
    (tmp_path / "text.txt").write_text(GLOSSED, "utf-8")
    done = luigi("Draft", "--corpus", "text.txt", "--out", "out", "--workers", 2, cwd=tmp_path)
    command("udvalidate", "--lang", "ud", "--level", 3, "out/parsed.conllu", cwd=tmp_path)
    second = read_treebank(tmp_path / "out/parsed.conllu").sentence(1)
    assert second.upos[:2] == ("PRON", "VERB")
    assert second.misc[1] == "Gloss=PST-see|MSeg=sa-neka" and "# translation = I saw a dog." in second.comments
    assert scores_in(tmp_path / "out")["translation"]["sentences"] == 2 and "Glosses gave" in done.stdout + done.stderr


def test_a_treebank_of_half_the_text_improves_the_draft_and_does_not_inflate_its_estimate(tmp_path):
    options = {"corpus": write_sample(tmp_path / "text.conllu", 80), "store": tmp_path / "store"}
    plain, helped = (
        computed(Draft(**options, blind=True, tags="predicted", translation=translation)).results().scores
        for translation in ("auto", write_sample(tmp_path / "half.conllu", 40))
    )
    assert "translation" not in plain and helped["translation"]["sentences"] == 40
    assert helped["translation"]["entries"] == 0  # So few sentences have no say in the others.
    assert all(helped["accuracy"][name] > plain["accuracy"][name] + 10 for name in ("tags", "directed", "labelled"))
    assert helped["expected"] == pytest.approx(plain["expected"], abs=8)


def test_a_translation_does_no_harm_to_a_small_text_in_a_very_different_language(tmp_path):
    options = {"corpus": real_data("donors/arh.conllu.gz"), "store": tmp_path, "glosses": "none"}
    plain, helped = (
        computed(Draft(**options, blind=True, tags="predicted", translation=translation)).results().scores
        for translation in ("none", "auto")
    )
    assert helped["translation"]["entries"] > 20
    assert all(helped["accuracy"][name] > plain["accuracy"][name] - 1.5 for name in ("tags", "directed", "labelled"))


def test_without_the_extra_an_encoder_is_refused_with_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(encoders, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'lateen\[encoder\]'"):
        Draft(encoder="some/model", store=tmp_path).submission()


def test_what_is_carried_over_does_not_depend_on_corrections_which_cross_validation_hides(tmp_path):
    keys, translation = [], write_sample(tmp_path / "translation", 5)
    for tag in "NOUN", "ADJ":
        (tmp_path / tag).write_text(sample_text(5).replace("\tNOUN\t", f"\t{tag}\t"), "utf-8")
        goals = Draft(corpus=tmp_path / tag, translation=translation, store=tmp_path / "store").submission().plan.goals
        keys.append({stage.recipe.get("operator"): stage.key for stage in walk(goals)})
    assert keys[0]["carry_over"] == keys[1]["carry_over"] and keys[0]["tune"] != keys[1]["tune"]
