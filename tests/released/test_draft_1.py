"""draft-1.tar.gz is a folder in which the first release with `Draft` drafted four sentences of the sample, beside two
checked ones. Its `weights.npz` has tiny nets, and `text.conllu` is what its parser made of `text.txt`.
"""

import re
import tarfile
from pathlib import Path

import pytest

from lateen.workflows import Draft, api
from lateen.workflows.stages import Store
from lateen.workflows.stages.store.runs import kept_runs
from support import computed

CONFIDENCE = re.compile(r"(?<=Confidence=)[\d.]+")


@pytest.fixture
def project(tmp_path):
    with tarfile.open(Path(__file__).with_name("draft-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_its_parser_gives_the_analyses_that_it_gave(project):
    parsed = api.parse(api.load(project / "runs/draft/parser.npz"), (project / "text.txt").read_text("utf-8"))
    texts = parsed.conllu(confidence=True), (project / "text.conllu").read_text("utf-8")
    assert CONFIDENCE.sub("", texts[0]) == CONFIDENCE.sub("", texts[1])
    now, then = ([float(number) for number in CONFIDENCE.findall(text)] for text in texts)
    assert now == pytest.approx(then, abs=0.01)


def test_its_stages_open(project):
    (run,) = kept_runs(store := Store(project / ".lateen"))
    values = {label: store.value(key) for key, label in run.tasks.items()}
    assert len(values) == 8 and len(values["mend"].heads) == 51


def test_its_drafts_are_still_told_from_its_checked_sentences_and_its_weights_still_serve(project):
    out, weights = project / "runs/draft", project / "weights.npz"
    results = computed(Draft(corpus=out / "parsed.conllu", weights=weights, out=out, store=project / "new")).results()
    assert (results.scores["checked_sentences"], results.scores["begun_sentences"]) == (2, 0)
    assert results.files["parsed.conllu"].startswith((project / "checked.conllu").read_bytes())
