"""Times a moved copy of Apache TVM against the installed one: python benchmarks/moved_tvm.py

It needs apache-tvm. Both sides run the same code: only the run time below TVM's Python differs.
"""

import argparse
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from processes import cache_bytecode_in, measure

SCRIPT = """
@T.prim_func(s_tir=True)
def matmul(A: T.Buffer((64, 64)), B: T.Buffer((64, 64)), C: T.Buffer((64, 64))):
    for i, j, k in T.grid(64, 64, 64):
        with T.sblock("C"):
            vi, vj, vk = T.axis.remap("SSR", [i, j, k])
            with T.init():
                C[vi, vj] = T.float32(0)
            C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]
"""


def workloads():
    import tvm
    from tvm import relax, tirx
    from tvm.script import tirx as T

    def expression():
        x = total = tirx.Var("x", "int32")
        for number in range(1, 100):
            total = tirx.Add(total, x * number) // 2
        return total

    def depth(node):
        return 1 + max(depth(node.a), depth(node.b)) if hasattr(node, "a") else 0

    def model():
        builder, value = relax.BlockBuilder(), relax.Var("x", relax.TensorType((4, 4), "float32"))
        with builder.function("main", [value]):
            for _ in range(20):
                value = builder.emit(relax.op.nn.relu(relax.op.matmul(value, value)))
            builder.emit_func_output(value)
        return builder.get()

    @relax.expr_functor.mutator
    class ToGelu(relax.PyExprMutator):
        def visit_call_(self, call):
            call = self.visit_expr_post_order(call)
            return relax.op.nn.gelu(call.args[0]) if call.op.name == "relax.nn.relu" else call

    def schedule():
        plan = tvm.s_tir.Schedule(tvm.script.from_source(SCRIPT, {"T": T}))
        i, j, k = plan.get_loops(plan.get_sblock("C"))
        plan.reorder(*plan.split(i, [None, 8]), k, j)

    built, module = expression(), model()
    return {
        "build expressions": expression,
        "read their fields": lambda: depth(built),
        "build a Relax function": model,
        "run a pass written in Python": lambda: ToGelu(module).visit_expr(module["main"]),
        "legalise it, through TE": lambda: relax.transform.LegalizeOps()(module),
        "parse TVMScript and schedule it": schedule,
    }


def time_side():
    """Prints the least processor time that each workload took."""
    best = {}
    for name, work in workloads().items():
        samples, end = [], time.process_time() + 0.4
        while (start := time.process_time()) < end or len(samples) < 3:
            work()
            samples.append(time.process_time() - start)
        best[name] = min(samples)
    print(json.dumps(best))


def moved_copy(folder):
    installed = importlib.util.find_spec("tvm").submodule_search_locations[0]
    shutil.copytree(installed, folder / "tvm", ignore=shutil.ignore_patterns("__pycache__"))
    libraries = [f"--lib=tvm/lib/libtvm_{name}.so" for name in ("runtime", "compiler")]
    measure(folder, "-m", "stubgen", "migrate", "tvm", *libraries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--side", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        return time_side()
    with tempfile.TemporaryDirectory() as folder:
        cache_bytecode_in(folder)
        moved_copy(Path(folder))
        command = [sys.executable, __file__, "--side"]
        sides = [os.environ, {**os.environ, "PYTHONPATH": folder}]
        rounds = [
            [json.loads(subprocess.check_output(command, env=env)) for env in sides]
            for _ in range(options.rounds)
        ]
    print("| TVM's IR | upstream | moved | ratio |\n|---|--:|--:|--:|")
    for name in rounds[0][0]:
        theirs, ours = (min(each[side][name] for each in rounds) for side in (0, 1))
        print(f"| {name} | {theirs * 1e3:.2f} ms | {ours * 1e3:.2f} ms | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
