import json
import re
import sys

from tests.support import ROOT, run

PROGRAM = """
from typing import ClassVar, assert_type
from stubgen.ffi.dataclasses import *

@py_class("demo.Point", frozen=True)
class Point(Object):
    x: float
    tags: list[str] = field(default_factory=list)
    cache: int = field(init=False)
    _: KW_ONLY
    unit: str = "m"

    @method
    def norm(self) -> float:
        return abs(self.x)

    @init_property
    def square(self) -> float:
        return self.x * self.x

@py_class
class Base(Object):
    a: int

@py_class(kw_only=True)
class Child(Base):
    b: Point

class Color(Enum, type_key="demo.Color"):
    red: ClassVar["Color"] = auto()

class Level(IntEnum, type_key="demo.Level"):
    low: ClassVar["Level"] = entry(value=1)

assert_type(Level.low, Level)
assert_type(Level.low.name, str)
point = Point(1.0, ["a"], unit="km")
assert_type(replace(Child(1, b=point), a=2).b.square, float)
assert_type(point.norm(), float)
assert_type(Color.get("red"), Color)
Point()  # wrong
Point("a")  # wrong
Point(1.0, [], "km")  # wrong
Point(1.0, cache=1)  # wrong
Child(1, point)  # wrong
Base(a=None)  # wrong
point.x = 2.0  # wrong
"""
WRONG = {n for n, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}


def test_mypy_checks_constructors(tmp_path):
    (tmp_path / "user.py").write_text(PROGRAM)
    command = sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "user.py"
    report = run(*command, cwd=tmp_path, env={"MYPYPATH": ROOT}).stdout
    assert set(map(int, re.findall(r"user.py:(\d+): error", report))) == WRONG, report


def test_pyright_checks_constructors(tmp_path):
    (tmp_path / "user.py").write_text(PROGRAM)
    (tmp_path / "pyrightconfig.json").write_text(json.dumps({"extraPaths": [str(ROOT)]}))
    command = sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable
    report = run(*command, cwd=tmp_path, env={"PYRIGHT_PYTHON_IGNORE_WARNINGS": 1}).stdout
    errors = [d for d in json.loads(report)["generalDiagnostics"] if d["severity"] == "error"]
    assert {error["range"]["start"]["line"] + 1 for error in errors} == WRONG, report
