"""Hand-written classes that name their type with `register_object`, as upstream's do.

Such a class takes its members from the live registry, and behaves as it did under upstream.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Sequence
from dataclasses import MISSING
from inspect import Parameter, Signature
from itertools import chain
from typing import Any, TypeVar, overload

from ..engine.current import BARE, call_core
from ..native import RUN_TIME, abi, upstream_forms
from ..native.errors import NotRegisteredError
from .attributes import python_state, set_python_state
from .constructors import DEFAULT, keywords_follow
from .declarations import Library, NativeType
from .functions import Function, core
from .layout_check import add_live_members, bound_classes, check_class, python_name, skip_check
from .references import ObjectRef
from .reflection import TypeInfo, find_type
from .scopes import PackageClasses, any_package, known_class, register_class, scope_of

_C = TypeVar("_C", bound=type)
_SCOPE = any_package("caller")
_LOADED = Library(PackageClasses(__name__, __name__, {}, "caller", _SCOPE), "", ())


class RegisteredObject(ObjectRef):
    """Goes between such a class and `ObjectRef`, where their other bases still come first."""

    __slots__ = ()
    _is_registered_ = True

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _put_base_below(cls)

    def __init__(self) -> None:
        """For ``super().__init__()``."""

    def __eq__(self, other: object) -> bool:
        return self is other or self.same_as(other)

    def __hash__(self) -> int:
        return self._handle_

    def __lt__(self, other: object) -> bool:
        return NotImplemented

    __le__ = __gt__ = __ge__ = __lt__

    def __getstate__(self) -> Any:
        """In upstream's form, so that the pickles which it wrote still load."""
        graph = (
            call_core("ffi.ToJSONGraphString", BARE, self, None) if self._is_constructed_ else None
        )
        attributes = python_state(self)
        return {"handle": graph} | ({"attributes": attributes} if attributes else {})

    def __setstate__(self, state: Any) -> None:
        if "attributes" in state:
            set_python_state(self, state["attributes"])
        if state["handle"] is not None:
            read = functools.partial(call_core, "ffi.FromJSONGraphString", _SCOPE)
            self.__init_handle_by_constructor__(read, state["handle"])


class TypeRecord:
    """What TVM reads of upstream's ``TypeInfo``."""

    def __init__(self, live: TypeInfo) -> None:
        self.type_key, self.type_index = live.key, live.tag
        self.type_ancestors = [each.tag for each in live.ancestors]
        self.parent_type_info = TypeRecord(live.ancestors[-1]) if live.ancestors else None

    @property
    def type_cls(self) -> type[ObjectRef] | None:
        return known_class(self.type_key) if self.type_ancestors else ObjectRef


class _RegisteredType(NativeType):
    """Upstream copies and pickles a type's fields, and asks no more."""

    def __init__(self, cls: type[ObjectRef], key: str) -> None:
        super().__init__(_LOADED, key, only_caches=True)
        self.cls = cls

    @functools.cached_property
    def initialiser(self) -> Any:
        return self._initialiser()

    def construct(self, instance: Any, args: Sequence[object], kwargs: dict[str, object]) -> None:
        given = [(k, v) for k, v in kwargs.items() if v is not MISSING and v is not DEFAULT]
        named = [keywords_follow(), *chain.from_iterable(given)] if given else []
        instance.__init_handle_by_constructor__(self.initialiser, *args, *named)


def live_type_of(key: str) -> TypeInfo:
    if (live := find_type(key)) is None:
        raise NotRegisteredError(f"no loaded library has the type {key}; load its library first")
    return live


@overload
def register_object(type_key: _C) -> _C: ...
@overload
def register_object(type_key: str | None = None, *, init: bool = True) -> Callable[[_C], _C]: ...
def register_object(type_key: Any = None, *, init: bool = True) -> Any:
    """A decorator: objects of this type get the class, and the class gets the type's members.

    The key is the class's name unless one is given. With `init`, a class that has no
    ``__init__`` of its own gets the library's constructor.

    Of two classes for one key, results get the last, though a package's generated functions still
    give its own. A class for ``ffi.Tensor`` or ``ffi.Module`` replaces ours in all results.
    """
    if isinstance(type_key, type):
        return register(type_key, type_key.__name__, init)
    if not isinstance(type_key, str | None):
        raise TypeError(f"a type's key is a str, not {type_key!r}")
    return lambda cls: register(cls, type_key or cls.__name__, init)


