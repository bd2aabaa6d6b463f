"""What the declarations of a ``c/`` block need beyond ctypes."""

from .native.cdecl import Bits, CLibrary, MissingSymbolError, Prototype, Unsupported, const

__all__ = ["Bits", "CLibrary", "MissingSymbolError", "Prototype", "Unsupported", "const"]
