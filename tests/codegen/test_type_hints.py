"""`typing.get_type_hints` finds every name, though importing a module imports no other."""

import pytest

from tests.codegen.helpers import (
    SECTION,
    assert_tools_content,
    assert_type_hints_resolve,
    declared,
    generate,
)
from tests.project import MARK, block
from tests.support import run_python

ANIMAL, FEED = block("object/zoo.Animal"), block("global/zoo")
HINTS = "import sys, typing, zoo.care; hints = typing.get_type_hints(zoo.care.feed)\n"


def test_another_module_is_imported_only_when_the_hints_are_read(tmp_path):
    project = generate(tmp_path, {"kinds.py": SECTION + ANIMAL, "care.py": SECTION + FEED})
    assert "def feed(animal: kinds.Animal," in project.read("zoo/care.py")
    code = """
        import sys, typing, zoo.care
        assert "zoo.kinds" not in sys.modules
        assert typing.get_type_hints(zoo.care.feed)["animal"] is sys.modules["zoo.kinds"].Animal
        assert "libtvm_ffi" not in open("/proc/self/maps").read()
    """
    run_python(code, cwd=tmp_path)


@pytest.mark.parametrize(
    ("files", "annotation", "home"),
    [
        ({"__init__.py": SECTION + ANIMAL}, "Animal", "zoo"),
        (
            {
                "__init__.py": f"{SECTION}from .care import *  # noqa: E402, F403, RUF100\n\n\n{ANIMAL}"
            },
            "_Animal",
            "zoo",
        ),
        (
            {"__init__.py": "from . import kinds as kinds\n", "kinds.py": SECTION + ANIMAL},
            "kinds.Animal",
            "zoo.kinds",
        ),
        ({"__init__.py": "kinds = 1\n", "kinds.py": SECTION + ANIMAL}, "_Animal", "zoo.kinds"),
        ({"type.py": SECTION + ANIMAL}, "_type.Animal", "zoo.type"),
    ],
    ids=["root", "root that imports us", "imported by hand", "rebound", "builtin"],
)
def test_a_class_is_found_wherever_it_is(tmp_path, files, annotation, home):
    project = generate(tmp_path, {**files, "care.py": SECTION + FEED})
    assert f"def feed(animal: {annotation}," in project.read("zoo/care.py")
    run_python(f"{HINTS}assert hints['animal'] is sys.modules['{home}'].Animal", cwd=tmp_path)
    assert_tools_content(tmp_path, "zoo")


def test_an_alias_of_a_module_clashes_with_nothing(tmp_path):
    overlay = declared(
        "types",
        "zoo.Pen",
        'fields.ir = { type = "zoo.Animal" }',
        'fields.type = { type = "int" }',
        'fields.int = { type = "Optional[zoo.Animal]" }',
    )
    overlay += declared("types", "zoo.Pen.Gate")
    files = {
        "ir.py": SECTION + ANIMAL,
        "pens.py": SECTION + block("object/zoo.Pen") + "\n\n" + block("object/zoo.Pen.Gate"),
        "care/__init__.py": SECTION + FEED,
        "care/ir/data.py": "",
        "mine.py": f"{SECTION}{block('function/zoo.feed')}\nir = 1\n",
    }
    generate(tmp_path, files, overlay)
    code = """
        from typing import ClassVar, Final, get_type_hints
        from zoo import care, ir, mine, pens
        from zoo.care import ir as inner
        hints = get_type_hints(pens.Pen)
        assert (hints["ir"], hints["type"]) == (Final[ir.Animal], Final[int])
        assert hints["int"] == Final[ir.Animal | None]
        assert hints["Gate"] == ClassVar[type[pens.Gate]]
        assert get_type_hints(care.feed)["animal"] is get_type_hints(mine.feed)["animal"] is ir.Animal
        assert (inner.__name__, mine.ir) == ("zoo.care.ir", 1)
    """
    run_python(code, cwd=tmp_path)
    assert_tools_content(tmp_path, "zoo")


@pytest.mark.parametrize("above", ["", "import os as os\n\n"], ids=["postponed", "quoted"])
def test_unions_with_an_alias_and_mapped_types(tmp_path, above):
    overlay = """
[types."zoo.Animal"]
accepts = ["int", "ffi.Array[zoo.Animal]"]
[functions."zoo.feed"]
params = ["animal: Optional[zoo.Animal]", "portions: zoo.Cat", "keeper: zoo.Pen"]
""" + declared("types", "zoo.Pen")
    mapped = f"{MARK}(ty-map): zoo.Cat -> hypothesis.errors.Flaky\n"
    mapped += f"{MARK}(ty-map): zoo.Pen -> .pens.Pen\n"
    files = {
        "sub/__init__.py": "",
        "sub/kinds.py": mapped + SECTION + ANIMAL,
        "sub/pens.py": "class Pen: ...\n",
        "care.py": above + SECTION + FEED,
    }
    generate(tmp_path, files, overlay)
    run_python("import sys, zoo.care; assert 'hypothesis' not in sys.modules", cwd=tmp_path)
    code = """
from collections.abc import Sequence
from hypothesis.errors import Flaky
from stubgen.ffi import IntLike
from zoo.sub.kinds import Animal
from zoo.sub.pens import Pen
assert hints["animal"] == Animal | IntLike | Sequence[Animal] | None
assert (hints["portions"], hints["keeper"]) == (Flaky, Pen)
"""
    run_python(HINTS + code, cwd=tmp_path)
    assert_type_hints_resolve(tmp_path, "zoo")


@pytest.mark.parametrize("home", ["__init__.py", "kinds.py"])
@pytest.mark.parametrize("spelling", ["Animal", '"Animal"'])
def test_hand_written_code_keeps_the_names_that_the_section_gave_it(tmp_path, home, spelling):
    mine = f"\n\ndef legs(animal: {spelling}) -> int:  # noqa: RUF100, UP037\n"
    mine += "    return 0 if TYPE_CHECKING else animal.legs\n"
    generate(tmp_path, {home: SECTION + ANIMAL, "care.py": SECTION + FEED + mine})
    code = "import types, zoo.care; assert zoo.care.legs(types.SimpleNamespace(legs=4)) == 4"
    run_python(code, cwd=tmp_path)
    assert_tools_content(tmp_path, "zoo")
