"""Python attributes of native objects: which may be set, and how they follow the native object.

An instance that has attributes, or whose class is a subclass written in Python, is *remembered*:
native code gives that very instance back. If Python drops it first, its class and attributes are
tied to the native object, and the next read puts it together again. Tying the instance itself
would make a cycle that nothing frees.
"""

from __future__ import annotations

import difflib
import inspect
import sys
import weakref
from typing import Any

from ..engine.current import Handle, engine, own, sped_up
from ..engine.values.scope import Scope, Wrapper
from ..native import RUN_TIME
from ..native.core import api
from ..native.memory import header_at

# A class with one of these stands for a native type, or for its base under another name.
_MARKS = frozenset(("_type_", "_reflected_", "_transient_"))

_alive: dict[int, tuple[int, weakref.ref[Any]]] = {}  # by handle: the instance's id, and itself
_tags: set[int] = set()  # of the types that have had a remembered instance
_scopes: weakref.WeakValueDictionary[int, Scope] = weakref.WeakValueDictionary()


def is_subclass(cls: type) -> bool:
    """Whether a program has derived this class, with no native type of its own."""
    return _MARKS.isdisjoint(vars(cls)) and not cls.__module__.startswith(f"{RUN_TIME}.")


@sped_up("set_field")
def set_attribute(instance: Any, name: str, value: object) -> None:
    """The ``__setattr__`` of all objects."""
    cls = type(instance)
    member = next((vars(each)[name] for each in cls.__mro__ if name in vars(each)), None)
    is_slot = inspect.ismemberdescriptor(member) and not hasattr(Handle, name)
    if is_slot or not (hasattr(member, "__set__") or hasattr(Handle, name)):
        if not (is_slot or cls._any_attribute_ or is_subclass(cls) or _is_annotated(cls, name)):
            raise AttributeError(_refusal(cls, name))
        if not hasattr(cls, "_interned_"):  # of an enum entry there is only one anyway
            remember(instance)
    object.__setattr__(instance, name, value)


def _is_annotated(cls: type, name: str) -> bool:
    return any(name in inspect.get_annotations(each) for each in cls.__mro__)


def _refusal(cls: type, name: str) -> str:
    public = [each for each in dir(cls) if not each.startswith("_")]
    nearest = difflib.get_close_matches(name, public, n=1)
    guess = f"did you mean {nearest[0]!r}? Otherwise, " if nearest else ""
    return (
        f"{cls.__name__} has no field {name!r}; {guess}annotate it in the body of a "
        "hand-written class, or derive a class for attributes of your own"
    )


def python_state(instance: Handle) -> Any:
    """What `object.__getstate__` gives, less the engine's own members."""
    state: Any = object.__getstate__(instance)
    plain, slots = (
        {name: value for name, value in (part or {}).items() if not hasattr(Handle, name)} or None
        for part in (state if isinstance(state, tuple) else (state, None))
    )
    return (plain, slots) if slots else plain


def set_python_state(instance: Handle, state: Any) -> None:
    plain, slots = state if isinstance(state, tuple) else (state, {})
    vars(instance).update(plain or {})
    for name, value in slots.items():
        object.__setattr__(instance, name, value)


def remember(instance: Handle) -> None:
    """Have native code give this instance back, from when it is constructed."""
    prepare(type(instance))
    if instance._is_constructed_:
        _alive[instance._handle_] = id(instance), weakref.ref(instance)
        if (tag := header_at(instance._handle_)[1]) not in _tags:
            _tags.add(tag)
            for reference in _scopes.valuerefs():  # a list, which no other thread changes
                if (scope := reference()) is not None:
                    scope.pop(tag, None)


def is_remembered(instance: Handle) -> bool:
    return _alive.get(instance._handle_, (0,))[0] == id(instance)


def prepare(cls: Any) -> None:
    """Have the class tell when an instance is constructed, and when it goes."""
    if "_is_prepared_" in vars(cls):
        return
    finalise, is_finalizing = cls.__del__, sys.is_finalizing

    def _share_(self: Handle, other: Handle) -> None:
        Handle._share_(self, other)
        if is_subclass(type(self)) or python_state(self):
            remember(self)

    def __del__(self: Handle) -> None:
        if not is_finalizing() and self._is_constructed_ and is_remembered(self):
            _leave(self)
        finalise(self)

    cls._is_prepared_, cls._share_, cls.__del__ = True, _share_, __del__


class _Remains:
    """What an instance has left with its native object."""

    cls: type[Handle]
    scope: Scope
    state: Any


def _remains_at(handle: int) -> _Remains | None:
    return next((each for each in engine.tied(handle) if type(each) is _Remains), None)


def _leave(instance: Handle) -> None:
    handle = instance._handle_
    if header_at(handle)[0] > 1:
        earlier = _remains_at(handle)
        remains = earlier or _Remains()
        remains.cls, remains.scope = type(instance), instance._scope_
        remains.state = python_state(instance)
        if not earlier:
            engine.tie(handle, remains)
    _alive.pop(handle, None)


def recall(native: Handle) -> Any:
    """The remembered instance of a native object, or None."""
    handle = native._handle_
    if header_at(handle)[1] not in _tags:
        return None
    if (entry := _alive.get(handle)) and (instance := entry[1]()) is not None:
        return instance
    if (remains := _remains_at(handle)) is None:
        return None
    instance = instance_of(remains.cls, native, remains.scope)
    # The state may lead back to the instance, and the collector cannot see through a tie.
    state, remains.state = remains.state, None
    set_python_state(instance, state)
    remember(instance)
    return instance


def recalling(wrap: Wrapper, tag: int, scope: Scope) -> Wrapper:
    """`wrap`, except that it gives remembered instances. It costs nothing until there is one."""
    _scopes[id(scope)] = scope
    if tag not in _tags:
        return wrap
    package = scope.module

    def wrap_or_recall(handle: int) -> Any:
        native = own(handle)
        instance = recall(native)
        # A package's functions give only its own classes.
        if instance is not None and (not package or instance._scope_.module in (None, package)):
            return instance
        api.TVMFFIObjectIncRef(handle)
        return wrap(handle)

    return wrap_or_recall


def instance_of(cls: type, native: Handle, scope: Scope) -> Any:
    """Another Python object for a native one. No constructor runs."""
    wrap = engine.wrapper(cls, scope)
    api.TVMFFIObjectIncRef(native._handle_)
    return wrap(native._handle_)
