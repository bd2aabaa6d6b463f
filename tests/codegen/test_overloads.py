"""Overloads and the rest of what reflection offers, from a library to a call."""

import ast
import itertools
import json
import shutil

import pytest

from tests.codegen.helpers import (
    SECTION,
    assert_tools_content,
    assert_type_hints_resolve,
    declared,
    generate,
    project_with,
)
from tests.project import block
from tests.support import FIXTURES, ROOT, compile_library, run_python, stubgen
from tests.type_checkers import assert_pyright_agrees

PREAMBLE = """
import pydoc, typing
import numpy as np
import over
from over import Box, Crate

def refusal(call):
    try:
        call()
    except TypeError as error:
        return str(error)
    raise AssertionError("it was accepted")
"""
TYPED = """
from typing import assert_type

import over
from stubgen import ffi

box = over.Box(1, height=2)
assert_type(box.grow(1), int)
assert_type(box.grow(factor=1.5), float)
assert_type(box.grow("a", 2), str)
assert_type(over.Box.flag(2), str | int)
assert_type(over.Box.mixed_("a"), str)
assert_type(over.swap([1, 2]), ffi.Array[int])
assert_type(over.half(2), int | Exception)
over.apply(lambda n: assert_type(n, int) / 2)
over.area(3)
assert_type(over.Box.bits(ffi.int32), str | int)
box.call(None)  # type: ignore[call-overload]
over.Box.maybe(None)
assert_type(box.mixed(), int)
over.Box(1, 2, 3)  # type: ignore[call-overload]
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("overloads")
    shutil.copy(compile_library("overloads.cc"), root)
    options = "--lib", "./liboverloads.so", "--prefix", "over"
    done = stubgen("init", "over", *options, "--source", FIXTURES / "overloads.cc", cwd=root)
    assert done.returncode == 0, done.stderr
    return root


@pytest.fixture
def project(made, tmp_path):
    return shutil.copytree(made, tmp_path / "project")


def check(root, code):
    for pure in ("", "1"):
        run_python(PREAMBLE + code, cwd=root, env={"STUBGEN_PURE": pure})


def with_overlay(root, text):
    (root / "schemas/over.toml").write_text(text)
    return stubgen("update", cwd=root)


def test_each_overload_is_called_by_position_and_by_keyword(made):
    code = """
class Mine(Box): ...
sizes = [(box.width, box.height) for box in (Box(2), Box(2, 3), Mine(height=1, width=4))]
assert sizes == [(2, 2), (2, 3), (4, 1)] and type(Mine(1)) is Mine
box = Box(width=10)
assert (box.grow(2), box.grow(0.5), box.grow("a", 1)) == (12, 5.0, "a")
assert (box.grow(by=np.int8(2)), box.grow(factor=2), box.grow(times=1, text="a")) == (12, 20.0, "a")
assert (Box.pick(1), box.pick(real=1), Box.flag(3)) == ("real", "real", "bool")
assert (box.mixed(), Box.mixed_("a")) == (10, "a")
crate = Crate()
assert (crate.grow("a"), crate.grow(2, b=3), crate.both(), Crate.both_(1)) == ("a", 6, 7, -1)
"""
    check(made, code)


def test_a_call_that_fits_no_overload_is_told_the_signatures(made):
    code = """
box = Box(1)
for call in lambda: box.grow(), lambda: box.grow(by=0.5), lambda: box.grow(1, colour=2):
    assert "grow(self, factor: ffi.FloatLike) -> float" in refusal(call)
assert "no overload of Box.__init__" in refusal(lambda: Box("a"))
wrong = refusal(lambda: Box.bits([]))
assert "argument 'text' must be str, not list" in wrong and "#" not in wrong
assert refusal(lambda: box.each(1)).count("must be Callable[..., Any], not int") == 1
assert "no overload of Crate.grow" in refusal(lambda: Crate().grow(1))
# The library would run the first overload, so the second one's name is not offered.
assert "pick(whole: ffi.IntLike, /)" in refusal(lambda: Box.pick(whole=1))
seen = []
assert refusal(lambda: box.each(lambda n: over.swap(seen.append(n)))).startswith("swap() argument")
assert seen == [1]
"""
    check(made, code)


def test_none_never_reaches_an_earlier_overload_as_a_null_reference(made):
    code = """
box = Box(1)
for call in lambda: box.call(None), lambda: box.call(f=None), lambda: Box.rank(None, 1):
    assert "cannot take None as argument 1" in refusal(call)
