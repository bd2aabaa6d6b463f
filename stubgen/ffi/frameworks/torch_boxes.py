"""Native objects as arguments of torch's operators, which take them only in a box."""

from __future__ import annotations

import functools
import sys
import types
from typing import Any

from ..objects.references import ObjectRef


def box_type() -> str | None:
    """Its name in an operator's schema, or None for a torch that is too old to have such types."""
    if not hasattr(sys.modules["torch"], "_opaque_base"):
        return None
    return str(sys.modules["torch._library.opaque_object"].get_opaque_type_name(_box_class()))


def boxed(value: object) -> Any:
    box = object.__new__(_box_class())
    box.value = value
    return box


class _Boxing:
    """torch.compile must get a box from outside its graph. It runs what looks built in."""

    __class__ = types.BuiltinFunctionType  # type: ignore[assignment]
    __call__ = staticmethod(boxed)


@functools.cache
def _box_class() -> Any:
    base: Any = sys.modules["torch"]._opaque_base.OpaqueBase

    class Box(base):  # type: ignore[misc]
        __qualname__ = "Box"

        def __tvm_ffi_value__(self) -> Any:
            return self.value

        def __reduce__(self) -> tuple[Any, ...]:
            return boxed, (self.value,)

        def __deepcopy__(self, memo: object) -> Any:
            return self  # torch copies a graph's constants, and the object is to stay the same

    sys.modules["torch._library.opaque_object"].register_opaque_type(Box, typ="reference")
    setattr(ObjectRef, "_torch_box_", property(_Boxing()))  # noqa: B010
    return Box
