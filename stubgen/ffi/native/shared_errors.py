"""Giving upstream's ``tvm_ffi`` the error classes that are registered here."""

from __future__ import annotations

import sys


class _Sharing:
    """Also a finder that finds nothing, and so learns when the program imports ``tvm_ffi``."""

    def __init__(self) -> None:
        self._waiting: dict[str, type[BaseException]] = {}

    def offer(self, kind: str, cls: type[BaseException]) -> None:
        self._waiting[kind] = cls
        self._hand_over()
        if self._waiting and self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *rest: object) -> None:
        if name.startswith("tvm_ffi."):
            self._hand_over()

    def _hand_over(self) -> None:
        # Its module of errors registers the built-in ones as it is imported, so that comes first.
        register = getattr(sys.modules.get("tvm_ffi"), "register_error", None)
        while register and self._waiting:
            register(*self._waiting.popitem())


share_with_upstream = _Sharing().offer
