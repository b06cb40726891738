"""Downloads, from a server on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lateen.data.errors import InputError
from lateen.data.releases import RELEASE, fetch_treebank
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.parser.treebanks import read_apart
from lateen.workflows.reader import Reader
from support import sample_text

# The data files that these repositories hold at the release's tag. They hold no list of them.
TAGS = {
    "Old_French-PROFITEROLE": ("fro_profiterole", "train dev test"),
    "Welsh-CCG": ("cy_ccg", "train dev test"),
    "Kazakh-KTB": ("kk_ktb", "train test"),
    "Thai-PUD": ("th_pud", "test"),
    "German-HDT": ("de_hdt", "train-a-1 train-a-2 train-b-1 train-b-2 dev test"),
    "Russian-SynTagRus": ("ru_syntagrus", "train-a train-b train-c dev test"),
    "Russian-Taiga": ("ru_taiga", "train-a train-b train-c train-d train-e dev test"),
    "Czech-PDTC": (
        "cs_pdtc",
        "train-ca train-ct train-ft train-la train-lt train-ma train-mt train-st train-va "
        "train-wt0 train-wt1 train-wt2 dev test",
    ),
}
SIZES = {"dev": 3, "test": 2}


def address(name, split):
    return f"/UD_{name}/r{RELEASE}/{TAGS[name][0]}-ud-{split}.conllu"


class Release(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path
        self.server.requests.append(name)
        content = self.server.files.get(name, 404)
        if isinstance(content, int):
            self.send_error(content)
            return
        self.send_response(200)
        self.send_header("Content-Length", len(content.encode()) + (name == self.server.broken))
        self.end_headers()
        self.wfile.write(content.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Release) as server:
        server.files = {
            address(name, split): sample_text(SIZES.get(split, 9)) for name in TAGS for split in TAGS[name][1].split()
        }
        server.requests, server.broken = [], None
        monkeypatch.setenv("LATEEN_UD_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def parts_fetched(folder, spec="ud:Welsh-CCG"):
    learned, tested = fetch_treebank(spec, folder)
    return " ".join(path.stem.partition("-ud-")[2] for path in [*learned, tested])


@pytest.mark.parametrize("name", TAGS)
def test_a_treebank_is_fetched_whole_and_once(server, tmp_path, name):
    expected = "test test" if name == "Thai-PUD" else TAGS[name][1]
    assert parts_fetched(tmp_path, f"ud:{name}") == expected
    server.requests.clear()
    assert parts_fetched(tmp_path, f"ud:UD_{name}") == expected and not server.requests


def test_a_treebank_is_found_under_its_old_name(tmp_path):
    assert parts_fetched(tmp_path, "ud:Czech-PDT") == TAGS["Czech-PDTC"][1]


@pytest.mark.parametrize("part", ["dev", "test"])
def test_a_broken_download_is_not_kept(server, tmp_path, part):
    server.broken = address("Welsh-CCG", part)
    with pytest.raises(InputError, match=f"cannot download .*{part}"):
        parts_fetched(tmp_path)
    assert not list(tmp_path.rglob(f"*-{part}.conllu"))
    server.broken = None
    assert parts_fetched(tmp_path) == "train dev test"
    assert server.requests.count(address("Welsh-CCG", "train")) == 1


@pytest.mark.parametrize(
    ("name", "split", "answer", "message"),
    [
        ("Welsh-CCG", "test", 404, f"not in release {RELEASE} of UD"),
        ("German-HDT", "train-b-1", 404, f"not in release {RELEASE} of UD"),
        ("Welsh-CCG", "train", 503, "the server answered 503"),
        ("Welsh-CCG", "train", "<html>", "not CoNLL-U"),
    ],
)
def test_a_bad_answer_is_told_and_not_remembered(server, tmp_path, name, split, answer, message):
    content, server.files[address(name, split)] = server.files[address(name, split)], answer
    with pytest.raises(InputError, match=f"ud:{name}: .*{message}"):
        parts_fetched(tmp_path, f"ud:{name}")
    server.files[address(name, split)] = content
    assert parts_fetched(tmp_path, f"ud:{name}") == TAGS[name][1]


def test_a_server_that_is_down_is_told(tmp_path, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LATEEN_UD_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot download http://127.* \(the server is out of reach.*--corpus$"):
            parts_fetched(tmp_path)


@pytest.mark.parametrize("spec", ["ud:", "ud:English", "ud:../English-EWT", "ud:Klingon-KTB"])
def test_a_bad_name_is_refused_before_any_request(server, tmp_path, spec):
    with pytest.raises(InputError, match=r"such as ud:English-EWT|no such language"):
        fetch_treebank(spec, tmp_path)
    assert not server.requests


def test_a_job_learns_from_train_and_dev_and_scores_test(tmp_path):
    job = NetworkJob(corpus="ud:Welsh-CCG", store=tmp_path)
    assert tuple(map(len, job.reader.read_pair(job.corpus, job.test))) == (12, 2)
    (tmp_path / "own.txt").write_text("my own words", "utf-16")
    job = NetworkJob(corpus=tmp_path / "own.txt", test="ud:Welsh-CCG", encoding="utf-16", format="text", store=tmp_path)
    assert tuple(map(len, job.reader.read_pair(job.corpus, job.test))) == (1, 2)


def test_a_treebank_with_only_a_test_file_is_never_scored_on_the_trees_that_were_learned(tmp_path):
    learned, tested = read_apart(Reader(tmp_path), "ud:Thai-PUD", "", 0)
    assert (len(learned), len(tested)) == (1, 1) and learned.forms != tested.forms
    with pytest.raises(InputError, match="the corpus's own sentences"):
        read_apart(Reader(tmp_path), "ud:Welsh-CCG", "ud:Thai-PUD", 0)
