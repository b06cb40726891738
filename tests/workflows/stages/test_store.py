"""Operators, keys, the store and checkpoints, from Python."""

import json
import shutil
from collections import Counter
from pathlib import Path

import luigi
import numpy as np
import pytest

from lateen.data import records
from lateen.data.errors import InputError
from lateen.kernels.em import Step, climb
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages import (
    Job,
    Results,
    Store,
    inline,
    join,
    optimizer,
    options,
    scope,
    seeded,
    seeding,
    source,
    transform,
    walk,
)
from lateen.workflows.stages.jobs import tasks as stage_tasks
from lateen.workflows.stages.options import choice_option, number_option, text_option
from lateen.workflows.stages.store import cleaning
from support import CHECKOUT, command

# A library's object, so that what is put in it is no part of an operator's code.
world = type("World", (), {"__module__": "builtins"})()


@pytest.fixture
def store(tmp_path):
    world.calls, world.fuse = Counter(), None
    return Store(tmp_path / "store")


@transform
def shift(numbers, by=1):
    world.calls["shift"] += 1
    return numbers + by


@join
def total(parts):
    world.calls["total"] += 1
    return sum(parts)


@transform
def draw(value, *, seed):
    return seed, value


@inline
def negated(numbers):
    return -numbers


@transform
def apply(function, numbers):
    return function(numbers)


def squared(numbers):
    return numbers**2


MEMO = {}


@transform
def memoised(number):
    return MEMO.setdefault(str(number), number + 1)


@optimizer
def two_climbs(start, *, monitor):
    def evaluate(x):
        world.calls["evaluate"] += 1
        if world.calls["evaluate"] == world.fuse:
            raise KeyboardInterrupt
        return {"cost": Step(float(x @ x), x * 0.9)}

    halfway, _ = climb(start, evaluate, monitor, max_steps=10)
    monitor.note(halfway=halfway)
    return climb(halfway + 1, evaluate, monitor, max_steps=10)[0]


NUMBERS = np.arange(3.0)


def test_a_key_is_the_recipe_and_nothing_else():
    with scope("elsewhere"):
        same = shift(source(NUMBERS.copy(), "other name"), by=1).named("renamed")
    assert same.key == shift(source(NUMBERS)).key == shift(NUMBERS).key and same.label == "elsewhere / renamed"
    others = [same, shift(NUMBERS, 2), shift(NUMBERS + 1), shift(NUMBERS.astype(int)), shift(seeded(NUMBERS, 1))]
    assert len({stage.key for stage in others}) == len(others)


def seeds(network, seed=0):
    with seeding(seed):
        return [stage.recipe["seed"] for stage in walk(network()) if stage.recipe.get("seed")]


def test_a_seed_depends_on_the_runs_seed_and_the_stages_place(monkeypatch):
    def network(start=NUMBERS, by=1):
        first = draw(shift(start, by))
        return [draw(first), draw(shift(first, by)), draw(shift(first, by + 5)), draw(seeded(first, 7))]

    usual = seeds(network)
    assert len({*usual, *seeds(network, 1)}) == 10
    assert seeds(lambda: network(NUMBERS + 1, 2)) == usual
    with scope("named"):
        assert seeds(lambda: [*network(), *network()]) == usual
    keys = [stage.key for stage in network()]
    monkeypatch.setattr(shift.function, "__code__", (lambda numbers, by: "Another docstring.").__code__)
    assert seeds(network) == usual and not {stage.key for stage in network()} & set(keys)


def test_any_edit_to_lateen_gives_new_keys(tmp_path):
    for package in "data", "kernels", "workflows":
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CHECKOUT / package, tmp_path / "lateen" / package, ignore=ignored)
    (tmp_path / "lateen/__init__.py").touch()
    script = "from lateen.workflows.grammar.operators import *; print(hard_em(1, 2, 3).key, hard_em(1, 2, 3).place)"
    before = command("python", "-c", script, cwd=tmp_path).stdout.split()
    with (tmp_path / "lateen/kernels/chart/inside.py").open("a") as file:
        file.write("EDITED = True\n")
    after = command("python", "-c", script, cwd=tmp_path).stdout.split()
    assert before[0] != after[0] and before[1] == after[1]


