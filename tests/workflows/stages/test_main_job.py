"""What every run promises, on the real networks and through the real commands."""

import argparse
import configparser
import re
import shutil

import luigi
import pytest
from luigi.cmdline_parser import CmdlineParser
from luigi.task_register import Register

import support
from lateen import workflows
from lateen.data.grammar import View
from lateen.kernels.grammar.unlexicalised import CategoryChart
from lateen.workflows.cli import main
from lateen.workflows.stages.command import settings
from lateen.workflows.stages.jobs import tasks as stage_tasks

GIFJ = {"task": "GIFJ", "module": "lateen.workflows"}
OPTIONS = ("--corpus", "corpus.conllu", "--levels", 3)


def trees(desk):
    return (desk / "runs/gifj/parsed.conllu").read_text("utf-8")


def test_trees_do_not_depend_on_workers_threads_or_gold(desk, gifj):
    (desk / "corpus.conllu").write_text(support.blinded((gifj / "corpus.conllu").read_text("utf-8")), "utf-8")
    assert "no gold trees" in desk.run(*OPTIONS, "--workers", 2, env={"LATEEN_THREADS": "3"}, **GIFJ).stdout
    assert trees(desk) == trees(gifj)
    assert (desk / "runs/gifj/grammar.npz").read_bytes() == (gifj / "runs/gifj/grammar.npz").read_bytes()


def test_that_corpus_is_work_for_several_threads(gifj):
    [shard] = CategoryChart(View(support.corpus_of(gifj / "corpus.conllu").raw(45))).chart._charts.values
    assert len(shard.chart._runs) >= 3


def test_gifj_after_fj_reuses_its_stages(gifj):
    ground = re.findall(r"done +(\w+)  level 3 / ground", gifj.lateen("status", "runs/gifj", "--stages"))
    assert ground and f" {len(ground)} cached" in gifj.done.stderr
    for key in ground:
        assert (gifj / f".lateen/stages/{key}.npz").stat().st_mtime_ns == gifj.after_fj[f"{key}.npz"]


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (("luigi", "--module", "lateen.workflows", "GIFJ", *OPTIONS, "--local-scheduler"), "Nothing to run"),
        (("lateen", "--help"), "status"),
        (("lateen", "status"), "GIFJ, finished"),
    ],
)
def test_repeating_and_asking_write_nothing_and_load_neither_numba_nor_pandas(gifj, command, said):
    def files():
        return {file: file.stat().st_mtime_ns for file in gifj.folder.rglob("*") if file.suffix != ".lock"}

    before = files()
    done = support.command(*command, cwd=gifj.folder, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = set(re.findall(r"\| +(\w+)$", done.stderr, re.MULTILINE))
    assert "lateen" in loaded and not loaded & {"numba", "pandas"}
    assert said in done.stdout and files() == before


def test_an_edited_corpus_gives_fresh_results_in_the_same_out(desk, gifj):
    for name in ".lateen", "runs":
        shutil.copytree(gifj / name, desk / name)
    shutil.copy(gifj / "corpus.conllu", desk.folder)
    assert "Nothing to run" in desk.run(*OPTIONS, **GIFJ).stdout
    support.write_sample(desk / "corpus.conllu", 20)
    assert " 0 cached" in desk.run(*OPTIONS, **GIFJ).stderr
    assert trees(desk).count("\n\n") == 20


def test_another_option_gives_fresh_results_in_the_same_out(desk, undisturbed):
    shutil.copytree(undisturbed / "runs", desk / "runs")
    assert "kept as" not in desk.run("--levels", 2).stderr and desk.answer() != undisturbed.answer()


def test_luigi_cfg_holds_the_defaults():
    config, codes = configparser.ConfigParser(), {name: str(code) for name, code in settings.EXIT_CODES.items()}
    config.read(support.CHECKOUT / "luigi.cfg")
    assert {section: dict(config[section]) for section in config.sections()} == {"retcode": codes}


def test_a_users_configuration_wins_over_the_defaults(desk):
    (desk / "luigi.cfg").write_text("[retcode]\ntask_failed = 7\n")
    (desk / "fail").touch()
    assert desk.run(check=False).returncode == 7


def test_help_explains_every_option_of_every_task():
    assert all(getattr(workflows, name).__name__ == name for name in workflows.__all__)
    stage_tasks._task_class("lateen.workflows.grammar.operators", "LateenEm")
    tasks = {name: Register.get_task_cls(name) for name in Register.task_names()}
    ours = {name: task for name, task in tasks.items() if getattr(task, "__module__", "").startswith("lateen.")}
    assert {"GIFJ", "Stage.LateenEm"} <= ours.keys()
    for name, task in ours.items():
        assert issubclass(task, luigi.Task) and all(option.description for _, option in task.get_params()), name
        if not name.startswith("Stage.") or name == "Stage.LateenEm":
            shown = "".join(CmdlineParser._build_parser(name).format_help().split())
            for option, parameter in (each for each in task.get_params() if each[1].description != argparse.SUPPRESS):
                assert f"--{option.replace('_', '-')}" in shown
                assert "".join(parameter.description.replace("%%", "%").split()) in shown


def test_help_explains_every_option_of_every_verb():
    for name, verb in main.commands.items():
        assert verb.help and all(option.help for option in verb.params if option.param_type_name == "option"), name
