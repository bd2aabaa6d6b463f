"""Several copies of the run time and upstream's, in one process, passing each other values."""

import shutil

import pytest

from tests.support import ROOT, TESTING_LIB, lib_options, run_python, stubgen

# `fast` and `installed` use the engine under test, and `slow` always uses ctypes.
PRELUDE = """
import copy, gc, itertools, pickle, weakref
import numpy, pytest, tvm_ffi, tvm_ffi.testing
import fast, slow, installed

assert len({fast.ffi, slow.ffi, installed.ffi}) == 3
assert fast.ffi.ACCELERATED == installed.ffi.ACCELERATED and not slow.ffi.ACCELERATED
PAIRS = list(itertools.permutations([fast, slow, installed], 2))
upstream_echo = tvm_ffi.get_global_func("testing.echo")
upstream_apply = tvm_ffi.get_global_func("testing.apply")
if True:
"""


@pytest.fixture(scope="module")
def in_one_process(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    for name, more in {"fast": ["--bundle"], "slow": ["--bundle"], "installed": []}.items():
        done = stubgen(
            "init", name, *lib_options(TESTING_LIB), "--prefix=testing", *more, cwd=folder
        )
        assert done.returncode == 0, done.stderr
    for extension in (ROOT / "stubgen/ffi/engine").glob("_accelerator.*"):
        shutil.copy(extension, folder / "fast/_stubgen/ffi/engine")
    return lambda code: run_python(PRELUDE + code, cwd=folder)


def test_objects_and_values_keep_their_kind_and_compare_equal(in_one_process):
    in_one_process("""
        for a, b in PAIRS:
            pair = a.TestIntPair(1, 2)
            there = b.echo(pair)
            assert type(there) is b.TestIntPair and there.same_as(pair) and there.sum() == 3
            assert there == pair == b.TestIntPair(1, 2) and hash(there) == hash(pair)
            assert b.TestIntPair(1, 3) != pair
            assert b.ffi.type_key(pair) == "testing.TestIntPair" and b.ffi.use_count(pair) == 2
            assert b.ffi.structural_equal(a.ffi.Array([1]), [1])
            assert a.ffi.Array([pair]) == b.ffi.Array([there]) != a.ffi.Array([])
            assert b.ffi.Map({pair: 1})[pair] == b.ffi.Map({there: 1})[pair] == 1
            assert type(a.echo(b.echo(upstream_echo(pair)))) is a.TestIntPair
            for make, argument in [
                ("DataType", "float16"), ("DataType", "complex64"), ("Device", "cuda:1"),
                ("Shape", (2, 3)), ("Array", [1, "x"]), ("List", [1]), ("Map", {"k": 1}),
                ("Dict", {"k": 1}),
            ]:
                value = getattr(a.ffi, make)(argument)
                there = b.echo(value)
                assert type(there) is getattr(b.ffi, make), (make, there)
                assert there == value and value == there, make
            shared = a.ffi.List([1])
            b.echo(shared).append(2)
            assert list(shared) == [1, 2]
            assert b.echo(a.ffi.UNCHANGED) is b.ffi.UNCHANGED
    """)


def test_tensors_share_their_memory_and_are_released(in_one_process):
    in_one_process("""
        for a, b in PAIRS:
            array = numpy.zeros(3)
            alive, there = weakref.ref(array), b.echo(a.ffi.convert(array))
            assert type(there) is b.ffi.Tensor and not there.read_only
            numpy.from_dlpack(there)[0] = 1
            assert array[0] == numpy.from_dlpack(upstream_echo(there))[0] == 1
            del array, there
            gc.collect(), gc.collect()
            assert alive() is None

            fixed = a.ffi.convert(numpy.frombuffer(bytes(24)))
            given, listed = a.ffi.as_input(fixed), b.ffi.as_input([fixed])
            for there in b.echo(given), b.ffi.from_dlpack(fixed), b.echo(listed)[0]:
                assert there.read_only and not numpy.from_dlpack(there).flags.writeable
    """)


def test_callbacks_and_python_objects_pass_through_and_are_released(in_one_process):
    in_one_process("""
        class Mine: ...

        for a, b in PAIRS:
            mine = Mine()
            alive = weakref.ref(mine)
            function = b.echo(a.ffi.Function(lambda pair, kept=mine: (type(pair), kept)[1]))
            assert function(b.TestIntPair(1, 2)) is upstream_apply(function, 0) is mine
            assert b.apply(a.echo, mine) is b.echo(a.echo([mine]))[0] is mine
            del function, mine
            gc.collect(), gc.collect()
            assert alive() is None
    """)


def test_exceptions_come_back_as_themselves_and_keep_their_kind(in_one_process):
    in_one_process("""
        class Mine(Exception): ...
        class ForAll(Exception): ...

        def fail(error):
            raise error

        tvm_ffi.register_error("ForAll", ForAll)
        for a, b in PAIRS:
            for error in Mine("stop"), a.ffi.Error("stop", "Odd"):
                with pytest.raises(type(error)) as caught:
                    b.apply(lambda: a.apply(a.ffi.Function(lambda: fail(error))))
                assert caught.value is error
            with pytest.raises(ForAll):
                b.apply(lambda: a.test_raise_error("ForAll", "stop"))
            with pytest.raises(Exception) as caught:
                upstream_apply(b.ffi.Function(lambda: a.test_raise_error("ForAll", "stop")))
            assert type(caught.value) is ForAll
    """)


@pytest.mark.newest
def test_each_copy_defines_types_pickles_and_traverses(in_one_process):
    in_one_process("""
        for a, b in PAIRS:
            body = {"__annotations__": {"x": int}, "__module__": __name__}
            key = f"copies.{a.__name__}_{b.__name__}"
            cls = a.ffi.dataclasses.py_class(key)(type("Point", (a.ffi.Object,), body))
            there = b.echo(cls(3))
            assert there.x == 3 and type(a.echo(there)) is cls
            assert b.ffi.dataclasses.asdict(b.ffi.convert(cls(3))) == {"x": 3}
            pair = a.TestIntPair(1, 2)
            assert pickle.loads(pickle.dumps(pair)) == copy.deepcopy(pair) == pair
            assert list(b.ffi.structural_map(a.ffi.Array([1, 2]), (int, lambda x: x + 1))) == [2, 3]
    """)
