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
