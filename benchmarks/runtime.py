"""Times our run time, pure and accelerated, against upstream's: python benchmarks/runtime.py

Without the `frameworks` extra, the rows for PyTorch and JAX are left out. Each side is a process of
its own. They take turns, round by round, so that a slow moment of the machine falls on all alike.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from functools import partial
from pathlib import Path

from chart import draw
from processes import cache_bytecode_in, measure, summary, take_turns
from workloads import WORKLOADS

WORKER = Path(__file__).resolve().with_name("workloads.py")
OURS = {"pure": {"STUBGEN_PURE": "1"}, "accelerated": {"STUBGEN_PURE": "0"}}
SLICE_SECONDS = 0.02
START_UP = {
    "ours": "import bound; assert bound.add_one(1) == 2",
    "upstream": """
import tvm_ffi
tvm_ffi.libinfo.load_lib_ctypes("apache-tvm-ffi", "tvm_ffi_testing", "RTLD_LOCAL")
assert tvm_ffi.get_global_func("testing.add_one")(1) == 2
""",
}


class Worker:
    """A process that times one side's workloads on request."""

    def __init__(self, side, folder):
        self.process = subprocess.Popen(
            [sys.executable, WORKER, side],
            env={**os.environ, **OURS.get(side, {}), "PYTHONPATH": str(folder)},
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def nanoseconds(self, number, loops, is_baseline=False):
        print(number, int(is_baseline), loops, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            sys.exit("a worker failed; its error is above")
        return float(answer)


def bind_libraries(folder):
    """Generate `bound` for upstream's testing library, and `kernels` for kernels.cc."""
    measure(
        folder,
        "-m",
        "stubgen",
        "init",
        "bound",
        "--lib",
        "tvm_ffi:tvm_ffi_testing",
        "--prefix",
        "testing",
    )
    upstream = Path(importlib.util.find_spec("tvm_ffi").origin).parent
    compiler = ["c++", "-std=c++17", "-O2", "-shared", "-fPIC", f"-I{upstream}/include"]
    files = [WORKER.with_name("kernels.cc"), upstream / "lib/libtvm_ffi.so"]
    subprocess.run([*compiler, *files, "-o", folder / "libkernels.so"], check=True)
    shutil.copy(WORKER.with_name("kernels.toml"), folder / "schemas")
    measure(
        folder, "-m", "stubgen", "init", "kernels", "--lib", "libkernels.so", "--tensors", "caller"
    )


def time_workloads(folder, rounds):
    """For each workload, the median and spread of each side."""
    workers = {side: Worker(side, folder) for side in ("upstream", *OURS)}
    for number, workload in enumerate(WORKLOADS):
        sides = {side: partial(workers[side].nanoseconds, number) for side in OURS}
        if workload.against:
            sides |= {f"{side} baseline": partial(sides[side], is_baseline=True) for side in OURS}
        else:
            sides["upstream"] = partial(workers["upstream"].nanoseconds, number)
        loops = {
            s: int(SLICE_SECONDS * 1e9 / min(time(5), time(20))) + 1 for s, time in sides.items()
        }
        samples = {side: [] for side in sides}
        for _ in range(rounds):
            for side, time in sides.items():
                samples[side].append(time(loops[side]))
        yield workload, {side: summary(times) for side, times in samples.items()}
    for worker in workers.values():
        worker.process.communicate()


def lean_python(folder):
    """An interpreter that has stubgen and upstream, but neither NumPy nor ml_dtypes."""
    venv.create(folder / "lean", symlinks=True)
    (site,) = folder.glob("lean/lib/python*/site-packages")
    for name in ("stubgen", "tvm_ffi", "typing_extensions"):
        origin = Path(importlib.util.find_spec(name).origin)
        source = origin.parent if origin.name == "__init__.py" else origin
        for path in (source, *source.parent.glob("apache_tvm_ffi-*.dist-info")):
            if not (site / path.name).exists():
                (site / path.name).symlink_to(path)
    return folder / "lean/bin/python"


def time_start_up(folder, rounds):
    python = lean_python(folder)
    cache_bytecode_in(folder)
    sides = [lambda: measure(folder, "-c", START_UP["upstream"], python=python)]
    for env in OURS.values():
        sides.append(
            lambda env=env: measure(folder, "-c", START_UP["ours"], python=python, env=env)
        )
    take_turns(1, *sides)
    return dict(zip(("upstream", *OURS), take_turns(rounds, *sides), strict=True))


def row(work, results, unit):
    """Print a row of the table and return its ratios."""
    cells, ratios = [work], []
    for side in ("upstream", *OURS):
        if side not in results:
            cells.append("")
            continue
        value, spread = results[side]
        cells.append(
            f"{value:,.{0 if unit == 'ns' else 1}f} {unit}" + (f" ±{spread:.0%}" * bool(spread))
        )
    for side in OURS:
        ratios.append(
            results[side][0] / results.get(f"{side} baseline", results.get("upstream"))[0]
        )
        cells.append(f"{ratios[-1]:.2f}")
    print(f"| {' | '.join(cells)} |", flush=True)
    return work, ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--chart", type=Path, help="also draw the ratios in this SVG file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bind_libraries(folder)
        print("| Work | Upstream | Pure | Accelerated | Pure / upstream | Accelerated / upstream |")
        print("|---|--:|--:|--:|--:|--:|")
        timed = list(time_workloads(folder, options.rounds))
        rows = [row(workload.work, results, "ns") for workload, results in timed]
        costs = time_start_up(folder, options.rounds)
    times = {side: (cost.seconds * 1000, cost.spread) for side, cost in costs.items()}
    memory = {side: (cost.megabytes, 0) for side, cost in costs.items()}
    rows.append(row("import bindings and make one call", times, "ms"))
    rows.append(row("peak memory of that process", memory, "MB"))
    if options.chart:
        options.chart.write_text(draw([r for r in rows if "by position" not in r[0]], list(OURS)))


if __name__ == "__main__":
    main()
