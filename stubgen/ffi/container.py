"""The containers, under the module name that they have in upstream's ``tvm_ffi``."""

from .builtin.mappings import Dict, Map
from .builtin.sequences import Array, List

__all__ = ["Array", "Dict", "List", "Map"]
