"""The base class of all references to native objects."""

from __future__ import annotations

import copy
import copyreg
import ctypes
import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Never, Self, TypeVar, cast

from ..engine.current import BARE, Handle, call_core, call_keeping_gil
from ..engine.values.decode import borrow
from ..engine.values.scope import Scope
from ..native import abi
from ..native.memory import header_at
from . import attributes, comparison, pickles, states
from .comparison import is_handle
from .deep_copies import DeepCopy, copy_function
from .fields import declaration
from .hand_constructors import become
from .metaclass import ObjectType
from .reflection import type_of
from .upstream import to_upstream

_T = TypeVar("_T", bound="ObjectRef")

PYTHON_CLASSES: dict[str, type[ObjectRef]] = {}
"""The classes of the types that were defined in Python, by type key."""
SCOPES: dict[str | None, Scope] = {}
"""The scope of each package, by the module that declares it. None is for no package."""


class ObjectRef(Handle, metaclass=ObjectType):
    """A counted reference to a native object, which lives as long as any reference does."""

    if TYPE_CHECKING:
        # A `declarations.NativeType`. Were it annotated as Any, pyright would take every method
        # that it decorates for Any too.
        _type_ = cast(Any, None)
        Obj: ClassVar[type[ctypes.Structure]]
    else:  # type checkers would allow any attribute
        __setattr__ = attributes.set_attribute

    _any_attribute_ = False  # a hand-written class sets it to take those that it does not annotate
    _is_registered_ = False  # by `register_object`, or it descends from a class that is

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "_type_" in vars(cls):
            cls._type_.attach(cls)

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        if not args and not kwargs and self._is_constructed_:
            return  # `super().__init__()` in a type that is defined in Python
        raise TypeError(
            f"{type(self).__name__} has no constructor; get one from a function that returns it"
        )

    def __ffi_init__(self, *args: Any, **kwargs: Any) -> None:
        """Run the library's constructor, from a hand-written ``__init__``."""
        self._type_.construct(self, args, kwargs)

    def same_as(self, other: object) -> bool:
        """Whether both refer to one native object."""
        if isinstance(other, Handle):
            return self._handle_ == other._handle_
        address = getattr(type(other), "__chandle__", None)  # upstream's objects have it too
        return address is not None and self._handle_ == address(other)

    if not TYPE_CHECKING:  # which leaves the name free for a field called "is"
        is_ = same_as

    def __init_handle_by_constructor__(self, constructor: Callable[..., Any], *args: Any) -> None:
        """In an ``__init__``: refer to the object that the call gives, and keep this class."""
        made = constructor(*args)
        if type(made) is type(self):
            self._share_(made)
        else:
            become(self, made)

    def __move_handle_from__(self, other: ObjectRef) -> None:
        """In an ``__init__``: refer to the same object as `other`, which keeps it too."""
        become(self, other)

    def _move(self) -> Self:
        """The object itself: no argument is ever moved, so Python keeps what it passes."""
        return self

    def __chandle__(self) -> int:
        """The address of the native object; `Obj.from_address` takes it."""
        return self._handle_

    def __tvm_ffi_object__(self) -> object:
        """The same object as upstream's ``tvm_ffi`` sees it. Upstream calls this."""
        return to_upstream(self)

    def __repr__(self) -> str:
        if not self._is_constructed_:
            return f"<uninitialised {type(self).__name__}>"
        return str(call_core("ffi.ReprPrint", BARE, self))

    def __eq__(self, other: object) -> bool:
        return comparison.equal(self, other)  # type: ignore[no-any-return]

    def __hash__(self) -> int:
        return comparison.hash_of(self)

    def __lt__(self, other: Self) -> bool:
        return comparison.ordered("lt", self, other)  # type: ignore[no-any-return]

    def __le__(self, other: Self) -> bool:
        return comparison.ordered("le", self, other)  # type: ignore[no-any-return]

    def __gt__(self, other: Self) -> bool:
        return comparison.ordered("gt", self, other)  # type: ignore[no-any-return]

    def __ge__(self, other: Self) -> bool:
        return comparison.ordered("ge", self, other)  # type: ignore[no-any-return]

    def __getstate__(self) -> Any:
        """The Python attributes. With a ``__setstate__`` too, a class gives its whole state."""
        return attributes.python_state(self)

    def __copy__(self) -> Self:
        if _supplies_state(self):
            empty: Self = Handle.__new__(_lasting_class(self))
            return _with_state(empty, self.__getstate__())
        return native_copy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if _supplies_state(self):
            memo[id(self)] = Handle.__new__(_lasting_class(self))
        else:
            self._copy_fields_(memo)
        copied: Self = _with_state(memo[id(self)], copy.deepcopy(self.__getstate__(), memo))
        return copied

    def _copy_fields_(self, memo: dict[int, Any]) -> None:
        """Put a deep copy into the memo, as yet without Python attributes."""
        copier = DeepCopy(self._scope_[None], memo)
        try:
            memo[id(self)] = _like(self, copier.start(self))
            copier.finish()
        except (RuntimeError, TypeError, ValueError) as error:
            raise TypeError(f"cannot copy {type_of(self).key}: {error}") from error

    def __replace__(self, /, **changes: Any) -> Self:
        """A shallow copy with these fields changed, read-only ones too. `copy.replace` calls it."""
        made = ObjectRef.__copy__(self)
        for name, value in changes.items():
            if not (field := declaration(getattr(type(self), name, None))):
                raise TypeError(f"{type(self).__name__} has no field {name!r}")
            field.set(made, value)
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        cls, state = _lasting_class(self), self.__getstate__()
        if _supplies_state(self):
            return copyreg.__newobj__, (cls,), state  # type: ignore[attr-defined]
        try:
            nodes = pickles.nodes_of(self, self._scope_[None], _call_for)
        except (RuntimeError, TypeError, ValueError) as error:
            raise TypeError(f"cannot pickle {type_of(self).key}: {error}") from error
        package = self._scope_.module
        # The class loads its library in the other process, before the first node is made.
        nodes.insert(0, pickles.Call(cls._load_, package))
        return cls._from_pickle_, (package, nodes, attributes.is_remembered(self)), state

    # Stored pickles call these three.

    @classmethod
    def _load_(cls, package: str | None) -> None:
        if cls is not ObjectRef:
            cls._type_.live()
        if package is not None:
            importlib.import_module(package)

    @classmethod
    def _from_parts_(cls, key: str, module: str | None, *parts: Any) -> Any:
        if module:
            define_type(key, module)
        return states.made_of(key, list(parts))

    @classmethod
    def _from_pickle_(cls, package: str | None, nodes: list[Any], is_remembered: bool) -> Any:
        return _wrapped(cls, nodes[-1], SCOPES[package], is_remembered)


