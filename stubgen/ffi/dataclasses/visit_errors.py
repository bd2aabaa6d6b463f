"""What a ``__ffi_enrich_visit_error__`` hook gets and may return.

The hook is called as ``hook(error, root)`` on the root's type when a traversal fails. It returns
`error`, ``type(error)(kind, message, backtrace)`` or an exception. If it fails itself, there is a
RuntimeWarning and the error stays as it was.
"""

from __future__ import annotations

import traceback
import warnings
from collections.abc import Callable
from typing import Any

from ..native.errors import Error, _instantiate, _kind_of


class VisitError:
    """A failure in the shape of upstream's native error object, for which hooks are written."""

    def __init__(self, kind: str, message: str, backtrace: str = "") -> None:
        self.kind, self.message, self.backtrace = kind, message, backtrace
        self._exception: BaseException | None = None

    def py_error(self) -> BaseException:
        """The exception that the caller of the traversal gets."""
        if self._exception is None:
            self._exception = _instantiate(self.kind, self.message)
        return self._exception


def enriching(hook: Callable[[VisitError, Any], object]) -> Callable[..., BaseException]:
    def enrich(original: BaseException, root: object) -> BaseException:
        message = original.message if isinstance(original, Error) else str(original)
        frames = "".join(reversed(traceback.format_tb(original.__traceback__)))
        given = VisitError(_kind_of(original), message, frames)
        given._exception = original
        try:
            result = hook(given, root)
            if isinstance(result, VisitError):
                result = result.py_error()
            if not isinstance(result, BaseException):
                raise TypeError(f"it returned {result!r}, not an error")
        except Exception as failure:  # noqa: BLE001  # the library would drop it in silence
            name = f"{type(root).__name__}.__ffi_enrich_visit_error__"
            warnings.warn(f"{name} failed: {failure!r}", RuntimeWarning, stacklevel=1)
            return original
        if result is not original and result.__cause__ is None:
            result.__cause__ = original
        return result

    return enrich
