"""Which edits to a user's code give a new key."""

import importlib
import sys

import pytest

from lateen.workflows.stages.network.code_digest import code_digest

# Each is a module with a function `f`, and its helper `kit/tools.py`. The edit turns 111 into 2222.
CASES = {
    "body": "def f(): return 111",
    "default": "def f(x=111): return x",
    "nested function": "def f(): return [lambda: 111 for _ in 'a']",
    "constant": "A = {'a': [111]}\ndef f(): return A",
    "array": "import numpy\nA = numpy.array([111])\ndef f(): return A",
    "path": "from pathlib import Path\nA = Path('111')\ndef f(): return A",
    "pattern": "import re\nA = re.compile('111')\ndef f(): return A",
    "recursive callee": "def g(): return f() + 111\ndef f(): return g()",
    "closure": "def make(a):\n  return lambda: a\ng = make(111)\ndef f(): return g()",
    "partial": "from functools import partial\ng = partial(max, 111)\ndef f(): return g(1)",
    "cached callee": "from functools import cache\n@cache\ndef g(): return 111\ndef f(): return g()",
    "decorator": "from functools import wraps\ndef d(g):\n  return wraps(g)(lambda: g() + 111)\n@d\ndef f(): return 1",
    "method": "class A:\n  def m(self): return 111\nclass B(A): pass\ndef f(): return B().m()",
    "class method": "class A:\n  @classmethod\n  def m(cls): return 111\ndef f(): return A.m()",
    "private attribute": "class A:\n  _rate = 111\ndef f(): return A._rate",
    "cached property": "import functools as t\nclass A:\n  @t.cached_property\n  def p(s): return 111\ndef f(): A().p",
    "object": "import dataclasses\n@dataclasses.dataclass\nclass A:\n  a: int\nB = A(111)\ndef f(): return B.a",
    "namespace": "from types import SimpleNamespace\nA = SimpleNamespace(a=111)\ndef f(): return A.a",
    "cycle": "A = [111]\nA.append(A)\ndef f(): return A",
    "enum": "import enum\nclass A(enum.Enum):\n  a = 111\ndef f(): return A.a.value",
    "imported function": "from kit.tools import g\ndef f(): return g()",
    "imported module": "import kit.tools\ndef f(): return kit.tools.g()",
    "import in the body": "def f():\n  from kit.tools import g\n  return g()",
    "module imported in the body": "def f():\n  from kit import tools\n  return tools.g()",
    "package imported in the body": "def f():\n  import kit.tools\n  return kit.tools.g()",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/__init__.py").touch()

    def of(source, number="111"):
        (tmp_path / "mine.py").write_text(source.replace("111", number))
        (tmp_path / "kit/tools.py").write_text(f"def g(): return h()\ndef h(): return {number}")
        importlib.invalidate_caches()
        try:
            return code_digest(importlib.import_module("mine").f)
        finally:
            for name in "mine", "kit", "kit.tools":
                sys.modules.pop(name, None)

    return of


@pytest.mark.parametrize("case", CASES)
def test_an_edit_changes_the_digest(digest, case):
    assert digest(CASES[case]) == digest(CASES[case]) != digest(CASES[case], "2222")


def test_comments_layout_and_unused_code_do_not(digest):
    assert digest("def f(): return 1") == digest("\n\ndef unused(): return 111\ndef f():\n  # Why.\n  return (1)")


def test_a_library_that_a_function_imports_stays_unloaded(digest):
    digest("def f():\n  import colorsys, wave, no_such_library")
    assert "wave" not in sys.modules
