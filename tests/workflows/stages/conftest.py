import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

import support
from lateen.workflows.cli import main


def _heed_signals():
    """A pytest in the background, or under nohup, passes on that these are ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL), signal.signal(signal.SIGHUP, signal.SIG_DFL)


class Desk:
    """A user's folder that holds `toy.py`, and the processes that a test starts there."""

    def __init__(self, folder):
        self.folder, self._processes = folder, []
        shutil.copy(Path(__file__).with_name("toy.py"), folder)
        (folder / "numbers.txt").write_text("1 2 3")
        self.env = {
            "PYTHONPATH": str(folder),
            "LATEEN_CHECKPOINT_SECONDS": "0",
            "OPENBLAS_NUM_THREADS": "1",
            "no_proxy": "127.0.0.1",
        }

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *arguments, task="Toy", module="toy", env=None, **options):
        return support.luigi(task, *arguments, cwd=self.folder, module=module, env=self.env | (env or {}), **options)

    def start(self, program, *arguments, **options):
        """In the background, and in a process group of its own, as a shell would."""
        env = {name: value for name, value in os.environ.items() if name != "LATEEN_STORE"} | self.env
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
        process = subprocess.Popen(
            [support.BIN / program, *map(str, arguments)],
            cwd=self.folder,
            env=env,
            start_new_session=True,
            preexec_fn=_heed_signals,
            **options,
        )
        self._processes.append(process)
        return process

    def start_toy(self, *arguments, port=None, **options):
        scheduler = ["--scheduler-url", f"http://127.0.0.1:{port}"] if port else ["--local-scheduler"]
        return self.start("luigi", "--module", "toy", "Toy", *arguments, *scheduler, **options)

    def start_held(self, *arguments, **options):
        """A run that stands still in its optimizer until `release`."""
        (self / "holding").unlink(missing_ok=True)
        (self / "hold").touch()
        process = self.start_toy(*arguments, **options)
        self.wait_for(lambda: (self / "holding").exists() or process.poll() is not None)
        assert process.poll() is None, process.communicate()
        return process

    def release(self):
        (self / "hold").unlink()

    def start_ui(self, port=0, *options):
        process = self.start("lateen", "ui", "--port", port, "--state-path", "luigid.pickle", *options)
        return process, int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])

    def lateen(self, *arguments, code=0, **options):
        """A verb of `lateen`, run in this process for speed."""
        with chdir(self.folder):
            done = CliRunner(env={"LATEEN_STORE": None}).invoke(main, arguments, catch_exceptions=False, **options)
        assert done.exit_code == code, done.output
        return done.output

    def work(self):
        """What the operators have logged since the last look."""
        log = self / "work.log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    def answer(self, out="runs/toy"):
        return (self / out / "answer.txt").read_text()

    @staticmethod
    def finish(process, code=0):
        output, _ = process.communicate(timeout=120)
        assert process.returncode == code, output
        return output

    @staticmethod
    def wait_for(condition, pause=0.02):
        deadline = time.monotonic() + 300
        while not (found := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(pause)
        return found

    def clear(self):
        for process in self._processes:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.communicate()


def long_sentences(number, length=50):
    """The sample's words run together, each on the one before. Short sentences are too little work for threads."""
    words = [line.split("\t") for line in support.sample_text(400).splitlines() if re.match(r"\d+\t", line)]
    rows = (
        [at % length + 1, word[1], "_", word[3], "_", "_", at % length, "dep", "_", "_"]
        for at, word in enumerate(words[: number * length])
    )
    return "".join("\t".join(map(str, row)) + "\n" * (1 + (row[0] == length)) for row in rows)


@pytest.fixture
def desk(tmp_path):
    yield (desk := Desk(tmp_path))
    desk.clear()


@pytest.fixture(scope="session")
def new_desk(tmp_path_factory):
    return lambda: Desk(tmp_path_factory.mktemp("desk"))


@pytest.fixture(scope="session")
def undisturbed(new_desk):
    """The desk of one plain run of Toy."""
    desk = new_desk()
    desk.done = desk.run()
    return desk


@pytest.fixture(scope="session")
def gifj(new_desk):
    """The desk of FJ and then GIFJ on a part of the bundled sample, with one worker and one thread."""
    desk = new_desk()
    (desk / "corpus.conllu").write_text(support.sample_text(100) + long_sentences(80), "utf-8")
    options = {"module": "lateen.workflows", "env": {"LATEEN_THREADS": "1"}}
    desk.run("--corpus", "corpus.conllu", "--levels", 3, task="FJ", **options)
    desk.after_fj = {file.name: file.stat().st_mtime_ns for file in (desk / ".lateen/stages").glob("*.npz")}
    desk.done = desk.run("--corpus", "corpus.conllu", "--levels", 3, task="GIFJ", **options)
    return desk
