"""What the declarations of a ``c/`` block need beyond ctypes."""

from .native.cdecl import Bits, CLibrary, MissingSymbolError, Unsupported
from .native.checked.c_functions import CFUNCTYPE, Prototype
from .native.checked.parameters import Address, const, handle
from .native.checked.records import Structure, Union

__all__ = [
    "CFUNCTYPE",
    "Address",
    "Bits",
    "CLibrary",
    "MissingSymbolError",
    "Prototype",
    "Structure",
    "Union",
    "Unsupported",
    "const",
    "handle",
]
