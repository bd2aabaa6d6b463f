"""Builds a kernel from TIRx's IR classes, rewrites it in Python, compiles it and runs it."""

import tempfile
from pathlib import Path

import numpy as np

from stubgen import ffi
from stubgen.generated import compiler, ir, tirx, transform

LENGTH = 1024


def vector_add() -> ir.IRModule:
    """c[i] = a[i] + b[i]"""
    vector = tirx.TensorType([LENGTH], "float32", data_alignment=4)  # as NumPy aligns float32
    a, b, c = (ir.Var(name, vector) for name in "abc")
    i = ir.Var("i", ir.PrimType("int32"))
    store = ir.TensorStore(c, [i], ir.TensorLoad(a, [i]) + ir.TensorLoad(b, [i]))
    loop = ir.For(i, begin=0, end=LENGTH, step=1, kind=ir.ForKind.DEFAULT, body=store)
    function = tirx.Function([a, b, c], loop, ir.MissingType(), ir.DictAttrs({}))
    return ir.IRModule({ir.GlobalVar("main"): function})


def doubled(store: ir.TensorStore) -> ir.TensorStore:
    return ir.TensorStore(store.dest, store.indices, store.value * 2)


def double_stores(
    function: tirx.Function, module: ir.IRModule, context: transform.PassContext
) -> tirx.Function:
    """A pass, which makes the function store twice the value wherever it stores one."""
    rewritten: tirx.Function = ffi.structural_map(function, (ir.TensorStore, doubled))
    return rewritten


def main() -> None:
    double = tirx.transform.CreateFunctionPass(double_stores, transform.PassInfo(0, "double"))
    with transform.PassContext(opt_level=2):
        module = double(vector_add())
        compiled = compiler.compile_module(module)
    print(module)

    a = np.arange(LENGTH, dtype=np.float32)
    b, c = np.ones_like(a), np.empty_like(a)
    with tempfile.TemporaryDirectory() as folder:
        library = ffi.load_module(compiler.export_library(compiled, Path(folder, "add.so")))
        library.main(a, b, c)
    np.testing.assert_array_equal(c, (a + b) * 2)
    print(c[:4])


if __name__ == "__main__":
    main()
