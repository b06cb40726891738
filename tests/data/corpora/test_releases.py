"""Downloads, from a server on loopback."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from lateen.data.errors import InputError
from lateen.data.releases import RELEASE, fetch_treebank
from lateen.workflows.corpus_job import CorpusJob
from support import sample_text

PARTS = {"train-a": 5, "train-b": 4, "dev": 3, "test": 2}


class Release(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix(f"/UD_Old_Toy-Set/r{RELEASE}/")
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


def log_of(names):
    return "".join(f"validate.py --lang xx UD_Old_Toy-Set/{name}\n*** PASSED ***\n" for name in names)


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Release) as server:
        server.files = {f"xx_set-ud-{part}.conllu": sample_text(size) for part, size in PARTS.items()}
        server.files["eval.log"] = log_of(server.files)
        server.requests, server.broken = [], None
        monkeypatch.setenv("LATEEN_UD_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def parts_fetched(folder, spec="ud:Old_Toy-Set"):
    learned, tested = fetch_treebank(spec, folder)
    return [path.stem.removeprefix("xx_set-ud-") for path in [*learned, tested]]


def test_a_treebank_is_fetched_once(server, tmp_path):
    assert parts_fetched(tmp_path) == parts_fetched(tmp_path, "ud:UD_Old_Toy-Set") == list(PARTS)
    assert sorted(server.requests) == sorted(server.files)


def test_a_treebank_with_only_a_test_file_is_learned_from_that(server, tmp_path):
    server.files["eval.log"] = log_of(["xx_set-ud-test.conllu"])
    assert parts_fetched(tmp_path) == ["test", "test"]


@pytest.mark.parametrize("part", ["train-b", "test"])
def test_a_broken_download_is_not_kept(server, tmp_path, part):
    server.broken = f"xx_set-ud-{part}.conllu"
    with pytest.raises(InputError, match=f"cannot download .*{part}"):
        parts_fetched(tmp_path)
    assert not list(tmp_path.rglob(server.broken))
    server.broken = None
    assert parts_fetched(tmp_path) == list(PARTS)
    assert server.requests.count("xx_set-ud-dev.conllu") == 1


@pytest.mark.parametrize(
    ("answer", "message"),
    [(404, f"not in release {RELEASE} of UD"), (503, "the server answered 503"), ("<html>", "names no test file")],
)
def test_a_bad_answer_is_told_and_not_remembered(server, tmp_path, answer, message):
    log, server.files["eval.log"] = server.files["eval.log"], answer
    with pytest.raises(InputError, match=f"ud:Old_Toy-Set: .*{message}"):
        parts_fetched(tmp_path)
    server.files["eval.log"] = log
    assert parts_fetched(tmp_path) == list(PARTS)


def test_a_server_that_is_down_is_told(tmp_path, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LATEEN_UD_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot download http://127.* \(the server is out of reach.*--corpus$"):
            parts_fetched(tmp_path)


@pytest.mark.parametrize("spec", ["ud:", "ud:English", "ud:../English-EWT"])
def test_a_bad_name_is_refused_before_any_request(server, tmp_path, spec):
    with pytest.raises(InputError, match="such as ud:English-EWT"):
        fetch_treebank(spec, tmp_path)
    assert not server.requests


def test_a_job_learns_from_train_and_dev_and_scores_test(tmp_path):
    job = CorpusJob(corpus="ud:Old_Toy-Set", store=tmp_path)
    assert (len(job.training_text), len(job.test_text)) == (12, 2)
    (tmp_path / "own.txt").write_text("my own words", "utf-16")
    job = CorpusJob(
        corpus=tmp_path / "own.txt", test="ud:Old_Toy-Set", encoding="utf-16", format="text", store=tmp_path
    )
    assert (len(job.training_text), len(job.test_text)) == (1, 2)
