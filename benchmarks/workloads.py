"""What runtime.py times. As a program, it times one side: "NUMBER BASELINE LOOPS" in, and
nanoseconds out. BASELINE is 1 to time the workload's `against` instead.
"""

import copy
import functools
import importlib.util
import pickle
import re
import sys
import timeit
from typing import NamedTuple


class Workload(NamedTuple):
    work: str
    statement: str
    check: str  # about its `result`
    against: str = ""  # instead of upstream, another statement of ours


WORKLOADS = (
    Workload("call with an int", "add_one(1)", "result == 2"),
    Workload("call with three tensors", "nop(x, y, z)", "result is None"),
    Workload("an object in and out", "same_object(pair)", "result.same_as(pair)"),
    Workload("a long string in and out", "same_string(text)", "result == text"),
    Workload("call with three NumPy arrays", "nop(a, b, c)", "result is None"),
    Workload("a callback into Python", "apply(increment, 1)", "result == 2"),
    Workload("a list of 1,000 ints in", "echo(numbers)", "list(result) == numbers"),
    Workload("construct and drop an object", "Pair(1, 2)", "result.b == 2"),
    Workload("read a scalar field", "pair.a", "result == 1"),
    Workload("`list()` of an Array of 1,000 ints", "list(array)", "result == numbers"),
    Workload("call with three torch tensors", "three(t, u, v)", "result == 48"),
    Workload("the same to a function with no signature", "nop(t, u, v)", "result is None"),
    Workload(
        "a kernel that allocates and returns a torch tensor",
        "empty_like(t)",
        "type(result) is type(t)",
    ),
    Workload("a list of two torch tensors in", "nop([t, u])", "result is None"),
    Workload("call with a JAX array", "nop(j)", "result is None"),
    Workload("a dict in", "nop(table)", "echo(table)['b'] == 2"),
    Workload("12 bytes in", "nop(b'twelve bytes')", "result is None"),
    Workload("a nested list in", "nop(nested)", "echo(nested)[1][0] == 3"),
    Workload("a dtype in", "nop(dtype)", "echo(dtype) == 'float32'"),
    Workload("a `torch.dtype` in", "nop(torch_dtype)", "echo(torch_dtype) == 'float32'"),
    Workload("a device in", "nop(device)", "echo(device) == device"),
    Workload("a read-only array in (upstream: a writable one)", "nop(frozen)", "result is None"),
    Workload("`map[key]`", "mapping['b']", "result == 2"),
    Workload("`array[i]` of objects", "pairs[1]", "result.same_as(pair)"),
    Workload("`tensor.shape`", "x.shape", "result == (16,)"),
    Workload("`from_dlpack(array)`", "from_dlpack(a)", "result.shape == (16,)"),
    Workload("`numpy.from_dlpack(tensor)`", "to_numpy(x)", "result.shape == (16,)"),
    Workload("a raised error", "caught(fail)", "result == 'why'"),
    Workload("read a string field", "holder.v_any", "result == text"),
    Workload("write a field", "setattr(holder, 'v_obj', pair)", "holder.v_obj.same_as(pair)"),
    Workload("append to a `List` and pop", "items.append(1) or items.pop()", "result == 1"),
    Workload("set an item of a `Dict`", "shared.__setitem__('b', 2)", "shared['b'] == 2"),
    Workload(
        "call with keywords / by position", "total(1, c=3, b=2)", "result == 6", "total(1, 2, 3)"
    ),
    Workload(
        "call without a default / by position", "total(1, 2)", "result == 6", "total(1, 2, 3)"
    ),
    Workload(
        "call with three checked widths / by position",
        "checked_total(1, 2, 3)",
        "result == 6",
        "total(1, 2, 3)",
    ),
    Workload("three torch tensors through `DsoModule`", "loaded_three(t, u, v)", "result == 48"),
    # Everyday work on containers of ten items.
    Workload("make an `Array`", "ffi.Array(ten)", "list(result) == ten"),
    Workload("make a `Dict`", "ffi.Dict(named)", "result['9'] == 9"),
    Workload("`len(array)`", "len(short)", "result == 10"),
    Workload("`len(dict)`", "len(entries)", "result == 10"),
    Workload("a slice of an `Array`", "short[2:8]", "list(result) == ten[2:8]"),
    Workload(
        "assign to a slice of a `List`", "row.__setitem__(slice(2, 4), [2, 3])", "row[3] == 3"
    ),
    Workload(
        "store a `List` of 20,000 in a `List`", "outer.__setitem__(0, long)", "len(outer[0]) > 1"
    ),
    Workload("`item in array`", "9 in short", "result"),
    Workload("`key in dict`", "'9' in entries", "result"),
    Workload("`dict.get(key)`", "entries.get('9')", "result == 9"),
    Workload("`list(dict.items())`", "list(entries.items())", "dict(result) == named"),
    Workload(
        "`update` a `Dict` and `clear` it", "spare.update(named) or spare.clear()", "not spare"
    ),
    Workload("`array == other`", "short == twin", "result"),
    Workload("`dict == other`", "entries == same_entries", "result"),
    Workload("`hash(array)`", "hash(short)", "result == hash(twin)"),
    Workload("`hash(map)`", "hash(fixed)", "result == hash(ffi.Map(named))"),
    Workload("`copy.copy` of a `List`", "copy.copy(row)", "list(result) == ten"),
    Workload("`copy.copy` of an object", "copy.copy(pair)", "result.b == 2"),
    Workload("pickle an `Array` and load it", "pickled(short)", "list(result) == ten"),
    Workload("pickle a `Dict` and load it", "pickled(entries)", "result['9'] == 9"),
    Workload("pickle an object and load it", "pickled(pair)", "result.b == 2"),
    Workload("make a dtype", "ffi.dtype('float32')", "result == dtype"),
    Workload("make a device", "ffi.device('cuda:0')", "result == device"),
    Workload("look up a function", "ffi.get_global_func('testing.add_one')", "result(1) == 2"),
)
HAS_FRAMEWORKS = all(map(importlib.util.find_spec, ("jax", "torch")))
if not HAS_FRAMEWORKS:
    WORKLOADS = tuple(w for w in WORKLOADS if not re.search(r"\b[jt]\b|torch", w.statement))
