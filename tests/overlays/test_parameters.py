"""Native defaults, `nullable`, enums and widths, in bindings that run."""

import enum
import inspect
import pickle
import shutil

import numpy as np
import pytest

from tests.support import run_python


def test_a_native_default_is_made_at_each_call(alg):
    first = alg.Loc.next().serial
    made = [alg.Var("x"), alg.Const(1), alg.Loop(0), alg.Var("y", alg.Loc(0)), alg.Loop(kind=0)]
    assert [each.loc.serial for each in made] == [first + 1, first + 2, first + 3, 0, first + 4]
    assert repr(inspect.signature(alg.Var).parameters["loc"].default) == "alg.NextLoc()"


def test_native_defaults_and_checks_in_overloads(alg):
    loop = alg.Loop(0)
    assert loop.mark() == f"at {loop.loc.serial + 1}"
    with alg.Table():
        assert loop.mark(by=5) == "6"
    with pytest.raises(OverflowError, match="'by' is int8"):
        loop.mark(300, 1)


def test_containers_as_defaults(alg):
    table = alg.Table()
    table["a"] = 1
    assert (len(alg.Table()), list(table.tags)) == (0, ["new"])


def test_none_is_a_type_error_and_no_crash(algebra_root):
    code = """
        import alg, pytest
        x, loop = alg.Var("x"), alg.Loop(0)
        calls = [
            lambda: alg.Var("x", None),
            lambda: alg.Const(1, loc=None),
            lambda: alg.Length(None),
            lambda: alg.OpNeg(None),
            lambda: x.minus(1, None),
            lambda: x.minus(None),
            lambda: alg.Loop(0, None),
            lambda: loop.mark(None),
            lambda: setattr(loop, "loc", None),
        ]
        for call in calls:
            with pytest.raises(TypeError, match="cannot be None"):
                call()
        assert alg.IsAbsent(None) and not alg.IsAbsent()
    """
    run_python(code, cwd=algebra_root)


def test_a_field_is_read_as_its_enum(alg):
    loop = alg.Loop(alg.LoopKind.PARALLEL)
    assert issubclass(alg.LoopKind, enum.IntEnum) and alg.LoopKind.__doc__ == "How a loop runs."
    assert loop.kind is alg.LoopKind.PARALLEL and loop.fallback is None
    loop.kind = loop.fallback = 0
    assert loop.kind is loop.fallback is alg.LoopKind.SERIAL
    assert (alg.Kind(), alg.Kind(alg.LoopKind.SERIAL), alg.Kind("parallel")) == (1, 0, 1)
    assert alg.Kind(alg.LoopKind(9)) == 9
    with pytest.raises(ValueError, match="has no entry 9"):
        alg.Kind(9)
    with pytest.raises(OverflowError):
        loop.kind = 2**31


def test_a_value_outside_the_enum_is_kept(alg):
    kind = alg.Loop(alg.LoopKind(-7)).kind
    assert isinstance(kind, alg.LoopKind) and (kind, kind.value, kind.name) == (-7, -7, "-7")
    assert alg.Loop(kind).kind == pickle.loads(pickle.dumps(kind)) == -7
    assert hash(kind) == hash(-7) and len(alg.LoopKind) == 2


def test_stale_bindings_keep_the_enum(algebra_root):
    source = (algebra_root / "alg/__init__.py").read_text()
    stale = source.replace('("kind", ctypes.c_int32)', '("kind", ctypes.c_int16)')
    assert stale != source
    # Python would trust the old bytecode: the edit keeps the size, and may come in the same second.
    bytecode = shutil.ignore_patterns("__pycache__")
    shutil.copytree(algebra_root / "alg", algebra_root / "stale", ignore=bytecode)
    (algebra_root / "stale/__init__.py").write_text(stale)
    done = run_python("import stale; print(repr(stale.Loop(1).kind))", cwd=algebra_root)
    assert "StaleBindingsWarning" in done.stderr and done.stdout == "<LoopKind.PARALLEL: 1>\n"


def test_widths(alg):
    assert alg.Bits(255, 2**64 - 1) == f"255 {2**64 - 1}"
    assert alg.Bits(np.uint8(1), large=np.uint64(2**63)) == f"1 {2**63}"
    for arguments in ((256, 0), (-1, 0), (0, -1), (0, 2**64)):
        with pytest.raises(OverflowError, match="cannot hold"):
            alg.Bits(*arguments)