assert (box.call(2), box.call(lambda: 3), Box.rank("a", 1), Box.maybe(None)) == (2, 3, 1, -1)
assert (Box.bits("int8"), Box.bits(over.ffi.int8)) == ("int8", 8)
"""
    check(made, code)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("ffi.Function", "Optional[float]", ": ffi.FloatLike, /) -> float"),
        ("zoo.Pen", "Optional[float]", ": ffi.FloatLike, /) -> float"),
        ("Variant[ffi.Bytes,ffi.Tensor]", "Optional[float]", ": ffi.FloatLike, /) -> float"),
        (
            "ffi.Array[zoo.Pen]",
            "ffi.Array[Optional[float]]",
            ": Sequence[ffi.FloatLike], /) -> float",
        ),
        (
            "zoo.Pen,zoo.Pen",
            "Optional[float],Optional[float]",
            ": ffi.FloatLike, arg1: ffi.FloatLike, /)",
        ),
        (
            "zoo.Pen,ffi.Bytes",
            "Optional[float],float",
            ": ffi.FloatLike | None, arg1: ffi.FloatLike, /)",
        ),
        ("ffi.Array[int]", "Optional[float]", ": ffi.FloatLike | None, /) -> float"),
        ("ffi.String", "DataType", ": str, /) -> bytes | float"),
        ("ffi.Array[ffi.String]", "ffi.Array[DataType]", ": Sequence[str], /) -> bytes | float"),
        ("ffi.Array[ffi.String]", "ffi.String", ": Sequence[str], /) -> bytes | float"),
        ("Device", "ffi.String", ": ffi.DeviceLike, /) -> bytes | float"),
        ("int", "ffi.Tensor", ": ffi.IntLike, /) -> bytes | float"),
        ("ffi.Function", "ffi.Module", ": Callable[..., Any], /) -> bytes | float"),
        ("Optional[bool]", "int", ": ffi.IntLike, /) -> bytes | float"),
        ("ffi.Array[int]", "ffi.String", ": Sequence[ffi.IntLike], /) -> bytes:"),
    ],
)
def test_overloads_promise_only_what_the_library_does(tmp_path, first, second, expected):
    overloads = f'"{first}".returns = "ffi.Bytes", "{second}".returns = "float"'
    overlay = declared("types", "zoo.Pen", f"methods.m.overloads = {{ {overloads} }}")
    generate(tmp_path, {"__init__.py": SECTION + block("object/zoo.Pen")}, overlay)
    # Unparsing puts each signature on one line.
    assert expected in ast.unparse(ast.parse((tmp_path / "zoo/__init__.py").read_text()))


def test_help_and_hints_show_every_overload(made):
    code = """
text = pydoc.render_doc(Box, renderer=pydoc.plaintext)
for part in "by: ffi.IntLike) -> int", "Add to it.", "factor: ffi.FloatLike", "A square.":
    assert part in text, text
results = [typing.get_type_hints(each)["return"] for each in typing.get_overloads(Box.grow)]
assert results == [int, float, str] and Box.__match_args__ == ("width", "height")
"""
    check(made, code)
    assert_type_hints_resolve(made, "over")


def test_type_checkers_follow_the_library(project):
    (project / "user.py").write_text(TYPED)
    assert_tools_content(project, "over", "user.py")
    assert_pyright_agrees(project, "over", "user.py")
    check(project, "assert over.half(4) == 2 and isinstance(over.half(3), ValueError)")


def test_list_names_overloads_metadata_and_hidden_members(made):
    listed = stubgen("list", cwd=made).stdout
    assert "its constructor has 2 overloads: (int), (int, int)" in listed
    assert "the metadata of width is left out: unit" in listed
    rows = {line.split()[0]: line for line in listed.splitlines()}
    assert rows["over.Job"].endswith("leaving a hidden member unset, so use over.make_job")
    assert rows["over.Memo"].endswith("leaves any hidden members at their C++ defaults")
    assert "becomes Any" not in listed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda overloads: overloads.pop(),
            "'overloads' of the method grow is (int) or (float) in",
        ),
        (lambda overloads: overloads[1].update(returns="int"), "of overload 2 of the method grow"),
    ],
)
def test_check_live_compares_every_overload(project, change, cause):
    assert stubgen("check", "--live", cwd=project).returncode == 0
    path = project / "schemas/over.json"
    schema = json.loads(path.read_text())
    assert schema["format"] == 3 and schema["types"]["over.Crate"]["accepts"] == ["float"]
    (grow,) = (m for m in schema["types"]["over.Box"]["methods"] if m["name"] == "grow")
    change(grow["overloads"])
    path.write_text(json.dumps(schema))
    done = stubgen("check", "--live", cwd=project)
    assert done.returncode == 1 and cause in done.stdout, done.stdout


def test_format_1_is_not_stale_for_its_number(tmp_path):
    project = shutil.copytree(ROOT / "tests/compatibility/format1", tmp_path / "project")
    assert stubgen("update", cwd=project).returncode == 0
    assert json.loads((project / "schemas/frozen.json").read_text())["format"] == 1
    done = stubgen("check", "--live", cwd=project)
    assert done.returncode == 0, done.stdout


def test_an_overlay_addresses_overloads_by_their_types(project):
    overlay = """
