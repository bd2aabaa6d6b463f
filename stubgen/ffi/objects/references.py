"""The base class of all references to native objects."""

from __future__ import annotations

import copy
import ctypes
import functools
import importlib
from typing import TYPE_CHECKING, Any, ClassVar, Never, Self, cast

from ..engine.current import BARE, Handle, call_core, call_keeping_gil
from ..engine.values.scope import Scope
from ..native.memory import header_at
from . import comparison, json_graphs
from .comparison import is_handle
from .fields import declaration
from .reflection import TypeInfo, type_of
from .upstream import to_upstream

PYTHON_CLASSES: dict[str, type[ObjectRef]] = {}
"""The classes of the types that were defined in Python, by type key."""
SCOPES: dict[str | None, Scope] = {}
"""The scope of each package, by the module that declares it. None is for no package."""


class ObjectRef(Handle):
    """A counted reference to a native object, which lives as long as any reference does."""

    if TYPE_CHECKING:
        # A `declarations.NativeType`. Were it annotated as Any, pyright would take every method
        # that it decorates for Any too.
        _type_ = cast(Any, None)
        Obj: ClassVar[type[ctypes.Structure]]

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
        address = getattr(type(other), "__chandle__", None)  # upstream's objects have it too
        return address is not None and self._handle_ == address(other)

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

    def __copy__(self) -> Self:
        copied = call_keeping_gil(_copy_function(type_of(self)), self._scope_, self)
        return _rebuild(type(self), copied, vars(self))  # type: ignore[no-any-return]

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        _copy_function(
            type_of(self)
        )  # DeepCopy would hand back the original of what it cannot copy
        copied: Self = _rebuild(type(self), deep_copy(self), {})
        memo[id(self)] = copied
        vars(copied).update(copy.deepcopy(vars(self), memo))
        return copied

    def __replace__(self, /, **changes: Any) -> Self:
        """A shallow copy with these fields changed, read-only ones too. `copy.replace` calls it."""
        made = ObjectRef.__copy__(self)
        for name, value in changes.items():
            if not (field := declaration(getattr(type(self), name, None))):
                raise TypeError(f"{type(self).__name__} has no field {name!r}")
            field.set(made, value)
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        try:
            graph = json_graphs.write(self)
        except (RuntimeError, TypeError, ValueError) as error:
            raise TypeError(f"cannot pickle {type_of(self).key}: {error}") from error
        # The class loads its library in the other process; a reflected one has no name there.
        cls: Any = next(c for c in type(self).__mro__ if not vars(c).get("_reflected_"))
        defined = list(PYTHON_CLASSES.items())
        modules = {key: each.__module__ for key, each in defined if f'"{key}"' in graph}
        return cls._from_pickle_, (self._scope_.module, graph, modules), vars(self) or None

    @classmethod
    def _from_pickle_(cls, package: str | None, graph: str, modules: dict[str, str]) -> Any:
        """Stored pickles call this. `modules` says where the types defined in Python come from."""
        for key, module in modules.items():
            if key not in PYTHON_CLASSES:
                importlib.import_module(module)
            if key in PYTHON_CLASSES:
                PYTHON_CLASSES[key]._type_.live()  # it may be waiting for a forward reference
        if cls is not ObjectRef:
            cls._type_.library.load()
        if package is not None:
            importlib.import_module(package)
        return _rebuild(cls, json_graphs.read(graph, SCOPES[package]), {})


def deep_copy(instance: ObjectRef) -> Any:
    try:
        return call_core("ffi.DeepCopy", instance._scope_, instance)
    except RuntimeError as error:
        raise TypeError(f"cannot copy all that this {type_key(instance)} holds: {error}") from None


@functools.cache
def _copy_function(live: TypeInfo) -> Any:
    function = live.attribute("__ffi_shallow_copy__")
    if function is None:
        raise TypeError(f"cannot copy {live.key}: it has no C++ copy constructor")
    return function


def _rebuild(cls: type[ObjectRef], made: ObjectRef, state: dict[str, Any]) -> Any:
    """`made` as an instance of `cls`, which may be a subclass written in Python."""
    if not isinstance(made, cls):
        instance = Handle.__new__(cls)
        instance._share_(made)
        made = instance
    vars(made).update(state)
    return made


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
