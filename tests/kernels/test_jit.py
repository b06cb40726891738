import os
import subprocess
import sys


def test_the_cache_notices_an_edited_callee_in_another_file(tmp_path):
    package, header = tmp_path / "toy", "from lateen.kernels.jit import inlined, kernel\n"
    package.mkdir()
    (package / "outer.py").write_text(f"{header}from toy.inner import inner\n@kernel\ndef outer(): return inner()\n")
    script = "from toy.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    printed = []
    for value in 1, 1, 22:
        (package / "inner.py").write_text(f"{header}@inlined\ndef inner(): return {value}\n")
        done = subprocess.run(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ, capture_output=True, text=True
        )
        printed.append(done.stdout.split())
    assert printed == [["1", "0"], ["1", "1"], ["22", "0"]]


def test_an_old_cache_that_names_a_type_that_is_gone_is_passed_over(tmp_path):
    source = "import collections\nfrom lateen.kernels.jit import kernel\nT = collections.namedtuple('T', 'a')\n"
    source += "@kernel\ndef first(pair): return pair.a\nfound = first(T(7))\n"
    for name in "Old", "Newer":
        (tmp_path / "toy.py").write_text(source.replace("T", name))
        subprocess.run([sys.executable, "-c", "import toy; assert toy.found == 7"], cwd=tmp_path, check=True)


def test_a_second_process_compiles_the_second_of_two_uses(tmp_path):
    source = "from lateen.kernels.jit import kernel, side_by_side\n"
    source += "".join(f"@kernel\ndef {name}(): return 1\n" for name in "abc")
    (tmp_path / "toy.py").write_text(f"{source}a()\nside_by_side(b, c)\n")
    script = "import toy; print(*(len(each.stats.cache_hits) for each in (toy.a, toy.b, toy.c)))"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"LATEEN_THREADS": "2"},
                          capture_output=True, text=True)  # fmt: skip
    assert done.stdout.split() == ["0", "0", "1" if sys.platform == "linux" else "0"]


def test_code_that_was_cached_under_another_signatures_name_is_compiled_again(tmp_path):
    """Two processes that save at once may both take a kernel's first free file name."""
    source = "from lateen.kernels.jit import kernel\n@kernel\ndef same(number): return number\n"
    (tmp_path / "toy.py").write_text(source)
    script = "from toy import same; print(same(1), same(2.5), len(same.stats.cache_hits))"

    def run():
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env, text=True).split()

    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    assert run() == ["1", "2.5", "0"]
    first, second = sorted(tmp_path.rglob("*.nbc"))
    second.write_bytes(first.read_bytes())
    assert run() == ["1", "2.5", "1"] and run() == ["1", "2.5", "2"]


def test_kernels_that_are_loaded_already_fork_nothing(tmp_path):
    source = "import os\nfrom lateen.kernels.jit import kernel, side_by_side\n"
    source += "".join(f"@kernel\ndef {name}(): return 1\n" for name in "abc")
    source += "forks = []\nos.register_at_fork(before=lambda: forks.append(1))\n"
    (tmp_path / "toy.py").write_text(f"{source}a()\nside_by_side(b, c)\nside_by_side(b, c)\n")
    script = f"import toy; assert len(toy.forks) == {int(sys.platform == 'linux')}"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"LATEEN_THREADS": "2"}, check=True)
