"""A copy of Apache TVM's own package, after `migrate` and no edit."""

import shutil

import pytest

from tests.support import lib_options, package_dir, run_python, stubgen

PROGRAM = """
import copy, pickle, sys
import numpy as np
import tvm
from tvm import relax, te, tirx

a = te.placeholder((4,), name="a")
function = te.create_prim_func([a, te.compute((4,), lambda i: a[i] * 2 + 1)])
schedule = tvm.s_tir.Schedule(function)
schedule.split(schedule.get_loops("compute")[0], [2, 2])
given, out = tvm.runtime.tensor(np.arange(4, dtype="float32")), tvm.runtime.empty((4,))
tvm.compile(tvm.script.from_source(schedule.mod.script()), "llvm")(given, out)
print(schedule.mod, repr(out), repr(tvm.cpu()), tvm.cpu().exist, function.params[1:])

@relax.expr_functor.mutator
class Negate(relax.PyExprMutator):
    def visit_call_(self, call):
        return relax.op.negative(call.args[0])

@tvm.transform.module_pass(opt_level=0)
def negate(module, context):
    return tvm.IRModule({"main": Negate(module).visit_expr(module["main"])})

builder, x = relax.BlockBuilder(), relax.Var("x", relax.TensorType((4,), "float32"))
with builder.function("main", [x]):
    builder.emit_func_output(relax.op.exp(x))
print(relax.VirtualMachine(tvm.compile(negate(builder.get()), "llvm"), tvm.cpu())["main"](given))
print(pickle.loads(pickle.dumps(tvm.target.Target("c"))))
noted = tirx.Var("noted", "int32")
noted.note = 1
print(copy.deepcopy(tvm.runtime.convert({noted: 1})))
try:
    tirx.Var("i", "int32") // tirx.Var("f", "float32")
except tvm.error.InternalError as error:
    print(error)
print("tvm_ffi" in sys.modules)
"""


@pytest.mark.dev_extra
@pytest.mark.release
def test_it_gives_the_same_answers_without_upstreams_run_time(tmp_path):
    *answers, has_upstream = run_python(PROGRAM, cwd=tmp_path).stdout.splitlines()
    assert has_upstream == "True" and "[-0. -1. -2. -3.]" in answers
    shutil.copytree(package_dir("tvm"), tmp_path / "tvm")
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "tvm"\nversion = "1"\n')
    libraries = lib_options("tvm/lib/libtvm_runtime.so", "tvm/lib/libtvm_compiler.so")
    done = stubgen("migrate", "tvm", *libraries, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert run_python(PROGRAM, cwd=tmp_path).stdout.splitlines() == [*answers, "False"]
    assert "files changed: 0" in stubgen("migrate", "tvm", *libraries, cwd=tmp_path).stdout
