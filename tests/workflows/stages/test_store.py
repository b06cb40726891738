"""Operators, keys, the store and checkpoints, from Python."""

import inspect
import json
from collections import Counter

import luigi
import numpy as np
import pytest
from luigi.scheduler import Scheduler

from lateen.data import records
from lateen.data.errors import InputError
from lateen.kernels.em import Step, climb
from lateen.workflows.reports.builder import Report
from lateen.workflows.stages import (
    Job,
    Results,
    Store,
    cleaning,
    inline,
    join,
    optimize,
    optimizer,
    scope,
    seeded,
    source,
    transform,
    walk,
)
from lateen.workflows.stages.operator import _DEFINED
from lateen.workflows.stages.options import choice_option, number_option, text_option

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


def test_keys_are_stable_since_seeds_come_from_them():
    assert optimize(seeded(source([1, "a", NUMBERS]), 7), 0.5).key == "467dc8ce9c2470226fb48ca3"


def test_no_two_of_lateens_operators_could_share_a_key():
    ours = [op for op in _DEFINED.values() if op.module.startswith("lateen.")]
    recipes = Counter((op.name, frozenset(inspect.signature(op.function).parameters) - {*op.supplied}) for op in ours)
    assert max(recipes.values()) == 1


def test_equal_parts_run_once_and_inline_stages_are_not_stored(store):
    shared = shift(flipped := negated(NUMBERS))
    goal = total([shift(shared, 2), shift(shift(negated(NUMBERS)), 3)])
    for _ in range(2):
        assert store.compute(goal).tolist() == [7, 5, 3]
    assert world.calls == {"shift": 3, "total": 1} and not store.has(flipped.key)


def test_nothing_runs_under_a_finished_stage(store):
    store.compute(top := shift(below := shift(NUMBERS)))
    store.value_file(below.key).unlink()
    assert [stage.key for stage in store.missing([total([top])])] == [total([top]).key]


def test_a_long_chain_needs_no_recursion(store):
    stage = source(0)
    for _ in range(1100):
        stage = seeded(stage, 0)
    assert len(walk([stage])) == 1101


def test_a_value_is_the_same_fresh_as_from_the_store(store):
    fresh = store.compute(draw("a"))
    assert fresh == store.value(draw("a")) == [int(draw("a").key[:8], 16), "a"]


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
    store.value_file(two.key).write_bytes(store.value_file(one.key).read_bytes())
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
    assert world.calls["evaluate"] - fuse < steps and not store.checkpoint_file(stage.key).exists()
    for note in "trace", "halfway":
        assert store.notes(stage)[note] == calm.notes(stage)[note]


def test_a_damaged_checkpoint_is_passed_over(store):
    store.register([stage := two_climbs(NUMBERS)])
    store.checkpoint_file(stage.key).write_bytes(b"PK")
    assert len(store.notes(stage)["trace"]) == 22


def test_gc_spares_what_a_job_took_up_after_it_was_shown(store):
    store.compute(stage := shift(NUMBERS))
    shown = cleaning.garbage(store)
    with store.holding([stage]):
        assert store.value_file(stage.key) in shown and cleaning.collect(store, shown) == 0
    assert cleaning.collect(store, shown) > 0 and not store.has(stage.key)


def test_gc_frees_texts_from_python_once_nothing_is_being_computed(store):
    (text := store.folder / "texts" / f"{'a' * 24}.conllu").parent.mkdir(parents=True)
    text.write_text("words"), text.with_name("mine.conllu").write_text("words")
    with store.holding([shift(NUMBERS)]):
        assert text not in cleaning.garbage(store)
    assert [file for file in cleaning.garbage(store) if file.suffix == ".conllu"] == [text]


def test_a_task_reads_each_input_once_and_never_its_output(store, monkeypatch):
    store.compute(below := shift(NUMBERS))
    store.register([top := total([below, negated(below), negated(negated(below))])])
    read, load = [], records.load_with_notes
    monkeypatch.setattr(records, "load_with_notes", lambda file: read.append(file) or load(file))
    store.execute(top.key), store.notes(top)
    assert [file for file in read if file.exists()] == [store.value_file(below.key)]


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
        assert luigi.build([job], local_scheduler=True) and not store.leases()
        assert json.loads((tmp_path / "out/scores.json").read_text())["sum"] == expected


class Chains(Job):
    def goals(self):
        return [shift(shift(shift(start))) for start in range(self.seed, self.seed + 30)]

    def results(self, store):
        return Results("chains", {"sum": sum(map(store.value, self.planned))}, Report("Chains"))


class TwoJobs(luigi.WrapperTask):
    folder = luigi.Parameter()

    def requires(self):
        return [Chains(seed=seed, out=f"{self.folder}/{seed}", store=f"{self.folder}/store") for seed in (0, 10)]


def test_the_scheduler_holds_few_stages_at_a_time_also_of_jobs_under_another_task(store, tmp_path, monkeypatch):
    pending, get_work = [], Scheduler.get_work

    def counting(scheduler, **options):
        pending.append(scheduler._state.num_pending_tasks())
        return get_work(scheduler, **options)

    monkeypatch.setattr(Scheduler, "get_work", counting)
    assert luigi.build([TwoJobs(str(tmp_path))], local_scheduler=True)
    assert world.calls["shift"] == 120 and max(pending) < 20
    assert json.loads((tmp_path / "10/scores.json").read_text())["sum"] == sum(range(13, 43))


def test_a_job_is_known_by_its_folder_and_gives_its_command(tmp_path, monkeypatch):
    here = Shifted(by=2, mark="-x")
    assert here.command.endswith("Shifted --by 2 --mark=-x --local-scheduler")
    monkeypatch.chdir(tmp_path)
    assert Shifted(by=2, mark="-x").task_id != here.task_id


def test_python_callers_get_exceptions():
    with pytest.raises(InputError, match="--by 10: expected a whole number from 0 to 9"):
        Shifted(by=10)
    with pytest.raises(InputError, match="no such file"):
        Shifted(numbers="nowhere").complete()
