import numpy as np
from scipy.special import expit, log_softmax, logit

from lateen.data.column import Column
from lateen.data.draft.donors import LABELS
from lateen.data.draft.inputs import Trial
from lateen.data.draft.tokens import PUNCT, TAGS, Tokens
from lateen.data.formats import conllu, read_treebank
from lateen.data.heads import head_indices
from lateen.kernels.chart import projective_trees
from lateen.kernels.draft.calibration import calibrated, calibration_for, fit_trust
from lateen.kernels.draft.guidelines import tags_and_labels
from lateen.kernels.draft.suggesting import suggest
from support import command


def text_of(tmp_path, lines):
    (tmp_path / "text").write_text("\n".join(lines))
    return read_treebank(tmp_path / "text", "tokenized")


def test_any_scores_on_any_trees_give_labels_that_uds_validator_passes(tmp_path):
    rng, text = np.random.default_rng(0), text_of(tmp_path, ["a b c d e f g h"] * 120)
    heads = projective_trees(rng.random(120 * 64), text.offsets)
    tag_logs, label_logs = (log_softmax(4 * rng.normal(size=(960, len(names))), 1) for names in (TAGS, LABELS))
    tag_logs[:, PUNCT] = -np.inf
    label_logs[:, [LABELS.index(label) for label in ("nsubj", "obj", "obl")]] += 4
    tags, labels = tags_and_labels(tag_logs, label_logs, head_indices(heads, text.offsets), LABELS)
    assert (labels == label_logs.argmax(1)).mean() > 0.3

    def passes(tags, labels):
        tagged = conllu.with_upos(conllu.completed(text), Column(list(TAGS), tags))
        (tmp_path / "out").write_bytes(conllu.write(conllu.with_trees(tagged, heads, Column(list(LABELS), labels))))
        return command("udvalidate", "--lang", "ud", "--level", 3, "out", cwd=tmp_path, check=False).returncode == 0

    assert passes(tags, labels) and not passes(tag_logs.argmax(1), labels)


def test_given_labels_are_kept_even_against_the_guidelines():
    label_logs = np.where(np.array([["nsubj"], ["nsubj"], ["root"]]) == np.array(LABELS), 0, -np.inf)
    _, labels = tags_and_labels(np.zeros((3, len(TAGS))), label_logs, np.array([2, 2, -1]), LABELS)
    assert [LABELS[label] for label in labels] == ["nsubj", "nsubj", "root"]


def test_calibration_finds_how_overconfident_each_kind_of_text_is():
    rng, trials = np.random.default_rng(0), []
    for trait in np.linspace(-1, 1, 20):
        confidence = rng.uniform(0.05, 0.99, (600, 3))
        right = rng.random((600, 3)) < expit(0.5 * logit(confidence) + trait)
        trials.append(Trial(np.array([trait, 1]), confidence, right))
    trust = fit_trust(trials)
    found = calibrated(np.array([[0.9, 0.5, 1.0]]), calibration_for(trust, np.array([-1, 1])))
    assert np.allclose(found, [expit(0.5 * logit(0.9) - 1), expit(-1), 1], atol=0.03) and trust.margins.max() < 0.05


def test_suggestions_show_common_words_that_are_not_yet_checked(tmp_path):
    lines = ["aa bb cc", "aa bb cc", "aa bb cc", "dd ee ff", "dd ee ff", "xx yy zz"]
    tokens, checked = Tokens.of(text_of(tmp_path, lines)), np.zeros(6, bool)
    assert suggest(tokens, checked, 2).tolist() == [0, 3]
    checked[0] = True
    assert suggest(tokens, checked, 9).tolist()[:1] == [3] and len(suggest(tokens, checked, 9)) == 5
