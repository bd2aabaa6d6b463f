"""Measures what each use of CPython's internals buys the ctypes engine: python benchmarks/internals.py

Each measurement runs twice: as it is, and with the run time taking the interpreter for an unknown
one, so that it uses the plain ways.
"""

import os
import subprocess
import sys

SETUP = """
import signal, sys, timeit
if sys.argv[1] == "plain":
    sys.implementation.name = "unknown"
from stubgen import ffi
from stubgen.ffi import cpython

ffi.load_library("tvm_ffi:tvm_ffi_testing")
echo, array, content = ffi.get_global_func("testing.echo"), ffi.Array([1]), b"eighteen bytes ..."
new_buffer = cpython.buffer_factory(16)

def nanoseconds(statement):
    return f"{min(timeit.repeat(statement, globals=globals(), number=20000, repeat=15)) / 2e-5:.0f} ns"

def lost_interrupts():
    lost = []
    sys.unraisablehook = lost.append
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for trial in range(1000):
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.0005)
            before = len(lost)
            while len(lost) == before:
                echo(array)
        except KeyboardInterrupt:
            pass
    return f"{len(lost)} in 1,000"
"""
MEASUREMENTS = {
    "a bytes object as the buffer for a result": "nanoseconds('new_buffer()')",
    "the address of a bytes object, from its `id`": "nanoseconds('cpython.address_of_bytes(content)')",
    "`gc.is_finalized` in a finaliser: an object in and out": "nanoseconds('echo(array)')",
    "a finaliser whose first instruction checks no signals: how often Ctrl-C is lost": "lost_interrupts()",
}


def measure(expression, mode):
    command = [sys.executable, "-c", f"{SETUP}\nprint({expression})", mode]
    env = {**os.environ, "STUBGEN_PURE": "1"}
    return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout


if __name__ == "__main__":
    print("| Use | With it | The plain way |\n|---|--:|--:|")
    for use, expression in MEASUREMENTS.items():
        cells = (measure(expression, mode).strip() for mode in ("internals", "plain"))
        print(f"| {use} | {' | '.join(cells)} |", flush=True)
