"""Timing whole processes, in turns."""

import os
import statistics
import subprocess
import sys
from typing import NamedTuple

# A child's peak memory counts that of its parent, so the parent has to be small.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6)
sys.exit(status != 0)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    spread: float = 0.0  # of the time: half the interquartile range, over the median


def measure(folder, *arguments, python=sys.executable, env=None):
    """Run Python with these arguments. It must exit with 0."""
    command = [sys.executable, "-S", "-c", STOPWATCH, python, *arguments]
    env = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return Cost(*map(float, done.stdout.split()[-2:]))


def take_turns(rounds, *sides):
    """The median cost of each side."""
    medians = []
    for costs in zip(*([side() for side in sides] for _ in range(rounds)), strict=True):
        median, spread = summary([cost.seconds for cost in costs])
        medians.append(Cost(median, max(cost.megabytes for cost in costs), spread))
    return medians


def summary(samples):
    """The median, and half the interquartile range as a part of it."""
    # Twice, so that a single sample works too.
    low, median, high = statistics.quantiles(samples * 2, n=4, method="inclusive")
    return median, (high - low) / 2 / median


def cache_bytecode_in(folder):
    """Let every side start from cached bytecode, as an installed program does."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = os.path.join(folder, "bytecode")
