"""The moment at which native code must stop entering Python: after the last `atexit` handler."""

from __future__ import annotations

import atexit
from collections.abc import Callable

EXIT_WAIT_SECONDS = 0.5
"""How long the exit waits for a thread that may never go on."""


class _Shutdown:
    def __init__(self) -> None:
        self.begun = False
        self.actions: list[Callable[[], None]] = []


class _LastExitHandler:
    """`atexit` drops its handlers only when all have run, so this finaliser follows them all."""

    called = False

    def __call__(self) -> None:
        self.called = True

    def __del__(self) -> None:
        if self.called:
            shutdown.begun = True
            for action in shutdown.actions:
                action()


shutdown = _Shutdown()
atexit.register(_LastExitHandler())
