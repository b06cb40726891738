"""Every command of the README and of docs/*.md.

A page's `sh` and `python` blocks run in order, in a folder of their own. Its Python blocks share their variables.
Commands in `console` blocks need real corpora, so only their tasks and options are checked.
"""

import importlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from textwrap import dedent

import click
import pytest
import requests
from luigi.cmdline_parser import CmdlineParser

from lateen.workflows import *  # noqa: F403 (Luigi finds them by name)
from lateen.workflows import cli
from support import BIN, CHECKOUT, sample_text, write_sample

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SOURCES = [file for top in ("data", "kernels", "workflows") for file in (CHECKOUT / top).rglob("*.py")]
LANGUAGES = {"sh", "python", "console", "text", "json", "toml", "ini"}
SET_UP = re.compile(r"pip install|apt-get|-m venv|\bpytest\b|\.ci/")
"""`.ci/run` runs the README's set-up commands."""

# `head` reads to the end here, so that `pipefail` blames no command for a closed pipe.
SHELL = 'set -euo pipefail\nhead() { command head "$@"; cat >/dev/null; }\n'
NOTEBOOK = """
import json, sys
answers, sys.stdout, cells = sys.stdout, sys.stderr, {"__name__": "__main__"}
for line in sys.stdin:
    exec(json.loads(line), cells)
    print("ran", file=answers, flush=True)
"""


def blocks_of(text):
    """The language and the code of each fenced block."""
    return [(found[2], dedent(found[3])) for found in re.finditer(r"(?ms)^( *)```(\w*)\n(.*?)^\1```", text)]


def lines_of(code):
    return code.replace("\\\n", "").splitlines()


class Reader:
    """Someone who types what a page says."""

    def __init__(self, folder, store, stack):
        self.folder, self.stack, self.notebook, self.has_scheduler = folder, stack, None, False
        self.env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "LATEEN_STORE": str(store)}
        self.env["XDG_CONFIG_HOME"] = str(folder / "settings")
        self.env.pop("LATEEN_DATA", None)
        for name, sentences, first in ("train", 60, 0), ("dev", 15, 60), ("test", 15, 75):
            write_sample(folder / f"{name}.conllu", sentences, first)
        (folder / "text.txt").write_text("\n".join(re.findall("# text = (.*)", sample_text(60))) + "\n", "utf-8")
        shutil.copytree(CHECKOUT / "examples", folder / "examples")
        (folder / ".venv").symlink_to(BIN.parent)

    def follow(self, text):
        for language, code in blocks_of(text):
            if language == "python":
                self.python(code)
            elif language == "sh":
                self.shell([line for line in lines_of(code) if not SET_UP.search(line)])

    def python(self, code):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.notebook = self.notebook or self.start([sys.executable, "-c", NOTEBOOK], **pipes)
        print(json.dumps(code), file=self.notebook.stdin, flush=True)
        assert "ran\n" in self.notebook.stdout, code

    def shell(self, lines):
        for number, line in enumerate(lines):
            if re.match(r"\S*lateen ui\b", line):
                self.shell(lines[:number])
                self.serve(shlex.split(line, comments=True))
                return self.shell(lines[number + 1 :])
            assert not re.search("--scheduler-(host|port|url)", line), f"this scheduler is not the test's own: {line}"
            needs_scheduler = "luigi --module" in line and not re.search("--local-scheduler|--help", line)
            assert self.has_scheduler or not needs_scheduler, f"add --local-scheduler, or start `lateen ui`: {line}"
        script = "\n".join(lines)
        assert self.start(["bash", "-c", SHELL + script], stdin=subprocess.DEVNULL).wait() == 0, script
        return None

    def serve(self, words):
        """Start `lateen ui` on a free port, which the page's later `luigi` commands use too."""
        server = self.start([*(word for word in words if word != "&"), "--port", "0"], stdout=subprocess.PIPE)
        address = re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())
        assert address, "`lateen ui` did not print its address"
        with requests.Session() as session:
            session.trust_env = False
            assert "Luigi" in session.get(address[0], timeout=60).text
        (config := self.folder / "port.cfg").write_text(f"[core]\nscheduler_url = {address[0]}\n")
        self.env["LUIGI_CONFIG_PATH"] = str(config)
        self.has_scheduler = True

    def start(self, words, **pipes):
        return self.stack.enter_context(running(words, cwd=self.folder, env=self.env, text=True, **pipes))


