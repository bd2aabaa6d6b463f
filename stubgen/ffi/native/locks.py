"""The run time's locks, which cannot hold up the exit."""

from __future__ import annotations

import _thread
import ctypes
import os
import sys
from typing import Any

from .shutdown import shutdown


class ExitSafeLock(_thread.RLock):  # type: ignore[misc]
    """A re-entrant lock. Once Python has stopped the other threads, ``with`` does not wait for it."""

    __slots__ = ()


def process_lock(name: str) -> Any:
    """A lock that all copies of the run time share, as they share native objects."""
    lock: Any = vars(ctypes.pythonapi).setdefault(f"_tvm_ffi_{name}_lock", ExitSafeLock())
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lock._at_fork_reinit)
    return lock


def _stop_waiting_for_daemon_threads() -> None:
    """A daemon thread can be stopped while it holds a lock, and then never releases it."""
    is_finalizing = sys.is_finalizing  # the module's globals may go before the last finaliser

    def enter(lock: Any) -> None:
        lock.acquire(blocking=not is_finalizing())

    def leave(lock: Any, *error: object) -> None:
        if lock._is_owned():
            lock.release()

    # These are installed only at exit. Until then the inherited C methods are better: they are
    # quicker, and Ctrl-C cannot come between taking the lock and entering the block.
    cls: Any = ExitSafeLock
    cls.__enter__, cls.__exit__ = enter, leave


shutdown.actions.append(_stop_waiting_for_daemon_threads)