def test_equal_parts_run_once_and_inline_stages_are_not_stored(store):
    shared = shift(flipped := negated(NUMBERS))
    goal = total([shift(shared, 2), shift(shift(negated(NUMBERS)), 3)])
    for _ in range(2):
        assert store.compute(goal).tolist() == [7, 5, 3]
    assert world.calls == {"shift": 3, "total": 1} and not store.has(flipped.key)


def test_nothing_runs_under_a_finished_stage(store):
    store.compute(top := shift(below := shift(NUMBERS)))
    store.file(below.key).unlink()
    assert store.register([goal := total([top])]) == [goal.key]


def test_a_long_chain_needs_no_recursion(store):
    stage = source(0)
    for _ in range(1100):
        stage = seeded(stage, 0)
    assert len(walk([stage])) == 1101


def test_a_value_is_the_same_fresh_as_from_the_store(store):
    fresh = store.compute(draw("a"))
    assert fresh == store.value(draw("a")) == [draw("a").recipe["seed"], "a"]


def test_functions_are_arguments_if_workers_can_find_them(store):
    assert store.compute(apply(squared, NUMBERS)).tolist() == [0, 1, 4]
    with pytest.raises(TypeError, match="top of a module"):
        apply(lambda numbers: numbers, NUMBERS)


def test_edited_code_is_not_run_under_an_old_key(store, monkeypatch):
    stage = apply(squared, NUMBERS)
    monkeypatch.setattr(squared, "__code__", (lambda numbers: numbers**3).__code__)
    with pytest.raises(InputError, match="squared, or what it uses, has changed"):
        store.compute(stage)


def test_filling_a_memo_table_is_no_edit(store):
    assert store.compute(memoised(memoised(1))) == 3


def test_another_stages_file_is_not_believed(store):
    one, two = shift(NUMBERS, 1), shift(NUMBERS, 2)
    store.compute(total([one, two]))
    store.file(two.key).write_bytes(store.file(one.key).read_bytes())
    assert store.value(two).tolist() == [2, 3, 4]


@pytest.mark.parametrize("fuse", [5, 12, 17])
def test_an_interrupted_optimizer_ends_as_an_undisturbed_one(store, tmp_path, monkeypatch, fuse):
    monkeypatch.setenv("LATEEN_CHECKPOINT_SECONDS", "0")
    stage, calm = two_climbs(NUMBERS), Store(tmp_path / "calm")
    expected, steps = calm.compute(stage), world.calls.pop("evaluate")
    world.fuse = fuse
    with pytest.raises(KeyboardInterrupt):
        store.compute(stage)
    assert store.compute(stage).tolist() == expected.tolist()
    assert world.calls["evaluate"] - fuse < steps and not store.file(stage.key, "checkpoint.npz").exists()
    for note in "trace", "halfway":
        assert store.notes(stage)[note] == calm.notes(stage)[note]


def test_a_damaged_checkpoint_is_passed_over(store):
    store.register([stage := two_climbs(NUMBERS)])
    store.file(stage.key, "checkpoint.npz").write_bytes(b"PK")
    assert len(store.notes(stage)["trace"]) == 22


def test_gc_spares_what_a_job_took_up_after_it_was_shown(store):
    store.compute(stage := shift(NUMBERS))
    shown = cleaning.garbage(store)
    with store.leasing("python"):
        assert store.file(stage.key) in shown and cleaning.collect(store, shown) == 0
    assert cleaning.collect(store, shown) > 0 and not store.has(stage.key)


