"""The one tool of upstream's ``tvm_ffi.utils`` that TVM uses."""

from .native.file_lock import FileLock

__all__ = ["FileLock"]
