import pytest

from tests.type_checkers import assert_mypy_agrees, assert_pyright_agrees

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


@pytest.mark.dev_extra
def test_type_checkers_check_constructors(tmp_path):
    (tmp_path / "user.py").write_text(PROGRAM)
    assert_mypy_agrees(tmp_path, "user.py")
    assert_pyright_agrees(tmp_path, "user.py")
