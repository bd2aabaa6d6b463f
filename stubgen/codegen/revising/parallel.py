"""Shares work among forked processes.

A process pool would outlive a killed parent, and needs semaphores, which a full disk can deny.
"""

from __future__ import annotations

import contextlib
import marshal
import os
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

_Share = TypeVar("_Share")


def processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


def map_in_processes(
    work: Callable[[_Share], list[str]], shares: Sequence[_Share]
) -> list[list[str]]:
    """The result for each share. This process does the first, and any that a child failed at."""
    with contextlib.ExitStack() as children:
        pipes = [None, *(_start(work, share, children) for share in shares[1:])]
        results = []
        for share, pipe in zip(shares, pipes, strict=True):
            try:
                result = marshal.loads(pipe.read() if pipe else b"")
            except EOFError:
                result = None
            results.append(work(share) if result is None else result)
        return results


def _start(
    work: Callable[[_Share], list[str]], share: _Share, children: contextlib.ExitStack
) -> BinaryIO | None:
    try:
        reading, writing = os.pipe()
        reader = children.enter_context(os.fdopen(reading, "rb"))
        with os.fdopen(writing, "wb") as writer:
            if (child := os.fork()) == 0:
                try:
                    reader.close()
                    writer.write(marshal.dumps(work(share)))
                    writer.flush()
                finally:
                    os._exit(0)  # in silence, after Ctrl-C too: the parent does the talking
    except OSError:
        return None
    children.callback(os.waitpid, child, 0)
    children.callback(os.kill, child, signal.SIGKILL)
    return reader
