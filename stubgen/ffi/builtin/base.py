"""What the generated blocks in this folder know as ``ffi``. `stubgen.ffi` itself imports them."""

from ..abi import TVMFFIObject as ObjectHeader
from ..classes.declarations import native
from ..classes.functions import Function
from ..classes.lazy_modules import lazy_module
from ..classes.objects import ObjectRef, structural_equal
from ..classes.packages import Package
from ..values.memory import AnyCell
from .hints import IntLike
from .mappings import Dict
from .sequences import Array, List

__all__ = [
    "AnyCell",
    "Array",
    "Dict",
    "Function",
    "IntLike",
    "List",
    "ObjectHeader",
    "ObjectRef",
    "Package",
    "lazy_module",
    "native",
    "structural_equal",
]
