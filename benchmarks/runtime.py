"""Times our run time, pure and accelerated, against upstream's: python benchmarks/runtime.py

Each side is a process of its own. They take turns, round by round, so that a slow moment of the
machine falls on all alike.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from chart import draw
from processes import cache_bytecode_in, measure, summary, take_turns
from workloads import WORKLOADS

WORKER = Path(__file__).with_name("workloads.py")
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
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def nanoseconds(self, number, loops):
        print(number, loops, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            sys.exit("a worker failed; its error is above")
        return float(answer)


def time_workloads(folder, rounds):
    """For each workload, the median and spread of each side."""
    workers = {side: Worker(side, folder) for side in ("upstream", *OURS, "floor")}
    for number, workload in enumerate(WORKLOADS):
        sides = {s: w for s, w in workers.items() if s != "floor" or number == 0}
        loops = {
            s: int(SLICE_SECONDS * 1e9 / w.nanoseconds(number, 20)) + 1 for s, w in sides.items()
        }
        samples = {side: [] for side in sides}
        for _ in range(rounds):
            for side, worker in sides.items():
                samples[side].append(worker.nanoseconds(number, loops[side]))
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


def row(work, results, unit, targets):
    """Print a row of the table and return its ratios."""
    cells, ratios = [work], []
    for side in ("upstream", *OURS):
        value, spread = results[side]
        cells.append(
            f"{value:,.{0 if unit == 'ns' else 1}f} {unit}" + (f" ±{spread:.0%}" * bool(spread))
        )
    for side, target in zip(OURS, targets, strict=True):
        ratios.append(results[side][0] / results["upstream"][0])
        verdict = (
            "" if target is None else f" ({'≤' if ratios[-1] <= target else 'MISSED'} {target})"
        )
        cells.append(f"{ratios[-1]:.2f}{verdict}")
    print(f"| {' | '.join(cells)} |", flush=True)
    return work, ratios


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--chart", type=Path, help="also draw the ratios in this SVG file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        library = ("--lib", "tvm_ffi:tvm_ffi_testing", "--prefix", "testing")
        measure(folder, "-m", "stubgen", "init", "bound", *library)
        print("| Work | Upstream | Pure | Accelerated | Pure / upstream | Accelerated / upstream |")
        print("|---|--:|--:|--:|--:|--:|")
        timed = list(time_workloads(folder, options.rounds))
        rows = [row(workload.work, results, "ns", workload.targets) for workload, results in timed]
        costs = time_start_up(folder, options.rounds)
    times = {side: (cost.seconds * 1000, cost.spread) for side, cost in costs.items()}
    memory = {side: (cost.megabytes, 0) for side, cost in costs.items()}
    rows.append(row("import bindings and make one call", times, "ms", (0.4, 0.4)))
    rows.append(row("peak memory of that process", memory, "MB", (0.7, 0.7)))
    (floor, spread), pure = timed[0][1]["floor"], timed[0][1]["pure"][0]
    verdict = "≤" if pure / floor <= 2.5 else "MISSED"
    print(
        f"\nThe floor, a bare ctypes call with its arguments ready, takes {floor:.0f} ns "
        f"±{spread:.0%}. The pure call with an int takes {pure / floor:.2f} times that ({verdict} 2.5)."
    )
    if options.chart:
        options.chart.write_text(draw(rows, list(OURS)))


if __name__ == "__main__":
    main()