def register(cls: Any, key: str, init: bool) -> Any:
    is_generated = "_type_" in vars(cls) and not isinstance(cls._type_, _RegisteredType)
    if is_generated:
        cls._type_.library.load()
    if find_type(key) is None and sys.modules[f"{RUN_TIME}.registry"]._SKIP_UNKNOWN_OBJECTS:
        return cls
    live = live_type_of(key)
    if live.tag < abi.kTVMFFIStaticObjectEnd:
        _extend_built_in(cls, live)
    else:
        cls = _with_upstreams_ways(cls)
        if not is_generated:
            cls._type_ = _RegisteredType(cls, key)
            skip_check(cls)
        check_class(cls)
        if init and "__init__" not in vars(cls):
            cls.__init__ = constructor_of(cls, live)
    upstream_forms.PACKAGES.update((None, scope_of(cls).module))
    add_live_members(cls, live, _SCOPE)
    # Under upstream, a base that is no object gives its instances a `__dict__`.
    if any(each.__dictoffset__ and not issubclass(each, ObjectRef) for each in cls.__mro__):
        cls._any_attribute_ = True
    cls._type_record_ = TypeRecord(live)
    register_class(key, cls)
    return cls


def _extend_built_in(cls: Any, live: TypeInfo) -> None:
    built_in = core.classes.find(live.key) or ObjectRef
    if not issubclass(cls, built_in) or built_in in (ObjectRef, Function):
        raise TypeError(
            f"{cls.__name__} cannot stand for {live.key}; only a subclass of the run time's "
            "Tensor, Module or one of its containers can replace a class of the run time"
        )
    cls._type_ = built_in._type_
    skip_check(cls)


def _with_upstreams_ways(cls: Any) -> Any:
    """Give it the base `RegisteredObject`, unless it descends from a binding that lacks it."""
    if not issubclass(cls, ObjectRef):
        if hasattr(cls, "__chandle__"):
            raise TypeError(
                f"{cls.__name__} derives from a class of another run time, such as tvm_ffi; "
                "run `ffi-stubgen migrate` on that class's package, or register it there"
            )
        body = {n: v for n, v in vars(cls).items() if n not in ("__dict__", "__weakref__")}
        bases = [base for base in cls.__bases__ if base is not object]
        return type(cls.__name__, (RegisteredObject, *bases), body)
    _put_base_below(cls)
    return cls


def _put_base_below(cls: type) -> None:
    if all(each is cls or "_type_record_" in vars(each) for each in bound_classes(cls)):
        for each in cls.__mro__:
            if ObjectRef in each.__bases__ and each is not RegisteredObject:
                bases = [RegisteredObject if base is ObjectRef else base for base in each.__bases__]
                each.__bases__ = tuple(bases)


def constructor_of(cls: Any, live: TypeInfo) -> Any:
    if live.attribute("__ffi_init__") is None:
        return ObjectRef.__init__
    native, finish = cls._type_, hasattr(cls, "__post_init__")

    def __init__(self: Any, /, *args: object, **kwargs: object) -> None:
        if self._type_ is not native:
            raise TypeError(
                f"the constructor of {cls.__name__} cannot make a {type(self).__name__}; "
                "call self.__ffi_init__ instead"
            )
        native.construct(self, args, kwargs)
        if finish:
            self.__post_init__()

    __init__.__signature__ = _signature(live)  # type: ignore[attr-defined]
    return __init__


def _signature(live: TypeInfo) -> Signature:
    """The fields, in the order in which the library's automatic constructor takes them."""
    parameters = []
    for field in live.all_fields:
        is_named = field.has(abi.kTVMFFIFieldFlagBitMaskKwOnly)
        kind = Parameter.KEYWORD_ONLY if is_named else Parameter.POSITIONAL_OR_KEYWORD
        default = DEFAULT if field.has(abi.kTVMFFIFieldFlagBitMaskHasDefault) else Parameter.empty
        if not field.has(abi.kTVMFFIFieldFlagBitMaskInitOff):
            parameters.append(Parameter(python_name(field.name), kind, default=default))
    parameters.sort(key=lambda each: (each.kind, each.default is DEFAULT))
    unique = {each.name: each for each in parameters if each.name != "self"}
    return Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *unique.values()])