@contextmanager
def running(words, **options):
    with subprocess.Popen(words, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGTERM)


def check_options(line):
    """Fails unless each `luigi` task, `lateen` verb and script of a command line exists, with its options."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    for command in re.split(r"\0[;|&<>()]+\0", "\0".join(lexer)):
        words = command.split("\0")
        for script in (word for word in words if re.fullmatch(r"(benchmarks|examples)/\S+", word)):
            assert (CHECKOUT / script).exists(), script
        program = next((n for n, word in enumerate(words) if re.fullmatch(r"(\S*bin/)?(luigi|lateen)", word)), None)
        if program is None:
            continue
        arguments = [word for word in words[program + 1 :] if word != "--help"]
        if words[program].endswith("luigi"):
            importlib.import_module(arguments[arguments.index("--module") + 1])
            CmdlineParser(arguments)
        elif arguments:
            verb = cli.main.commands[arguments[0]]
            verb.make_parser(click.Context(verb)).parse_args(arguments[1:])


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("store")


@pytest.fixture
def reader(tmp_path, store):
    with ExitStack() as stack:
        yield Reader(tmp_path, store, stack)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, reader, monkeypatch):
    text = page.read_text("utf-8")
    monkeypatch.syspath_prepend(CHECKOUT / "examples")
    for language, code in blocks_of(text):
        is_command = re.search(r"(?m)^(\$ )?(luigi|lateen) ", code)
        assert language in LANGUAGES or not is_command, f"mark this block as sh or console, so it is tested:\n{code}"
        for line in lines_of(re.sub(r"(?m)^> ", "  ", code)) if language == "console" else []:
            if line.startswith(("$ ", "  ")) and re.search(r"\b(luigi|lateen|python) ", line):
                check_options(line.removeprefix("$ "))
    reader.follow(text)


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_to_a_file_and_a_heading():
    for page in [*PAGES, CHECKOUT / "CHANGELOG.md"]:
        prose = re.sub(r"(?ms)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{page.name}: {file}#{anchor}"


def test_the_source_points_to_pages_that_exist():
    named = {page for file in SOURCES for page in re.findall(r"docs/\w+\.md", file.read_text("utf-8"))}
    assert named and not [page for page in named if not (CHECKOUT / page).exists()]


def test_the_architecture_names_every_folder_and_no_other():
    named = re.findall(
        r"`((?:data|kernels|workflows)/[\w/]*)/`", (CHECKOUT / "docs/architecture.md").read_text("utf-8")
    )
    folders = {file.parent for file in SOURCES if file.parent.parent != CHECKOUT}
    assert folders <= {CHECKOUT / name for name in named}
    assert [name for name in named if not (CHECKOUT / name).is_dir()] == []


@pytest.mark.parametrize(
    "block", ["sh\nfalse | head -1\ntrue", "sh\nluigi --module lateen.workflows EM", "python\nundefined"]
)
def test_a_broken_command_fails_its_page(block, reader):
    reader.follow("```python\nkept = 1\n```\n```sh\nseq 100000 | head -1\n```\n```python\nkept\n```")
    with pytest.raises(AssertionError):
        reader.follow(f"```{block}\n```")


@pytest.mark.parametrize(
    "line",
    [
        "luigi --module lateen.workflows GIFJ --no-such-option 1",
        "for seed in 0 1; do luigi --module lateen.workflows NoSuchTask --seed $seed; done",
        "cat text.txt | lateen show --no-such-option",
        "python benchmarks/missing.py",
    ],
)
def test_a_stale_option_is_found(line):
    check_options("luigi --module lateen.workflows GIFJ --seed $seed --local-scheduler | lateen show --top 1 > out")
    with pytest.raises((SystemExit, Exception), match=r"^2$|NoSuchTask|no-such-option|missing"):
        check_options(line)
