"""`register_error`, under the module name that it has in upstream's ``tvm_ffi``."""

from .native.errors import register_error

__all__ = ["register_error"]
