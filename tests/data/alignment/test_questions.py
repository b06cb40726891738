import json

import pytest

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.alignment.configurations import configurations_named
from lateen.data.alignment.questions import UNJUDGED, read_questions
from lateen.data.errors import InputError


def entry(*candidates):
    return json.dumps({"question": {"words": ["Who", "?"], "heads": [0, 1]}, "candidates": candidates})


def test_only_words_are_needed(tmp_path):
    cyclic, bare = {"words": ["a", "b"], "heads": [2, 1], "correct": True}, {"words": ["c"]}
    (path := tmp_path / "q").write_bytes(f"\ufeff{entry(cyclic, bare)}\r\n\r\n{entry()}\r\n".encode())
    text, judgements = read_questions(path)
    assert (text.ids, text.offsets.tolist(), judgements.tolist()) == (["1", "2"], [0, 2, 2], [1, UNJUDGED])
    assert text.candidates.treeless.all()
    assert text.candidates.heads.tolist() == [0, 0, 0]


def test_values_as_other_programs_leave_them(tmp_path):
    (path := tmp_path / "q").write_text(entry({"words": ["\x1b[32ma\x1b[0m", "b\0", " c"], "heads": [2.0, "0", 2]}))
    candidates = read_questions(path)[0].candidates
    assert (candidates.words, candidates.heads.tolist()) == (["a", "b", "c"], [2, 0, 2])


def test_a_null_id_is_no_id(tmp_path):
    (path := tmp_path / "q").write_text(json.dumps(json.loads(entry({"words": ["a"]})) | {"id": None}))
    assert read_questions(path)[0].ids == ["1"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "a JSON object a line"),
        ("[]", "a `question`"),
        (entry({"words": []}), "candidate 1: 0 words"),
        (entry({"words": ["a"], "heads": [2]}), "from 0 to 1; found .?2"),
        (entry({"words": ["a"], "heads": [0.5]}), "from 0 to 1"),
        (entry({"words": ["a"], "heads": [True]}), "from 0 to 1"),
        (entry({"words": ["a"], "tags": []}), "`tags` must be a list with an item"),
        (entry({"words": [1]}), "must be strings"),
        (entry({"words": ["a"], "correct": "no"}), "true or false"),
        (entry({"words": ["\ud83d"]}), "half of a character"),
        pytest.param(entry(*({"words": ["a"], "tags": [str(n)]} for n in range(2001))), "different `tags`", id="tags"),
    ],
)
def test_bad_questions_are_refused(tmp_path, line, message):
    (path := tmp_path / "q").write_text(f"{entry()}\n{line}\n")
    with pytest.raises(InputError, match=f"q:2: .*{message}"):
        read_questions(path)


def test_naming_configurations():
    assert configurations_named("siblings, synchronous") == ["null", "parent-child", "siblings"]
    assert configurations_named("no-other") == list(CONFIGURATIONS[:-1])
    for option, message in ("cousins", "not one of"), ("null,siblings", "cannot link a root"):
        with pytest.raises(InputError, match=message):
            configurations_named(option)
