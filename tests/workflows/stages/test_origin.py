"""A rerun of one of Lateen's jobs knows its results without planning, and misses no change."""

import os

from support import command, lateen, luigi, sample_text, write_sample

UP_TO_DATE = "Nothing to run: these results are up to date.\n"
SCRIPT = """
import luigi
from lateen.workflows.grammar.job import NetworkJob
from lateen.workflows.grammar.operators import harmonic

class Mine(NetworkJob):
    def network(self, text):
        return harmonic(text.raw({}))

luigi.run()
"""


def test_a_rerun_reads_no_text_and_sees_every_change(tmp_path):
    def run(*more):
        return luigi("EM", "--corpus", "texts", "--iterations", 1, *more, cwd=tmp_path)

    (tmp_path / "texts").mkdir()
    (corpus := tmp_path / "texts/a").write_text(sample_text(60).replace("\tNOUN\t", "\tNOUM\t", 1), "utf-8")
    first, again = run(), run()
    assert again.stdout == UP_TO_DATE + first.stdout and again.stderr == first.stderr.splitlines(True)[0]
    listing = tmp_path / "runs/em/.lateen-run.json"
    listing.write_text(listing.read_text().replace("NOUM", "recalled"))
    assert "recalled" in run().stderr

    before = corpus.stat()
    corpus.write_bytes(corpus.read_bytes().replace(b"NOUM", b"VERB"))
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert UP_TO_DATE not in (mended := run()).stdout and "UPOS" not in mended.stderr
    write_sample(tmp_path / "texts/b", 5)
    assert "65 sentences" in run().stdout
    (tmp_path / "runs/em/grammar.npz").unlink()
    assert UP_TO_DATE not in run().stdout
    lateen("forget", "soft EM", cwd=tmp_path)
    assert UP_TO_DATE not in run().stdout
    (tmp_path / "luigi.cfg").write_text("[EM]\nseed = 5\n")
    assert "seed 5" in run().stdout


def test_a_users_model_is_looked_at_every_time(tmp_path):
    write_sample(tmp_path / "corpus", 20)
    for model in "DMV", "DBM1":
        (tmp_path / "mine.py").write_text(f"from lateen.data.grammar import {model} as MODEL")
        done = luigi("EM", "--corpus", "corpus", "--iterations", 1, "--model", "mine.MODEL", cwd=tmp_path)
        assert UP_TO_DATE not in done.stdout


def test_a_users_script_is_looked_at_though_the_configuration_names_our_module(tmp_path):
    write_sample(tmp_path / "corpus", 20)
    (tmp_path / "luigi.cfg").write_text("[core]\nmodule = lateen.workflows\n")
    for length in 10, 8:
        (tmp_path / "mine.py").write_text(SCRIPT.format(length))
        done = command("python", "mine.py", "Mine", "--corpus", "corpus", "--local-scheduler", cwd=tmp_path)
        assert UP_TO_DATE not in done.stdout
