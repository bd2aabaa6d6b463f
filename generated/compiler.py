"""Compiles a TIRx module for the CPU, and writes the result as a shared library."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from stubgen import ffi

from . import codegen, ir, prim, tirx, transform
from .target import Target, WithHost
from .tirx import transform as passes

# The operators whose arguments, from this position on, have to be of the result's dtype.
_OF_ONE_DTYPE = {
    **dict.fromkeys(("prim.pow", "prim.fmod", "prim.atan2", "prim.hypot"), 0),
    **dict.fromkeys(("prim.copysign", "prim.nextafter", "prim.fma"), 0),
    "prim.if_then_else": 1,
}


def compile_module(module: ir.IRModule, target: Target | str = "llvm") -> ffi.Module:
    """Machine code for the module's functions. `module` itself does not change.

    The functions with a ``global_symbol`` attribute can be called from outside. If none has one,
    they all can, by their names in the module. The current `PassContext` applies.
    """
    if not isinstance(module, ir.IRModule):
        raise TypeError(
            f"expected an ir.IRModule, got {type(module).__name__}; "
            'put a function in one with `ir.IRModule({ir.GlobalVar("main"): function})`'
        )
    target = Target(target)
    if target.kind.name != "llvm":
        raise ValueError(
            f"cannot compile for the target {target.kind.name!r}: only 'llvm', for the CPU, is "
            "supported here; CUDA and the other targets need tvm_tirx.tirx.compile"
        )
    module = ffi.structural_map(_with_public_names(module), (ir.Call, _with_one_dtype))
    return codegen.Build(_lowering(target)(module), target)


def export_library(compiled: ffi.Module, path: str | os.PathLike[str]) -> Path:
    """Link what `compile_module` returned into a library, with the compiler ``$CC`` or ``cc``."""
    if compiled.kind != "llvm" or compiled.imports:
        raise ValueError("only a module as compile_module returns it can be exported here")
    library = Path(path).absolute()
    # Renaming leaves an older library whole, for those who have loaded it and if linking fails.
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        code, linked = Path(folder, "code.o"), Path(folder, library.name + ".new")
        compiled.write_to_file(code)
        linker = shlex.split(os.environ.get("CC") or "cc")
        command = [*linker, "-shared", "-o", str(linked), str(code), "-lm"]
        try:
            done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        except FileNotFoundError:
            remedy = "install a C compiler, or name one in the variable CC"
            raise FileNotFoundError(f"cannot link with {command[0]!r}; {remedy}") from None
        if done.returncode:
            raise RuntimeError(f"cannot link {library}:\n{done.stderr}{shlex.join(command)}")
        return linked.replace(library)


def _with_public_names(module: ir.IRModule) -> ir.IRModule:
    functions = dict(module.functions)
    if not functions or not all(isinstance(each, tirx.Function) for each in functions.values()):
        raise ValueError("the module must hold at least one function, and only tirx.Function")
    if not any("global_symbol" in each.attrs.dict for each in functions.values()):
        for name, function in functions.items():
            functions[name] = function.with_attr("global_symbol", name.name_hint)
    for name, function in functions.items():
        if "global_symbol" not in function.attrs.dict and _takes_tensors(function):
            raise ValueError(
                f"TIRx cannot compile {name.name_hint!r}, a private function that takes tensors; "
                'make it public with `function.with_attr("global_symbol", name)`'
            )
    return ir.IRModule(functions, module.attrs, module.global_infos)


def _takes_tensors(function: ir.BaseFunc) -> bool:
    params = function.params if isinstance(function, tirx.Function) else ()
    return any(isinstance(param.ty, tirx.TensorType) for param in params)


def _with_one_dtype(call: ir.Call) -> ir.Call:
    """TIRx does not check these calls, and would hand float32 bits to a function of float64."""
    if not isinstance(call.op, ir.Op) or call.op.name not in _OF_ONE_DTYPE:
        return call
    args = list(call.args)
    for position in range(_OF_ONE_DTYPE[call.op.name], len(args)):
        arg, given, wanted = args[position], args[position].ty, call.ty
        if not (isinstance(given, ir.PrimType) and isinstance(wanted, ir.PrimType)):
            return call
        if given.dtype == wanted.dtype:
            continue
        if not isinstance(arg, ir.IntImm | ir.FloatImm):
            raise TypeError(
                f"{call.op.name} gives {wanted.dtype} here, but its argument `{arg}` is "
                f"{given.dtype}; convert its arguments to one dtype with `astype`, or pass that "
                "dtype's `ir.PrimType` as the first argument of `ir.Call`"
            )
        args[position] = prim.Cast(wanted.dtype.with_lanes(1), arg.value).value.astype(wanted)
    return ir.Call(call.ty, call.op, args, call.attrs, call.ty_args, call.loc)


def _lowering(target: Target) -> transform.Pass:
    """The passes that bring a function from tensors and loops down to what LLVM is given."""
    config = transform.PassContext.current().config
    steps = [
        passes.BindTarget(WithHost(target, target)),
        passes.TileDispatch(),
        passes.LowerTensorLayouts(),
        passes.StmtSimplify(),
        passes.FlattenTensor(),
        passes.NarrowDataType(32),
        passes.VectorizeLoop(not config.get("tirx.disable_vectorize")),
        passes.UnrollLoop(),
        passes.StmtSimplify(),
        *([] if config.get("tirx.disable_cse_tir") else [passes.CommonSubexprElim()]),
        passes.VerifyMemory(),
        passes.AnnotateEntryFunc(),
        passes.SplitHostDevice(),
        passes.BF16ComputeLegalize(),
        passes.FP8ComputeLegalize(),
        passes.MakePackedAPI(),
        passes.FP8StorageLegalize(),
        passes.BF16StorageLegalize(),
        passes.LowerTVMBuiltin(),
        passes.LowerIntrin(),
    ]
    return transform.Sequential(steps, name="lower")
