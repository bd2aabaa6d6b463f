"""The TVM FFI object system at run time."""

from .libraries import load_library

__all__ = ["load_library"]
