"""The words that generated code is written in. Declaring something loads nothing."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeVar

from stubgen.ffi import abi
from stubgen.ffi.calling.errors import NotRegisteredError, new_handle
from stubgen.ffi.calling.invoke import find_global
from stubgen.ffi.calling.opaque import NO_DELETER
from stubgen.ffi.calling.prototypes import Body, Parameters, deferred, unmangled
from stubgen.ffi.calling.specialise import bind, bind_lazily
from stubgen.ffi.loading.core import api, open_core
from stubgen.ffi.loading.libraries import load_library
from stubgen.ffi.loading.linker import address_of
from stubgen.ffi.loading.locate import locate

from .activation import activate
from .constructors import automatic_body, function_body
from .fields import Field
from .objects import ObjectRef
from .reflection import TypeInfo, find_type

if TYPE_CHECKING:
    from .packages import Package

_F = TypeVar("_F", bound=Callable[..., Any])

_REGENERATE = "if the bindings are stale, run `stubgen dump` and `stubgen update`"


def native() -> NoReturn:
    """The body of a wrapper, for type checkers. Its decorator replaces it."""
    raise TypeError("this wrapper has lost its decorator; run `stubgen update`")


class Library:
    """A library that a package binds, with those that must be loaded before it."""

    def __init__(self, package: Package, locations: tuple[str, ...]) -> None:
        self.package = package
        self._locations = locations
        self._loaded: ctypes.CDLL | None = None

    def load(self) -> ctypes.CDLL:
        """Load it now. A failure is not remembered."""
        if self._loaded is None:
            loaded = open_core()
            for location in self._locations:
                loaded = load_library(locate(location, self.package.folder))
            self._loaded = loaded
        return self._loaded

    def missing(self, what: str) -> str:
        """The message for something that the bindings have and the library has not."""
        return f"{self.load()._name} has no {what}; {_REGENERATE}"

    def global_function(self, name: str) -> Any:
        self.load()
        handle = find_global(name)
        if handle is None:
            raise NotRegisteredError(self.missing(f"function {name}"))
        return self.package.scope[abi.kTVMFFIFunction](handle)

    def exported_function(self, name: str) -> Any:
        library = self.load()
        try:
            symbol = library[f"__tvm_ffi_{name}"]
        except AttributeError:
            raise NotRegisteredError(self.missing(f"exported function {name}")) from None
        safe_call = abi.TVMFFISafeCallType(address_of(symbol))
        handle = new_handle(api.TVMFFIFunctionCreate, None, safe_call, NO_DELETER)
        return self.package.scope[abi.kTVMFFIFunction](handle)

    def function(self, name: str, *, lazy: bool = False) -> Callable[[_F], _F]:
        """Bind a global function. It is looked up once, or with `lazy` at each call."""
        binder = bind_lazily if lazy else bind
        return lambda prototype: binder(prototype, lambda: self.global_function(name))

    def export(self, name: str) -> Callable[[_F], _F]:
        """Bind a function that the library exports as a symbol."""
        return lambda prototype: bind(prototype, lambda: self.exported_function(name))

    def type(self, key: str) -> NativeType:
        """The value of ``_type_`` in the class that stands for `key`."""
        return NativeType(self, key)


class NativeType:
    """Declares the members of one class."""

    cls: type[ObjectRef]

    def __init__(self, library: Library, key: str) -> None:
        self.library = library
        self.key = key
        self.entry_libraries: dict[str, Library] = {}

    def __set_name__(self, owner: type, name: str) -> None:
        if not issubclass(owner, ObjectRef):
            raise TypeError(
                f"{owner.__name__} holds the block of {self.key}; "
                "derive it from stubgen.ffi.ObjectRef or from the class of its parent type"
            )

    def attach(self, cls: type[ObjectRef]) -> None:
        self.cls = cls
        mangled = f"_{cls.__name__.lstrip('_')}__"
        for name in [name for name in vars(cls) if name.startswith(mangled)]:
            member = vars(cls)[name]
            if isinstance(member, Field | _OnAccess) or hasattr(member, "__wrapped__"):
                setattr(cls, unmangled(name, cls.__name__), member)
        # A constructor that a native parent has would make an object of the parent's type.
        provider = next(each for each in cls.__mro__ if "__init__" in vars(each))
        if provider is not cls and hasattr(provider, "_type_") and not hasattr(cls, "_interned_"):
            setattr(cls, "__init__", ObjectRef.__init__)  # noqa: B010
        self.library.package.register(self.key, cls)

    def live(self) -> TypeInfo:
        """The type as the loaded library has it."""
        self.library.load()
        live = find_type(self.key)
        if live is None:
            raise NotRegisteredError(self.library.missing(f"type {self.key}"))
        activate(self.cls)
        return live

    def field(self, name: str) -> Any:
        return Field(name)

    def entry(self, name: str, library: Library | None = None) -> Any:
        """An enum entry, which another library than the type's may add."""
        self.entry_libraries[name] = library or self.library

        def look_up(owner: Any) -> object:
            try:
                return owner[name]
            except KeyError:
                raise AttributeError(self.library.missing(f"entry {self.key}.{name}")) from None

        return _OnAccess(look_up)

    def nested(self, key: str) -> Any:
        """The class of a key below this type's, imported when it is read."""
        return _OnAccess(lambda owner: self.library.package.find(key))

    def method(self, name: str) -> Callable[[_F], _F]:
        def resolve() -> Any:
            method = self.live().method(name)
            if method is None:
                raise AttributeError(self.library.missing(f"method {self.key}.{name}"))
            return method.function(self.library.package.scope)

        return lambda prototype: bind(prototype, resolve)

    def constructor(
        self, kind: Literal["function", "explicit", "automatic"], library: Library | None = None
    ) -> Callable[[_F], _F]:
        def build(parameters: Parameters) -> Body:
            live = self.live()
            if kind == "function":
                function = (library or self.library).global_function(self.key)
            else:
                function = live.attribute("__ffi_init__", self.library.package.scope)
            if function is None:
                raise NotRegisteredError(self.library.missing(f"constructor of {self.key}"))
            body = automatic_body if kind == "automatic" else function_body
            return body(parameters, self.cls, live, function)

        return lambda prototype: deferred(prototype, build)


class _OnAccess:
    """A class attribute that is worked out each time it is read."""

    def __init__(self, look_up: Callable[[Any], object]) -> None:
        self._look_up = look_up

    def __get__(self, instance: object, owner: type) -> Any:
        return self._look_up(owner)