[types."over.Box"]
constructor = { params = ["w", "h"], doc = "Both." }  # as written for format 1: the last overload
methods.mixed = { static = true, rename = "echo" }
methods.grow.overloads.float.params = [{ name = "scale" }]
methods.grow.overloads."ffi.String, int" = { defaults = { times = 1 } }
"""
    assert with_overlay(project, overlay).returncode == 0
    code = """
box = Box(h=1, w=2)
assert (box.grow(scale=2), box.grow("a"), box.grow(1), Box.echo("b")) == (4.0, "a", 3, "b")
"""
    check(project, code)
    assert_tools_content(project, "over")
    done = with_overlay(project, '[types."over.Box".methods.grow.overloads.bool]\n')
    assert done.returncode == 2 and "use one of 'int', 'float', 'ffi.String, int'" in done.stderr


def test_a_constructor_whose_objects_would_crash_is_refused(project):
    code = """
assert refusal(lambda: over.Job(1)).endswith("call over.make_job instead")
assert over.run(over.make_job(lambda: 5)) == 5 and over.Memo(id=3).id == 3
"""
    check(project, code)
    overlay = 'types."over.Job".constructor.incomplete = false\n'
    with_overlay(project, overlay + 'types."over.Memo".constructor.incomplete = true\n')
    check(project, "assert over.Job(1).id == 1 and 'make_memo' in refusal(lambda: over.Memo(1))")


def test_tirx_refuses_only_the_constructors_that_crashed(tmp_path):
    code = """
        import pytest
        from generated import ir, target, tirx, transform
        from generated.script import ir_builder

        info, loc = transform.PassInfo(0, "p"), ir.UnknownLoc()
        for make, maker in [
            (lambda: transform.ModulePass(info), "transform.MakeModulePass"),
            (lambda: tirx.FunctionPass(info), "tirx.transform.CreateFunctionPass"),
            (lambda: ir_builder.ForFrame(loc, [], [], []), "script.ir_builder.For or"),
        ]:
            with pytest.raises(TypeError, match=maker):
                make()
        assert not target.ListTargetKindOptions(target.TargetKind("k", 1, []))
        assert not ir_builder.ThenFrame(loc, []).stmts
    """
    run_python(code, cwd=ROOT)
    assert (ROOT / "schemas/tirx.json").read_text().count('"incomplete": true') == 3


def test_any_two_overloads_are_clean_under_both_checkers(tmp_path):
    types = "int float bool ffi.String ffi.Bytes DataType Device Any ffi.Object ffi.Tensor void*"
    types += " ffi.Function ffi.Array[int] ffi.Array[ffi.String] ffi.Map[int,int] Optional[int]"
    types += " Optional[zoo.Cat] zoo.Cat zoo.Animal zoo.Pen ffi.Error ffi.Module"
    cases = itertools.product(itertools.permutations(types.split(), 2), ("int", "ffi.String"))
    methods = [
        f'methods.m{index}.overloads = {{ "{a}".returns = "int", "{b}".returns = "{result}" }}'
        for index, ((a, b), result) in enumerate(cases)
    ]
    methods.append('constructor.overloads = { "int".params = ["self"], "".params = [] }')
    blocks = [block(f"object/zoo.{name}") for name in ("Animal", "Cat", "Pen")]
    files = {"__init__.py": SECTION + "\n\n".join(blocks)}
    generate(tmp_path, files, declared("types", "zoo.Pen", *methods))
    assert_tools_content(tmp_path, "zoo")
    assert_pyright_agrees(tmp_path, "zoo")


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"overloads": [{"params": []}]}, "is not a choice of signatures"),
        ({"params": [], "overloads": [{"params": []}] * 2}, "is not a choice of signatures"),
        ({"overloads": [{"params": []}, {"doc": ""}]}, "has no 'params'"),
        ({"overloads": [{"params": []}, 3]}, "is 3, not a table"),
        ({"params": [{"kind": "int"}]}, "unknown key 'kind'"),
    ],
)
def test_malformed_overloads_are_refused(tmp_path, method, cause):
    project = project_with(tmp_path, {"a.py": SECTION + block("object/zoo.Animal")})
    project.schema["types"]["zoo.Animal"]["methods"] = [{"name": "f", **method}]
    project.save_schema()
    assert cause in project.refusal()
