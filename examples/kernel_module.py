"""Compile a parallel kernel with TIRx, run it and unload it. Needs the `tirx` extra and NumPy."""

import tempfile
from pathlib import Path

import numpy
import tvm_tirx
from tvm_tirx.script import tirx as T

from stubgen.generated import runtime
from stubgen.loaders import DsoModule


@T.function
def double(a: T.Tensor((8,), "float32"), b: T.Tensor((8,), "float32")):
    for i in T.parallel(8):
        b[i] = a[i] * T.float32(2)


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "double.so")
    tvm_tirx.tirx.compile(double, target="llvm").export_library(str(path))

    # Compiled kernels want data that is aligned to 64 bytes, as that of `empty` is.
    a, b = runtime.empty((8,)), runtime.empty((8,))
    numpy.from_dlpack(a)[:] = range(8)

    module = DsoModule(path)
    module["double"](a, b)
    print(numpy.from_dlpack(b))

    del module
    print("still mapped:", path.name in Path("/proc/self/maps").read_text())
