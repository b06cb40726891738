"""What tests of every folder share: real commands, small treebanks, and the real corpora where they are at hand."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.reading import Reading

BIN = Path(sys.executable).parent
CHECKOUT = Path(__file__).parent.parent


def real_data(name):
    """A file under $LATEEN_DATA; skips the test without it."""
    if not os.environ.get("LATEEN_DATA"):
        pytest.skip("LATEEN_DATA does not name a folder of real corpora")
    return Path(os.environ["LATEEN_DATA"], name).absolute()


def command(program, *arguments, cwd, check=True, env=None, **options):
    environment = {name: value for name, value in os.environ.items() if name != "LATEEN_STORE"} | (env or {})
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def luigi(task, *arguments, cwd, module="lateen.workflows", env=None, **options):
    """Run the real `luigi` command in a folder, which is also where it looks for `module`."""
    env = {"PYTHONPATH": str(cwd), **(env or {})}
    return command("luigi", "--module", module, task, *arguments, "--local-scheduler", cwd=cwd, env=env, **options)


def lateen(*arguments, cwd, **options):
    return command("lateen", *arguments, cwd=cwd, **options)


def assert_refused(done, *phrases):
    """One short message that holds the phrases, and a non-zero exit."""
    assert done.returncode != 0
    assert len(done.stderr.strip().splitlines()) == 1, done.stderr
    assert all(phrase in done.stderr for phrase in phrases), done.stderr


def scores_in(folder):
    return json.loads((folder / "scores.json").read_text())


def sample_text(sentences, first=0):
    """Some sentences of the bundled sample, as CoNLL-U."""
    return "".join(f"{block}\n\n" for block in SAMPLE.read_text("utf-8").split("\n\n")[first : first + sentences])


def write_sample(path, sentences=60, first=0):
    path.write_text(sample_text(sentences, first), "utf-8")
    return path


def computed(job):
    """A job's submission, with its goals computed in this process."""
    submission = job.submission()
    for goal in submission.plan.goals:
        submission.run.store.compute(goal)
    return submission


def blinded(text):
    rows = (line.split("\t") for line in text.split("\n"))
    return "\n".join("\t".join([*row[:6], "_", "_", "_", row[9]] if len(row) == 10 else row) for row in rows)


def corpus_of(files=SAMPLE, tags="auto"):
    treebank = read_treebank(files)
    return Reading.suited_to(treebank, tags).corpus(treebank)
