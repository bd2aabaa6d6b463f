"""What is generated for an overlay's members and enums when a package is laid out by hand."""

import pytest

from tests.codegen.helpers import SECTION, assert_tools_content, declared, generate, project_with
from tests.project import block
from tests.support import run_python

SIZE = '[enums."zoo.Size"]\nentries = { SMALL = 1 }\nrename = "Build"\n'
LEGS = '[types."zoo.Animal"]\nfields.legs.enum = "zoo.Size"\n'
ANIMAL = SECTION + block("object/zoo.Animal")


def test_an_enum_in_another_module_is_imported_when_the_field_is_read(tmp_path):
    overlay = """
        libraries.testing.location = "tvm_ffi:tvm_ffi_testing"
        enums."zoo.Size".entries = { SMALL = 1 }
        [types."testing.TestIntPair"]
        declare = true
        library = "testing"
        constructor.params = ["a: int", "b: int"]
        fields.a = { type = "int", enum = "zoo.Size" }
    """
    files = {
        "pairs.py": SECTION + block("object/testing.TestIntPair"),
        "sizes.py": SECTION + block("object/zoo.Size"),
    }
    code = """
        import sys, zoo.pairs
        assert "zoo.sizes" not in sys.modules
        assert zoo.pairs.TestIntPair(1, 2).a is sys.modules["zoo.sizes"].Size.SMALL
    """
    run_python(code, cwd=generate(tmp_path, files, overlay).root)


def test_a_field_stays_an_int_while_its_enum_has_no_block(tmp_path):
    project = generate(tmp_path, {"a.py": ANIMAL}, SIZE + LEGS)
    assert 'legs: Final[int] = _type_.field("legs")' in project.read("zoo/a.py")
    assert "no file has the block object/zoo.Size" in project.succeed("list", "Size").out


def test_an_enum_cannot_be_in_a_class_body(tmp_path):
    text = f"{SECTION}class Build:\n{block('object/zoo.Size', indent='    ')}"
    assert (
        "whose block makes the whole class"
        in project_with(tmp_path, {"a.py": text}, SIZE).refusal()
    )


def test_odd_members_pass_the_tools(tmp_path):
    overlay = SIZE + LEGS + declared("functions", "zoo.packed")
    overlay += """
        [types."zoo.Animal".methods]
        int = "zoo.packed"
        property = "zoo.feed"
        weight = { function = "zoo.packed", property = true }
        __add__ = "zoo.packed"
        __radd__ = "zoo.packed"
        __iter__ = "zoo.packed"
        __int__.field = "legs"
        __len__.field = "legs"
        mine = "zoo.packed"
        [types."zoo.Cat".methods]
        __int__ = "zoo.packed"
        __iter__ = false
        int = "zoo.feed"
    """
    written = f"class Animal(ffi.ObjectRef):\n{block('object/zoo.Animal', indent='    ')}"
    written += '\n    def mine(self) -> str:\n        return "by hand"\n\n\n'
    blocks = block("object/zoo.Cat") + "\n\n" + block("object/zoo.Size")
    project = generate(tmp_path, {"a.py": SECTION + written + blocks}, overlay)
    assert project.read("zoo/a.py").count("def mine") == 1
    assert_tools_content(tmp_path, "zoo")
    run_python("from zoo.a import Build, Cat; assert Cat.__iter__ is None", cwd=tmp_path)


@pytest.mark.parametrize("text", ["# noqa", "# type: ignore", "# fmt: skip"])
def test_a_default_that_looks_like_a_comment_stays_text(tmp_path, text):
    overlay = f"""
        [functions."zoo.feed"]
        params.keeper = {{ name = "a_name_that_is_long_enough_to_wrap", default = "{text}" }}
    """
    generate(tmp_path, {"a.py": SECTION + block("global/zoo")}, overlay)
    run_python(
        f"import zoo.a; assert zoo.a.feed.__wrapped__.__defaults__ == ({text!r},)", cwd=tmp_path
    )
