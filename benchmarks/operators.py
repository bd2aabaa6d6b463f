"""Times a kernel with a contract against the ways around one: python benchmarks/operators.py

It needs the `frameworks` extra. The kernel does nothing, and has three tensors of which it writes
one. The two sides of a row take turns in one process.
"""

import argparse
import contextlib
import importlib
import statistics
import sys
import tempfile
import timeit
from pathlib import Path

import jax
import torch
import tvm_ffi
from runtime import SLICE_SECONDS, bind_libraries

CALLS_IN_GRAPH = 16
# The work, its context, our statement, what it is compared with, and that one's statement.
ROWS = [
    ("no contract, `inference_mode`", torch.inference_mode, "bare(out, x, w)", "upstream", "up(out, x, w)"),
    ("no contract, grad mode", torch.enable_grad, "bare(out, x, w)", "upstream", "up(out, x, w)"),
    ("checked, `inference_mode`", torch.inference_mode, "norm(x, w, out=out)", "upstream, unchecked", "up(out, x, w)"),
    ("checked, grad mode", torch.enable_grad, "norm(x, w, out=out)", "upstream, unchecked", "up(out, x, w)"),
    ("checked, eager", torch.enable_grad, "norm(x, w, out=out)", "`Library.define` and `impl`", "by_hand(out, x, w)"),
    ("allocating", torch.enable_grad, "norm(x, w)", "upstream after `empty_like`", "up(torch.empty_like(x), x, w)"),
    ("on a parameter, recorded", torch.enable_grad, "norm(x, parameter)", "`torch.library.custom_op`", "custom(x, parameter)"),
    ("a compiled graph of one call", torch.enable_grad, "ours_1(out, x, w)", "`Library.define` and `impl`", "hand_1(out, x, w)"),
    (f"a compiled graph of {CALLS_IN_GRAPH} calls", torch.enable_grad, "ours_n(out, x, w)", "`Library.define` and `impl`", "hand_n(out, x, w)"),
    ("JAX, eager, allocating", contextlib.nullcontext, "norm(j, k)", "`x * weight`", "(j * k).block_until_ready()"),
    ("JAX, under `jit`", contextlib.nullcontext, "jitted(j, k).block_until_ready()", "`x * weight`", "product(j, k).block_until_ready()"),
]  # fmt: skip


def names_for(folder):
    sys.path.insert(0, str(folder))
    kernels = importlib.import_module("kernels")
    norm, up = kernels.norm, tvm_ffi.load_module(str(folder / "libkernels.so"))["norm"]
    library = torch.library.Library("by_hand", "DEF")
    library.define("norm(Tensor(a!) out, Tensor x, Tensor weight) -> ()")
    library.impl("norm", up, "CPU")
    torch.library.register_fake("by_hand::norm", lambda *args: None, lib=library)
    by_hand = torch.ops.by_hand.norm.default

    @torch.library.custom_op("by_hand::custom", mutates_args=())
    def custom(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        up(out := torch.empty_like(x), x, weight)
        return out

    def ours(out, x, w, count):
        for _ in range(count):
            norm(x, w, out=out)

    def hand(out, x, w, count):
        for _ in range(count):
            by_hand(out, x, w)

    graphs = {
        "ours_1": lambda out, x, w: ours(out, x, w, 1),
        "hand_1": lambda out, x, w: hand(out, x, w, 1),
        "ours_n": lambda out, x, w: ours(out, x, w, CALLS_IN_GRAPH),
        "hand_n": lambda out, x, w: hand(out, x, w, CALLS_IN_GRAPH),
    }
    return {
        **{name: torch.compile(graph, fullgraph=True) for name, graph in graphs.items()},
        "norm": norm,
        "bare": kernels.bare_norm,
        "up": up,
        "library": library,
        "by_hand": by_hand,
        "custom": custom,
        "torch": torch,
        "out": torch.zeros(4, 16),
        "x": torch.zeros(4, 16),
        "w": torch.zeros(16),
        "parameter": torch.nn.Parameter(torch.zeros(16)),
        "j": jax.numpy.zeros((4, 16)),
        "k": jax.numpy.zeros(16),
        "jitted": jax.jit(norm),
        "product": jax.jit(lambda x, weight: x * weight),
    }


def microseconds(statements, names, rounds):
    timers = [timeit.Timer(statement, globals=names) for statement in statements]
    for timer in timers:
        timer.timeit(5)  # which compiles
    loops = [int(SLICE_SECONDS / timer.timeit(20) * 20) + 1 for timer in timers]
    pairs = list(zip(timers, loops, strict=True))
    samples = [[timer.timeit(n) / n * 1e6 for timer, n in pairs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=41)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        bind_libraries(Path(scratch))
        names = names_for(Path(scratch))
        print("| Call | Ours | Against | Its time | Ratio |\n|---|--:|---|--:|--:|")
        for work, context, ours, title, theirs in ROWS:
            with context():
                first, second = microseconds([ours, theirs], names, rounds)
            print(f"| {work} | {first:.2f} µs | {title} | {second:.2f} µs | {first / second:.2f} |")


if __name__ == "__main__":
    main()
