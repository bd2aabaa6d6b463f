"""`register_error`, under the module name that it has in upstream's ``tvm_ffi``."""

from . import _wait_for_package  # noqa: F401
from .values.errors import register_error

__all__ = ["register_error"]
