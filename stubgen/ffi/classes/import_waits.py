"""Keeping a class from other threads until its module has run to the end.

A class is registered in the middle of its own statement. Its metaclass, its decorators and the
names that its methods use all come later.
"""

from __future__ import annotations

import sys
import time
from types import FrameType, ModuleType

from ..cpython import is_being_imported

# Python's import lock would wait for ever if the module in turn waits for the thread.
PATIENCE_SECONDS = 2.0
_deadlines: dict[str, float] = {}


def wait_for_modules_of(cls: type) -> None:
    """Let other threads finish importing the modules of a class and of its bases."""
    for name in [each.__module__ for each in cls.__mro__]:
        module = sys.modules.get(name)
        if module and is_being_imported(module) and not _runs_on_this_thread(module):
            deadline = _deadlines.setdefault(name, time.monotonic() + PATIENCE_SECONDS)
            while is_being_imported(module) and time.monotonic() < deadline:
                time.sleep(0.001)


def _runs_on_this_thread(module: ModuleType) -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_globals is vars(module) and frame.f_code.co_name == "<module>"):
        frame = frame.f_back
    return frame is not None
