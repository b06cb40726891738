"""Time every task, `lateen` verb and Python call, and print the tables of docs/performance.md.

DATA is the folder of corpora. NAMES narrow the run to the rows that hold one of them, such as GIFJ, "lateen parse",
api, compiling, chart or spanning. Each command runs once, from an empty store, with its report; one that had to
compile is run again. A peer is timed if it is installed: `pip install -e '.[peers]'`.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from re import search
from urllib.request import ProxyHandler, build_opener

import click
from measuring import HERE, Cost, measure, running
from rows import BOSQUE, FIRST_RUNS, PUD, ROWS, SCHEDULER, Input, Row

KERNEL_PEERS = {"chart": ("torch_struct", "data/ud/sv/dev.conllu.gz"), "spanning": ("ufal.chu_liu_edmonds", "")}
"""Scripts that set a kernel beside a peer: the peer's module, and the script's arguments."""


class Bench:
    def __init__(self, folder: Path, sizes: tuple[str, ...]) -> None:
        self.folder, self.sizes = folder, sizes
        self._costs: dict[tuple[str, str], Cost] = {}
        self._peer_costs: dict[tuple[str, str], Cost] = {}

    def inputs(self, row: Row) -> dict[str, Input]:
        return {size: getattr(row, size) for size in self.sizes if getattr(row, size) and _installed(row.module)}

    def cost(self, row: Row, size: str) -> Cost:
        if (row.name, size) not in self._costs:
            for needed in dict.fromkeys(("small", size)) if row.needs else ():
                self.cost(ROWS[row.needs], needed)
            started, cost = time.time(), self.run(row, size)
            self._costs[row.name, size] = self.run(row, size) if _compiled_since(started) else cost
        return self._costs[row.name, size]

    def peer_cost(self, row: Row, size: str) -> Cost | None:
        if not (row.peer and size in row.peer.sizes and _installed(row.peer.module)):
            return None
        key = row.peer.command, getattr(row, size).files
        if key not in self._peer_costs:
            if row.needs:
                self.peer_cost(ROWS[row.needs], "small")
            self._peer_costs[key] = measure(_filled(row.peer.command, row, size, "peer"), self.folder)
        return self._peer_costs[key]

    def run(self, row: Row, size: str, **variables: str) -> Cost:
        out, port = row.folder(size), _free_port()
        for old in out, f"{out}.store":
            shutil.rmtree(self.folder / old, ignore_errors=True)
        command, scheduler = (_filled(command, row, size, out) for command in (row.command, SCHEDULER))
        if command == scheduler:
            return measure(command, self.folder, lambda: _wait_for(port), PORT=port)
        with ExitStack() as servers:
            if "$PORT" in command:
                servers.enter_context(running(scheduler, self.folder, PORT=port))
                _wait_for(port)
            return measure(command, self.folder, PORT=port, **variables)

    def command_lines(self, row: Row) -> Iterator[str]:
        command, _, remark = row.name.partition(", ")
        cells = {size: _cells(one.label, self.cost(row, size), row.result) for size, one in self.inputs(row).items()}
        if cells:
            yield _line(f"`{command}`{', ' if remark else ''}{remark}", cells)
        theirs = {size: cost for size in cells if (cost := self.peer_cost(row, size))}
        if theirs:
            yield _line(f"↳ {row.peer.name}", {size: _cells("", cost, row.result) for size, cost in theirs.items()})

    def call_lines(self) -> Iterator[str]:
        self.cost(ROWS["FJ"], "small")  # So that its kernels are compiled.
        cells: dict[str, dict[str, list[str]]] = {}
        for size in self.sizes:
            label, file = PUD if size == "small" else BOSQUE
            lines = measure(f"python -m calls {file} calls-{size} 2> /dev/null", self.folder).output.splitlines()
            if _installed("conllu"):
                lines.insert(2, measure(f"python -m peers conllu {file}", self.folder).output)
            for name, *cost in map(json.loads, lines):
                cells.setdefault(name, {})[size] = _cells("" if name[0] == "↳" else label, Cost(*cost))
        return (_line(name, by_size) for name, by_size in cells.items())

    def compiling_lines(self, row: Row, programs: Path | None = None) -> Iterator[str]:
        """What a run from an empty cache of kernels takes beyond the next one, perhaps with another install."""
        variables = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=self.folder)}
        variables |= {"PATH": f"{programs}{os.pathsep}{os.defpath}"} if programs else {}
        cold, warm = (self.run(row, "small", **variables) for _ in range(2))
        name = "↳ the other install" if programs else f"`{row.name.partition(', ')[0]}`"
        yield f"| {name} | {cold.seconds - warm.seconds:.1f} | {cold.cpu_seconds - warm.cpu_seconds:.1f} |"

    def script_lines(self, script: str) -> Iterator[str]:
        module, arguments = KERNEL_PEERS[script]
        if _installed(module):
            output = measure(f"python -m {script} {arguments}", self.folder).output
            yield f"\n`{script}.py`, beside `{module}`:\n\n```text\n{output}```"


def _filled(command: str, row: Row, size: str, out: str) -> str:
    return command.format(*getattr(row, size).files.split(), size=size, out=out)


def _cells(label: str, cost: Cost, result: str = "") -> list[str]:
    found = [f"found {int(search(result, cost.output)[1]):,}"] if result else []
    times = (f"{seconds:.{3 if seconds < 0.1 else 2 if seconds < 1 else 1}f}" for seconds in cost[:2])
    return ["; ".join(filter(None, [label, *found])), *times, f"{cost.megabytes:,.0f}"]


def _line(name: str, cells: dict[str, list[str]]) -> str:
    return f"| {' | '.join([name, *cells.get('small', [''] * 4), *cells.get('large', [''] * 4)])} |"


def _installed(module: str) -> bool:
    with suppress(ModuleNotFoundError):
        return find_spec(module) is not None
    return False


def _compiled_since(moment: float) -> bool:
    kernels = Path(find_spec("lateen.kernels").origin).parent
    return any(file.stat().st_mtime > moment for file in kernels.rglob("*.nbc"))


def _free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def _wait_for(port: str) -> None:
    for _ in range(3000):
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}"):
            return
        time.sleep(0.02)
    raise ChildProcessError("`lateen ui` does not answer")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1)
@click.option("--size", type=click.Choice(["small", "large"]), help="Time only this input of each row.")
@click.option(
    "--beside", type=click.Path(exists=True, resolve_path=True, path_type=Path), help="Another Lateen's bin folder."
)
def main(data: Path, names: tuple[str, ...], size: str | None, beside: Path | None) -> None:
    failures = []

    def show(lines: Callable[..., Iterator[str]], *arguments: object) -> None:
        try:
            for line in lines(*arguments):
                click.echo(line)
        except ChildProcessError as error:  # The other rows are still worth having.
            failures.append(str(error))

    def wanted(name: str) -> bool:
        return not names or any(part in name for part in names)

    if unknown := [
        name for name in names if not any(name in row for row in [*ROWS, "api", "compiling", *KERNEL_PEERS])
    ]:
        raise click.UsageError(f"no row holds {unknown[0]!r}")
    with tempfile.TemporaryDirectory() as folder:
        # A child starts with its parent's peak memory, so this process must stay small.
        subprocess.run([sys.executable, HERE / "inputs.py", data, folder], check=True)
        bench = Bench(Path(folder), (size,) if size else ("small", "large"))
        click.echo("| What | Small input | s | CPU s | MB | Large input | s | CPU s | MB |")
        click.echo("|---|---|--:|--:|--:|---|--:|--:|--:|")
        for name in filter(wanted, ROWS):
            show(bench.command_lines, ROWS[name])
        if wanted("api"):
            show(bench.call_lines)
        if wanted("compiling"):
            click.echo("\n| First run | Seconds of compiling | CPU s |\n|---|--:|--:|")
            for name in FIRST_RUNS:
                show(bench.compiling_lines, ROWS[name])
                if beside and name == "FJ":
                    show(bench.compiling_lines, ROWS[name], beside)
        for script in filter(wanted, KERNEL_PEERS):
            show(bench.script_lines, script)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
