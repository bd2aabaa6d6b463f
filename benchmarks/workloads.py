"""What runtime.py times. As a program, it times one side: "NUMBER LOOPS" in, nanoseconds out."""

import ctypes
import struct
import sys
import timeit
from typing import NamedTuple


class Workload(NamedTuple):
    work: str
    statement: str
    check: str  # about its `result`
    targets: tuple  # pure and accelerated, as our time over upstream's


WORKLOADS = (
    Workload("call with an int", "add_one(1)", "result == 2", (4.5, 0.6)),
    Workload("call with three tensors", "nop(x, y, z)", "result is None", (8, 0.8)),
    Workload("an object in and out", "same_object(pair)", "result.same_as(pair)", (8, 0.8)),
    Workload("a long string in and out", "same_string(text)", "result == text", (8, 0.8)),
    Workload("call with three NumPy arrays", "nop(a, b, c)", "result is None", (None, 1.0)),
    Workload("a callback into Python", "apply(increment, 1)", "result == 2", (None, 1.0)),
    Workload("a list of 1,000 ints in", "echo(numbers)", "list(result) == numbers", (None, 1.0)),
    Workload("construct and drop an object", "Pair(1, 2)", "result.b == 2", (2, 0.5)),
    Workload("read a scalar field", "pair.a", "result == 1", (1.25, 0.8)),
    Workload("`list()` of an Array of 1,000 ints", "list(array)", "result == numbers", (0.1, 0.05)),
)
FUNCTIONS = {"same_object": "schema_id_object", "same_string": "schema_id_string"}
FUNCTIONS |= {name: name for name in ("add_one", "nop", "apply", "echo")}


def names_of(side):
    """What the statements refer to."""
    import numpy

    if side == "upstream":
        import tvm_ffi as ffi
        import tvm_ffi.testing as bound

        names = {name: ffi.get_global_func(f"testing.{key}") for name, key in FUNCTIONS.items()}
        assert all(function.release_gil for function in names.values())
    else:
        import bound

        from stubgen import ffi

        assert ffi.ACCELERATED == (side == "accelerated"), "build the accelerator first"
        names = {name: getattr(bound, key) for name, key in FUNCTIONS.items()}
    arrays = [numpy.zeros(16, "float32") for _ in range(3)]
    names |= dict(zip("abcxyz", arrays + [ffi.from_dlpack(a) for a in arrays], strict=True))
    names |= {"Pair": bound.TestIntPair, "pair": bound.TestIntPair(1, 2)}
    names |= {"numbers": list(range(1000)), "array": ffi.Array(range(1000))}
    return names | {"text": "eighteen bytes ...", "increment": lambda number: number + 1}


def floor():
    """`testing.add_one` by the barest ctypes call, with nothing packed or unpacked."""
    from stubgen import ffi

    ffi.load_library("tvm_ffi:tvm_ffi_testing")
    handle = ffi.get_global_func("testing.add_one").__chandle__()
    address = ctypes.c_void_p.from_address(handle + ctypes.sizeof(ffi.ObjectHeader)).value
    call = ctypes.CFUNCTYPE(ctypes.c_int)(address)
    call.argtypes = None
    names = {"call": call, "handle": ctypes.c_void_p.from_param(handle), "struct": struct}
    names |= {"cells": struct.pack("qq", 1, 1), "out": struct.pack("16x")}
    check = "result == 0 and struct.unpack('qq', out) == (1, 2)"
    return names, [Workload("", "call(handle, cells, 1, out)", check, ())]


def serve(side):
    names, workloads = floor() if side == "floor" else (names_of(side), WORKLOADS)
    timers = []
    for workload in workloads:
        result = eval(workload.statement, names)
        assert eval(workload.check, names | {"result": result}), workload
        timers.append(timeit.Timer(workload.statement, globals=names))
    for line in sys.stdin:
        number, loops = map(int, line.split())
        print(timers[number].timeit(loops) / loops * 1e9, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
