"""The class of every object's class. It takes the class bodies that were written for upstream."""

from __future__ import annotations

import sys
from abc import ABCMeta
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    _Base = ABCMeta
else:  # so that a class can also derive from an abstract class or a protocol
    _Base = type(Protocol)

_OFFSETS = {"__dict__": "__dictoffset__", "__weakref__": "__weakrefoffset__"}


class ObjectType(_Base):
    """Upstream's objects have no ``__dict__`` unless their ``__slots__`` ask. Ours all have one."""

    def __new__(
        mcs, name: str, bases: tuple[type, ...], body: dict[str, Any], /, **options: Any
    ) -> Any:
        body = {"__module__": sys._getframe(1).f_globals.get("__name__"), **body}  # as `type` does
        if slots := body.get("__slots__"):
            slots = [slots] if isinstance(slots, str) else [*slots]
            present = {s for s, at in _OFFSETS.items() if any(getattr(b, at) for b in bases)}
            body["__slots__"] = tuple(slot for slot in slots if slot not in present)
            if "__dict__" in slots:
                body["_any_attribute_"] = True
        return super().__new__(mcs, name, bases, body, **options)

    # Those of `ABCMeta` take several times as long.
    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__

    @property
    def __tvm_ffi_type_info__(cls: Any) -> Any:
        return cls._type_record_

    @__tvm_ffi_type_info__.setter
    def __tvm_ffi_type_info__(cls, record: Any) -> None:
        """Upstream's `register_object` sets this. It would go on to build half of each object."""
        sys.modules["tvm_ffi.core"]._rollback_py_class(record)
        raise TypeError(
            f"{cls.__name__} derives from a class of stubgen's, so tvm_ffi cannot make its objects; "
            "take register_object from stubgen.ffi, as `ffi-stubgen migrate` does for a package"
        )