_FROM_PARTS = ObjectRef._from_parts_  # one object, so that a pickle names it once


def _call_for(key: str, parts: list[Any]) -> pickles.Call:
    module = PYTHON_CLASSES[key].__module__ if key in PYTHON_CLASSES else None
    return pickles.Call(_FROM_PARTS, key, module, *parts)


def define_type(key: str, module: str) -> None:
    """Register a type that this module defines in Python."""
    if key not in PYTHON_CLASSES:
        importlib.import_module(module)
    if key in PYTHON_CLASSES:
        PYTHON_CLASSES[key]._type_.live()  # it may be waiting for a forward reference


def _supplies_state(instance: ObjectRef) -> bool:
    cls = type(instance)
    return cls.__getstate__ is not ObjectRef.__getstate__ and hasattr(cls, "__setstate__")


def _lasting_class(instance: ObjectRef) -> Any:
    """The nearest class that has a name in another process."""
    passing = {"_reflected_", "_transient_"}
    return next(cls for cls in type(instance).__mro__ if passing.isdisjoint(vars(cls)))


def _wrapped(cls: type[ObjectRef], made: Handle, scope: Scope, is_remembered: bool) -> Any:
    """A new native object as an instance of `cls`, which may be a subclass written in Python."""
    # The scope might make a framework's array of a tensor.
    instance = None if type_of(made).tag == abi.kTVMFFITensor else borrow(made._handle_, scope)
    if not isinstance(instance, cls):
        instance = attributes.instance_of(cls, made, scope)
    if is_remembered:
        attributes.remember(instance)
    return instance


def _like(original: ObjectRef, made: Handle) -> Any:
    is_remembered = attributes.is_remembered(original)
    return _wrapped(_lasting_class(original), made, original._scope_, is_remembered)


def _with_state(instance: _T, state: Any) -> _T:
    if state is not None:
        set_state = getattr(type(instance), "__setstate__", attributes.set_python_state)
        set_state(instance, state)
    return instance


def native_copy(original: _T) -> _T:
    """A shallow copy, made by the type's copy constructor."""
    return shallow_copy(
        original, call_keeping_gil(copy_function(type_of(original)), BARE, original)
    )


def shallow_copy(original: _T, made: Handle) -> _T:
    """A copy of the native object, with the class and the attributes of the original."""
    if not (vars(original) or attributes.is_remembered(original)):
        plain: _T = borrow(made._handle_, original._scope_)
        if type(plain) is type(original):
            return plain
    copied: _T = _like(original, made)
    attributes.set_python_state(copied, attributes.python_state(original))
    return copied


def _checked(instance: object) -> Handle:
    if not is_handle(instance):
        raise TypeError(f"expected a native object, not {type(instance).__name__}")
    return instance


def type_key(instance: ObjectRef) -> str:
    """The key of an object's native type."""
    return type_of(_checked(instance)).key


def use_count(instance: ObjectRef) -> int:
    """How many strong references the native object has."""
    return header_at(_checked(instance)._handle_)[0]
