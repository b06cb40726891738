"""Wall time and peak memory of whole commands, from empty stores: `python benchmarks/commands.py $LATEEN_DATA`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BIN = Path(sys.executable).parent


def report(name: str, folder: str, *words: object, **environment: str) -> None:
    started = time.perf_counter()
    command = [str(BIN / str(words[0])), *map(str, words[1:])]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    print(f"| {name} | {time.perf_counter() - started:.1f} | {usage.ru_maxrss / 1024:.0f} |", flush=True)


def main(data: Path) -> None:
    wsj, ewt = data / "wsj-sample/wsj-sample.dp.gz", data / "ud/en/train.conllu.gz"
    with tempfile.TemporaryDirectory() as folder:

        def task(name: str, store: str, *words: object, **environment: str) -> None:
            options = ("--store", store, "--out", f"{store}-out", "--local-scheduler")
            report(name, folder, "luigi", "--module", "lateen.workflows", *words, *options, **environment)

        print("| Command | Seconds | MB |\n|---|--:|--:|")
        task("`Induce`, the sample, compiling included", "cold", "Induce", NUMBA_CACHE_DIR=f"{folder}/numba")
        task("`Induce`, the sample", "sample", "Induce")
        task("the same again, with nothing to run", "sample", "Induce")
        task("`Induce`, English-EWT train", "ewt", "Induce", "--corpus", ewt)
        task("`Induce --tags induced`, the WSJ sample", "classes", "Induce", "--corpus", wsj, "--tags", "induced")
        task("`GIFJ --workers 2`, the WSJ sample", "gifj", "GIFJ", "--corpus", wsj, "--workers", 2)
        report("`lateen parse`, English-EWT train", folder, "lateen", "parse", "ewt-out/grammar.npz", ewt)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
