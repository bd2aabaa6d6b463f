"""Times calls from two threads against one: python benchmarks/threads.py

It needs NumPy and two free cores. Each thread does the same work, so 2.0 is perfect scaling, and
with a GIL 1.0 is the most that a short call can reach.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
import timeit

from processes import measure, summary

SIDES = {"upstream": {}, "pure": {"STUBGEN_PURE": "1"}, "accelerated": {"STUBGEN_PURE": "0"}}
SLICE_SECONDS = 0.05
WORK = {
    "call with an int": "add_one(1)",
    "call with three NumPy arrays": "nop(a, a, a)",
    "construct and drop an object": "TestIntPair(1, 2)",
    "a callback into Python": "apply(increment, 1)",
    "append to a `List` and pop": "items.append(1) or items.pop()",
}


def names_of(side):
    """What one thread's statements refer to. The threads share the functions, but no values."""
    import numpy

    functions = ("add_one", "nop", "apply")
    if side == "upstream":
        import tvm_ffi as ffi
        import tvm_ffi.testing as bound

        names = {name: ffi.get_global_func(f"testing.{name}") for name in functions}
    else:
        import bound

        from stubgen import ffi

        assert ffi.ACCELERATED == (side == "accelerated"), "build the accelerator first"
        names = {name: getattr(bound, name) for name in functions}
    names |= {"TestIntPair": bound.TestIntPair, "a": numpy.zeros(16), "items": ffi.List([])}
    return names | {"increment": lambda number: number + 1}


def seconds(side, statement, loops, thread_count):
    start = threading.Barrier(thread_count + 1)

    def run():
        timer = timeit.Timer(statement, globals=names_of(side))
        start.wait()
        timer.timeit(loops)

    threads = [threading.Thread(target=run) for _ in range(thread_count)]
    for thread in threads:
        thread.start()
    start.wait()
    began = time.perf_counter()
    for thread in threads:
        thread.join()
    return time.perf_counter() - began


def time_side(side, rounds):
    """Prints, for each kind of work, how many times as many calls two threads make as one."""
    names = names_of(side)
    assert not getattr(sys, "_is_gil_enabled", bool)() or "free-threading" not in sys.version
    for statement in WORK.values():
        timer = timeit.Timer(statement, globals=names)
        loops = int(SLICE_SECONDS * 1000 / min(timer.repeat(3, 1000))) + 1
        gains = [
            2 * seconds(side, statement, loops, 1) / seconds(side, statement, loops, 2)
            for _ in range(rounds)
        ]
        print("{:.2f} ±{:.0%}".format(*summary(gains)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        return time_side(options.side, options.rounds)
    columns = []
    with tempfile.TemporaryDirectory() as folder:
        init = ("init", "bound", "--lib", "tvm_ffi:tvm_ffi_testing", "--prefix", "testing")
        measure(folder, "-m", "stubgen", *init)
        for side, variables in SIDES.items():
            command = [sys.executable, __file__, f"--side={side}", f"--rounds={options.rounds}"]
            env = {**os.environ, **variables, "PYTHONPATH": folder}
            columns.append(subprocess.check_output(command, env=env, text=True).splitlines())
    print("| Work | Upstream | Pure | Accelerated |\n|---|--:|--:|--:|")
    for cells in zip(WORK, *columns, strict=True):
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
