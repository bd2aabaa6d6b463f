"""Whole real libraries. Each corpus is one test, so that it is generated once."""

import re

from tests.codegen.helpers import assert_tools_content, assert_type_hints_resolve
from tests.support import ROOT, TESTING_LIB, TVM_LIBS, lib_options, run_python, stubgen

# Every class against the live registry: a wrong structure would warn, and a wrong base too.
AGREES_WITH_LIBRARY = """
    import ctypes, importlib, pkgutil, sys, warnings
    warnings.simplefilter("error")
    root = importlib.import_module(sys.argv[1])
    names = [found.name for found in pkgutil.walk_packages(root.__path__, root.__name__ + ".")]
    classes = {
        value
        for module in [root, *map(importlib.import_module, names)]
        for value in vars(module).values()
        if isinstance(value, type) and "_type_" in vars(value) and "Obj" in vars(value)
    }
    for cls in classes:
        live = cls._type_.live()
        parent = live.ancestors[-1].key
        assert parent == "ffi.Object" or cls.__base__._type_.key == parent, cls
        if len(cls.Obj._fields_) > 1:
            assert ctypes.sizeof(cls.Obj) == live.size, cls
    print(len(classes))
"""


def assert_sound(root, package, types, program):
    listed = stubgen("list", cwd=root).stdout
    rows = [line for line in listed.splitlines() if f"bound as {package}/" in line]
    native = [line for line in rows if "an overlay's enum" not in line]
    assert sum(line.split()[1] == "type" for line in native) == types
    assert not re.findall(r".*not bound(?!; an overlay skips it).*", listed)
    assert stubgen("check", package, cwd=root).returncode == 0
    assert_tools_content(root, package, program)
    text = "".join(path.read_text() for path in (root / package).rglob("*.py"))
    assert not re.search(r"type: ignore(?!\[)|noqa(?!:)|mypy:", text)
    assert not re.search(r'"""(The native type|Call|Memory layout of|The header of) ``', text)
    assert_type_hints_resolve(root, package)
    assert int(run_python(AGREES_WITH_LIBRARY, package, cwd=root).stdout) == types
    return listed


def with_mistakes(folder, usage, mistakes):
    """A program in which mypy must object to each mistake, and to nothing else."""
    (folder / "user.py").write_text(usage + "".join(f"{line}  # wrong\n" for line in mistakes))
    return folder / "user.py"


def test_the_testing_library(tmp_path):
    made = stubgen("init", "bound", "--lib", TESTING_LIB, "--prefix", "testing", cwd=tmp_path)
    assert (made.returncode, made.stderr) == (0, "")
    usage = "import bound\npair = bound.TestIntPair(1, 2)\ntotal: int = bound.add_one(pair.sum())\n"
    checks = """
assert total == 4
match pair, bound.TestCxxAutoInitChild(1, 2, 3, child_kw_only=4):
    case bound.TestIntPair(a, b), bound.TestCxxAutoInitChild(first, second, third):
        assert (a, b, first, second, third) == (1, 2, 1, 2, 3)
    case _:
        raise AssertionError
"""
    run_python(usage + checks, cwd=tmp_path)
    wrong = [
        "bound.add_one('1')",
        "bound.add_one(arg=1)",
        "text: str = pair.a",
        "pair.a = 3",
        "pair.nothing",
        "bound.TestIntPair(1)",
        "bound.nothing()",
    ]
    assert_sound(tmp_path, "bound", types=35, program=with_mistakes(tmp_path, usage, wrong))


def test_tirx_as_committed(tmp_path):
    usage = (
        "import generated\n"
        "from generated import ir\n"
        "from generated.runtime import MemoryScope\n"
        "scope = ir.PtrType(ir.PrimType('float32'), MemoryScope('shared')).scope\n"
        "total = generated.prim.Add(1, 2, ir.UnknownLoc())\n"
    )
    checks = """
assert scope is MemoryScope.shared and type(total.a) is ir.IntImm
prim, x = generated.prim, ir.Var("x", ir.PrimType("int32"), total.loc)
match prim.Add(x, 1, total.loc), prim.Cast(ir.PrimType("int64"), x, total.loc):
    case prim.Add(a, ir.IntImm(value=1)), prim.Cast(ty, value):
        assert a.same_as(x) and ty.dtype == "int64" and value.same_as(x)
    case _:
        raise AssertionError
for cls in vars(prim).values():
    if isinstance(cls, type) and cls.__module__ == prim.__name__ and "_type_" in vars(cls):
        own = tuple(name for name in cls.__annotations__ if name not in ("Obj", "__bool__"))
        assert cls is prim.Cast or cls.__match_args__ == (*own, "loc"), cls
"""
    run_python(usage + checks, cwd=ROOT)
    wrong = [
        "ir.PrimType(32)",
        "ir.PtrType(total, scope)",
        "generated.prim.Add([], 2, total.loc)",
        "total.a = total",
        "generated.tirx.nothing",
    ]
    assert_sound(ROOT, "generated", types=184, program=with_mistakes(tmp_path, usage, wrong))


def test_all_of_apache_tvm(tmp_path):
    made = stubgen("init", "whole", *lib_options(*TVM_LIBS), cwd=tmp_path)
    assert (made.returncode, made.stderr) == (0, "")
    steps = [line.split()[0] for line in made.stdout.splitlines()]
    assert steps[:3] == ["reading", "generating", "formatting"]
    usage = "import whole\nnumber = whole.ir.PrimType('int32')\nbits: int = number.dtype.bits\n"
    checks = """
assert bits == 32 and whole.tvm.codegen.llvm.target_x86_64
assert not any(name.startswith("whole.relax") for name in __import__("sys").modules)
"""
    run_python(usage + checks, cwd=tmp_path)
    wrong = ["whole.ir.PrimType(32)", "whole.relax.op.add(number)", "whole.relax.op.nothing"]
    program = with_mistakes(tmp_path, usage, wrong)
    listed = assert_sound(tmp_path, "whole", types=478, program=program)
    assert listed.count(" function  bound as ") >= 1871
    assert "the unknown type NestedMsg becomes Any" in listed
