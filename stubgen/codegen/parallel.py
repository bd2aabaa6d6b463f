"""Shares work among forked processes.

A process pool would outlive a killed parent, and needs semaphores, which a full disk can deny.
"""

from __future__ import annotations

import contextlib
import marshal
import os
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO, TypeVar

_Item = TypeVar("_Item")


def map_in_processes(work: Callable[[_Item], str], items: Sequence[_Item], most: int) -> list[str]:
    """The result for each item, from at most so many processes, of which this one is the first.

    It also does the share of any child that failed.
    """
    processors = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    count = max(1, min(most, processors))
    shares = [map(work, items[first::count]) for first in range(count)]  # none has started
    results = [""] * len(items)
    with contextlib.ExitStack() as children:
        pipes = [None, *(_start(share, children) for share in shares[1:])]
        for first, pipe in enumerate(pipes):
            try:
                results[first::count] = marshal.loads(pipe.read() if pipe else b"")
            except EOFError:
                results[first::count] = shares[first]
    return results


def _start(share: Iterable[str], children: contextlib.ExitStack) -> BinaryIO | None:
    assert sys.platform == "linux"  # elsewhere a fork is absent, or not safe
    try:
        reading, writing = os.pipe()
        reader = children.enter_context(os.fdopen(reading, "rb"))
        with os.fdopen(writing, "wb") as writer:
            if (child := os.fork()) == 0:
                try:
                    reader.close()
                    writer.write(marshal.dumps(list(share)))
                    writer.flush()
                finally:
                    os._exit(0)  # with no message, even after Ctrl-C: the parent reports
    except OSError:
        return None
    children.callback(os.waitpid, child, 0)
    children.callback(os.kill, child, signal.SIGKILL)
    return reader