FUNCTIONS = {"same_object": "schema_id_object", "same_string": "schema_id_string"}
FUNCTIONS |= {name: name for name in ("add_one", "nop", "apply", "echo", "test_raise_error")}


def caught(function):
    try:
        function()
    except ValueError as error:
        return str(error)


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def framework_values():
    import jax
    import torch

    tensors = {name: torch.zeros(16) for name in "tuv"}
    return tensors | {"torch_dtype": torch.float32, "j": jax.numpy.zeros(16)}


def names_of(side):
    """What the statements refer to."""
    import numpy

    frameworks = framework_values() if HAS_FRAMEWORKS else {}
    if side == "upstream":
        import tvm_ffi as ffi
        import tvm_ffi.testing as bound

        names = {name: ffi.get_global_func(f"testing.{key}") for name, key in FUNCTIONS.items()}
        assert all(function.release_gil for function in names.values())
        loaded = functools.partial(ffi.load_module, "./libkernels.so")
        kernels = loaded()
        names |= {"dtype": ffi.dtype("float32"), "device": ffi.device("cuda:0")}
    else:
        import bound
        import kernels

        from stubgen import ffi
        from stubgen.loaders import DsoModule

        assert ffi.ACCELERATED == (side == "accelerated"), "build the accelerator first"
        names = {name: getattr(bound, key) for name, key in FUNCTIONS.items()}
        loaded = functools.partial(DsoModule, "libkernels.so")
        names |= {"dtype": ffi.DataType("float32"), "device": ffi.Device("cuda:0")}
    names |= {"three": kernels.three, "empty_like": kernels.empty_like, "total": kernels.sum}
    names |= {"checked_total": kernels.checked_sum, "loaded": loaded, **frameworks}
    names |= {"frozen": numpy.zeros(16, "float32"), "nested": [[1, 2], [3, 4]]}
    names["frozen"].flags.writeable = side == "upstream"  # which refuses a read-only one
    vouch = getattr(ffi, "as_input", lambda array: array)
    names |= {"frozen": vouch(names["frozen"]), "j": frameworks and vouch(frameworks["j"])}
    names |= {"from_dlpack": ffi.from_dlpack, "to_numpy": numpy.from_dlpack, "caught": caught}
    names["fail"] = functools.partial(names["test_raise_error"], "ValueError", "why")
    table = {"a": 1, "b": 2}
    names |= {"table": table, "mapping": ffi.Map(table), "shared": ffi.Dict(table)}
    arrays = [numpy.zeros(16, "float32") for _ in range(3)]
    names |= dict(zip("abcxyz", arrays + [ffi.from_dlpack(a) for a in arrays], strict=True))
    names |= {"Pair": bound.TestIntPair, "pair": bound.TestIntPair(1, 2)}
    names |= {"numbers": list(range(1000)), "array": ffi.Array(range(1000))}
    names |= {"text": "eighteen bytes ...", "pairs": ffi.Array([names["pair"]] * 2)}
    make = ffi.get_global_func("ffi.MakeObjectFromPackedArgs")
    names["holder"] = make(
        "testing.TestDeepCopyEdges", "v_any", names["text"], "v_obj", names["pair"]
    )
    ten, named = list(range(10)), {str(number): number for number in range(10)}
    names |= {"ffi": ffi, "copy": copy, "pickled": pickled, "ten": ten, "named": named}
    names |= {"short": ffi.Array(ten), "twin": ffi.Array(ten), "row": ffi.List(ten)}
    names |= {"entries": ffi.Dict(named), "same_entries": ffi.Dict(named), "fixed": ffi.Map(named)}
    names |= {
        "outer": ffi.List([0]),
        "long": ffi.List([names["pair"]] * 20_000),
        "spare": ffi.Dict(),
    }
    return names | {"items": ffi.List([]), "increment": lambda number: number + 1}


def serve(side):
    names, workloads = names_of(side), WORKLOADS
    timers = {}
    for line in sys.stdin:
        number, is_baseline, loops = map(int, line.split())
        if (number, is_baseline) not in timers:
            workload = workloads[number]
            if "loaded_three" in workload.statement:
                names["loaded_three"] = names["loaded"]()["three"]
            statement = workload.against if is_baseline else workload.statement
            assert eval(workload.check, names | {"result": eval(statement, names)}), workload
            timers[number, is_baseline] = timeit.Timer(statement, globals=names)
        print(timers[number, is_baseline].timeit(loops) / loops * 1e9, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
