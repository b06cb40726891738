"""What jobs do about inputs that are amiss."""

import pytest

from lateen.data.errors import InputError
from lateen.workflows import Compare, Induce
from support import computed, lateen, sample_text, write_sample


def test_a_stray_tag_keeps_the_prior_and_is_told_once(tmp_path, caplog):
    (tmp_path / "corpus").write_text(sample_text(60).replace("\tNOUN\t", "\tNOUM\t", 1))
    job = Induce(corpus=tmp_path / "corpus", store=tmp_path / "store")
    job.submission()
    results = computed(job).results()
    assert results.scores["prior"] == "universal" and results.scores["notices"] == caplog.messages
    assert len(caplog.messages) == 1 and "NOUM" in results.report.html()


def test_the_encoding_and_format_are_the_corpus_s_alone(tmp_path):
    (tmp_path / "corpus").write_text("the café opened\n" * 3, "utf-16")
    (tmp_path / "lexicon").write_text("the DET\ncafé NOUN\n", "utf-8")
    rows = (
        f"{number}\t{word}\t_\t_\t_\t_\t{head}\t_\t_\t_\n"
        for number, word, head in [(1, "the", 2), (2, "café", "_"), (3, "opened", 0)]
    )
    (tmp_path / "heads").write_text("".join(rows), "utf-8")
    files = {"corpus": tmp_path / "corpus", "lexicon": tmp_path / "lexicon", "constraints": tmp_path / "heads"}
    corpora = Induce(**files, encoding="utf-16", format="tokenized", language="French", store=tmp_path).corpora()
    assert corpora.lexicon["café"] == ["NOUN"] and corpora.known_heads.tolist()[:3] == [2, -1, 0]
    assert corpora.reading.language == "fr"


def test_advice_names_only_what_applies(tmp_path):
    write_sample(tmp_path / "gold", 2)
    (tmp_path / "old").write_text(sample_text(2).replace("city", "cité"), "latin-1")
    (tmp_path / "table").write_text("My corpora;\nname;corpus\nmine;old\n")
    with pytest.raises(InputError, match="not utf-8 text; name its encoding with the table's column `encoding`"):
        Compare(corpora=tmp_path / "table", store=tmp_path).submission()
    assert "save it as plain text in UTF-8" in lateen("score", "gold", "old", cwd=tmp_path, check=False).stderr