def test_gc_frees_texts_from_python_once_nothing_is_being_computed(store):
    (text := store.folder / "texts" / f"{'a' * 24}.conllu").parent.mkdir(parents=True)
    text.write_text("words"), text.with_name("mine.conllu").write_text("words")
    with store.leasing("python"):
        assert text not in cleaning.garbage(store)
    assert [file for file in cleaning.garbage(store) if file.suffix == ".conllu"] == [text]


def test_a_task_reads_each_input_once_and_never_its_output(store, monkeypatch):
    store.compute(below := shift(NUMBERS))
    store.register([top := total([below, negated(below), negated(negated(below))])])
    read, load = [], records.load_with_notes
    monkeypatch.setattr(records, "load_with_notes", lambda file: read.append(file) or load(file))
    store.execute(top.key), store.notes(top)
    assert [file for file in read if file.exists()] == [store.file(below.key)]


class Shifted(Job):
    numbers = text_option("", "A file of numbers.")
    by = number_option(1, "The shift.", most=9)
    mark = choice_option("+", ["+", "-x"], "Unused.")

    def goals(self):
        return [shift(np.loadtxt(self.input_file(self.numbers)), self.by)]

    def results(self, store):
        return Results("shifted", {"sum": store.value(self.planned[0]).sum()}, Report("Shifted"))


def test_builds_in_one_process_see_an_edited_input_and_let_go_of_the_store(store, tmp_path):
    for text, expected in ("1 2", 5), ("3 4", 9):
        (tmp_path / "numbers").write_text(text)
        job = Shifted(numbers=tmp_path / "numbers", out=tmp_path / "out", store=store.folder)
        assert luigi.build([job], local_scheduler=True) and not list(store.locks.glob("*-*.lock"))
        assert json.loads((tmp_path / "out/scores.json").read_text())["sum"] == expected


def test_a_build_sees_code_that_was_edited_since_the_last(store, tmp_path, monkeypatch):
    (tmp_path / "numbers").write_text("1 2")
    job = Shifted(numbers=tmp_path / "numbers", out=tmp_path / "out", store=store.folder)
    assert luigi.build([job], local_scheduler=True) and job.complete()
    monkeypatch.setattr(shift.function, "__code__", (lambda numbers, by: numbers - by).__code__)
    assert not job.complete() and luigi.build([job], local_scheduler=True)
    assert json.loads((tmp_path / "out/scores.json").read_text())["sum"] == 1


class Chains(Job):
    def goals(self):
        return [shift(shift(shift(start))) for start in range(30)]

    def results(self, store):
        return Results("chains", {"sum": sum(map(store.value, self.planned))}, Report("Chains"))


@pytest.mark.parametrize(("most_tasks", "tasks"), [(90, 92), (80, 16)])
def test_a_large_run_has_a_task_for_every_few_networks(store, tmp_path, monkeypatch, most_tasks, tasks):
    monkeypatch.setattr(stage_tasks, "_MOST_TASKS", most_tasks)
    job = Chains(out=tmp_path / "out", store=store.folder)
    assert f"Scheduled {tasks} tasks" in luigi.build([job], local_scheduler=True, detailed_summary=True).summary_text
    assert world.calls["shift"] == 90
    assert json.loads((tmp_path / "out/scores.json").read_text())["sum"] == sum(range(3, 33))


def test_a_job_is_known_by_its_folder_and_gives_its_command(tmp_path, monkeypatch):
    here = Shifted(by=2, mark="-x")
    assert options.command_for(here, "mine", {"store": here.store, "out": "runs/shifted"}).endswith(
        f"Shifted --out runs/{Path(here.out).name} --by 2 --mark=-x --local-scheduler"
    )
    monkeypatch.chdir(tmp_path)
    assert Shifted(by=2, mark="-x").task_id != here.task_id


def test_python_callers_get_exceptions():
    with pytest.raises(InputError, match="--by 10: expected a whole number from 0 to 9"):
        Shifted(by=10)
    with pytest.raises(InputError, match="no such file"):
        Shifted(numbers="nowhere").submission()
