"""Compile a kernel with TVM, link it into a minrpc server, and call it over pipes.

Needs the `tvm` extra and a C++ compiler. Give a path to keep the server there.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import tvm
from tvm import te

from stubgen.loaders import minrpc


def build(server: Path) -> None:
    length = te.var("length")
    a, b = te.placeholder((length,), name="a"), te.placeholder((length,), name="b")
    total = te.compute((length,), lambda i: a[i] + b[i], name="total")
    add = te.create_prim_func([a, b, total]).with_attr("global_symbol", "add")
    # A system library registers its kernels when the program starts.
    module = tvm.IRModule({"add": add}).with_attr("system_lib_prefix", "")
    tvm.compile(module, target="llvm").export_library(server, fcompile=minrpc.with_minrpc("c++"))


def call(server: Path) -> None:
    a, b = np.arange(4, dtype="float32"), np.full(4, 0.5, dtype="float32")
    with minrpc.connect(server) as session:
        total = session.empty(4, "float32")
        session["add"](session.upload(a), session.upload(b), total)
        print(np.from_dlpack(session.download(total)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(sys.argv[1] if len(sys.argv) > 1 else f"{folder}/server")
        build(path)
        call(path)
