"""Making a thread wait for a class whose module another thread is still importing.

A class is registered before its ``class`` statement has finished. At that point its metaclass and
decorators have work left to do, and the names that its methods use may not be defined yet.
"""

from __future__ import annotations

import sys
import time
from types import FrameType, ModuleType

from ..cpython import is_being_imported

# The wait has a limit because the module's own code may be waiting for the thread that needs the
# class. Python's import lock has no limit, so using it would deadlock.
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
