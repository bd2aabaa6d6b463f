"""What users wrote against a release, and what they stored with it, keeps working.

Never edit `format1/` or `format2/`: each is a project as a release of that schema format made it.
"""

import shutil
from pathlib import Path

import pytest

from tests.support import compile_library, run_python, stubgen

HERE = Path(__file__).parent
FORMAT1_PROGRAM = """
import copy, warnings
warnings.simplefilter("error")
import frozen
from frozen import abi

couple = frozen.Couple(first=1, second=2)
assert (couple.a, couple.sum(), couple.doubled(), frozen.add_one(number=1)) == (1, 3, 6, 2)
assert frozen.Couple.Obj.from_address(couple.__chandle__()).b == 2
assert type(frozen.echo(couple)) is frozen.Couple and copy.copy(couple) == couple

child = frozen.TestCxxAutoInitChild(1, 2, child_kw_only=3)
child.parent_default += 1
assert isinstance(child, frozen.TestCxxAutoInitParent) and child.parent_default == 6
assert frozen.TestCxxClassHiddenField(1, 2).v_i32 == 2
assert frozen.SchemaAllTypes.make_with(1, 2.0, "s").append_int([1], 2) == [1, 2]
assert frozen.enum_variant_get("Beta") is frozen.TestEnumVariant.Beta
assert frozen.testing_dll_schema_id_int(5) == 5 and frozen.nop(1, 2) is None
assert abi.version().major == 0
"""
FORMAT2_PROGRAM = """
import ctypes, pytest, warnings
warnings.simplefilter("error")
import frozen
from frozen import text

x = frozen.Var(name="x")
assert (str(1 - x), str(x.negated), x.length, int(frozen.Const(7))) == ("1-x", "-x", 1, 7)
assert frozen.Loc.next().serial > x.loc.serial and frozen.IsAbsent(None)
assert frozen.Kind() == frozen.LoopKind.PARALLEL and frozen.Bits(1, 2**64 - 1) == f"1 {2**64 - 1}"
pytest.raises(OverflowError, frozen.Bits, small=256, large=0)
pytest.raises(TypeError, frozen.Length, None)

loop = frozen.Loop(kind=1)
assert loop.kind is frozen.LoopKind.PARALLEL and loop.mark(by=2) != loop.mark()
with frozen.Table() as table:
    table["a"] = 3
    assert (table["a"], list(table), table.tags, frozen.Depth()) == (3, ["a"], ["new"], 1)

assert (text.RATIO, text.GREETING, text.NOWHERE.value) == (0.5, b"hello", 2**64 - 1)
assert text.FrozenText(lambda: ctypes.CDLL(None)).memcmp(b"ab", memoryview(b"ab"), 2) == 0
"""
PROGRAMS = {"format1": FORMAT1_PROGRAM, "format2": FORMAT2_PROGRAM}


@pytest.fixture(params=PROGRAMS)
def project(request, tmp_path):
    folder = shutil.copytree(HERE / request.param, tmp_path / request.param)
    (folder / "build").mkdir()
    shutil.copy(compile_library("algebra.cc"), folder / "build")  # which format2 binds
    return folder


def test_bindings_that_a_release_generated_still_run(project):
    assert run_python(PROGRAMS[project.name], cwd=project).stderr == ""


def test_its_schemas_overlay_and_configuration_still_generate_them(project):
    for path in project.glob("frozen/*.py"):
        kept, inside = [], False
        for line in path.read_text().splitlines(keepends=True):
            inside = inside and "tvm-ffi-stubgen(end)" not in line
            kept += [line] * (not inside)
            inside = inside or "tvm-ffi-stubgen(begin)" in line
        path.write_text("".join(kept))
    assert [stubgen(c, cwd=project).returncode for c in ("check", "update", "check")] == [1, 0, 0]
    assert run_python(PROGRAMS[project.name], cwd=project).stderr == ""
