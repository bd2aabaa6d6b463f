"""Locks that a forked child can still take."""

from __future__ import annotations

import _thread
import os
from typing import Any


def fork_safe_lock() -> Any:
    """A re-entrant lock that starts free in a child, where its holder's thread does not exist."""
    lock: Any = _thread.RLock()
    os.register_at_fork(after_in_child=lock._at_fork_reinit)
    return lock
