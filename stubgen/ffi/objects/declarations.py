"""The decorators and declarations that generated bindings use. Declaring loads nothing."""

from __future__ import annotations

import ctypes
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn, TypeVar

from ..engine.checks import NOT_NONE, check_at, read_checks, with_checks
from ..engine.meanings import converter
from ..engine.mirrors import watch_containers
from ..engine.values.signatures import lendable_parameters
from ..engine.wrappers import Parameters, python_wrapper, unmangled
from ..native import abi
from ..native.core import address_of, api, open_core
from ..native.errors import NotRegisteredError, new_handle
from ..native.loading.libraries import initialise, load_library
from ..native.locate import locate
from ..native.platform import DEFAULT_PLATFORM, find_symbol
from ..native.raw_calls import NO_DELETER
from .constructors import NativeDefault, adopt, automatic, keywords_follow
from .contracts.kernels import Family, bind
from .fields import REGENERATE, ConvertedField, Field
from .integer_enums import keep_unnamed_values
from .layout_check import check_class
from .literals import Literals, Maker, with_operands
from .overloads import overloaded
from .references import ObjectRef
from .reflection import TypeInfo, exported_text, find_type, global_function
from .scopes import PackageClasses
from .special_methods import special_method

_F = TypeVar("_F", bound=Callable[..., Any])
_T = TypeVar("_T")

DECLARED_FUNCTIONS: set[str] = set()
"""The global functions that some imported module has a generated wrapper for."""


def native() -> NoReturn:
    """The body of a wrapper, for type checkers. Its decorator replaces it."""
    raise TypeError("this wrapper has lost its decorator; run `ffi-stubgen update`")


def checked(**places: str) -> Callable[[_F], _F]:
    """Declare checks of a wrapper's arguments, as in ``checked(int32="rows sizes[]")``.

    Each keyword is a width or ``not_none``. Its value names the parameters, or their items.
    """
    return lambda prototype: with_checks(prototype, places)


def tuple_at(places: str) -> Callable[[_F], _F]:
    """Declare the parts of a wrapper's result that are tuples, as in ``"return return[0]"``."""

    def declare(prototype: Any) -> Any:
        prototype._tuple_at_ = places
        return prototype

    return declare


def _with_receiver_checked(prototype: Any) -> Any:
    """``Type.method(None)`` would reach the library as a null receiver."""
    names = prototype.__code__.co_varnames[: prototype.__code__.co_argcount]
    if not names or names[0] in prototype.__annotations__:  # a static method
        return prototype
    declared = getattr(prototype, "_checks_", {})
    return with_checks(
        prototype, {**declared, NOT_NONE: f"{names[0]} {declared.get(NOT_NONE, '')}"}
    )


def _looked_up_each_time(find: Callable[[], Any]) -> Callable[..., Any]:
    return lambda *args: find()(*args)


class Library:
    """A library that a package binds, with those that must be loaded before it."""

    def __init__(self, classes: PackageClasses, folder: str, locations: tuple[str, ...]) -> None:
        self.classes = classes
        self.platform = DEFAULT_PLATFORM
        self._folder = folder
        self._locations = locations
        self._plugins: tuple[tuple[tuple[str, ...], bool], ...] = ()
        self._initialisers: dict[str, str] = {}
        self._loaded: ctypes.CDLL | None = None
        self._exports: Family = {}

    def dumped_on(self, platform: str) -> Library:
        """Name the platform whose layouts the bindings have. On others, those may differ."""
        self.platform = platform
        return self

    def with_plugin(self, *locations: str, optional: bool = False) -> Library:
        """This library, after which these are loaded. If `optional`, only when all are there."""
        extended = Library(self.classes, self._folder, self._locations)
        extended._plugins = (*self._plugins, (locations, optional))
        extended._exports = self._exports
        return extended.dumped_on(self.platform)

    def initialised_by(self, location: str, export: str) -> Library:
        """Name the function that one of these libraries needs called once it is loaded."""
        self._initialisers[location] = export
        return self

    def _open(self, location: str, path: str) -> ctypes.CDLL:
        library = load_library(path)
        if location in self._initialisers:
            initialise(library, self._initialisers[location])
        return library

    def load(self) -> ctypes.CDLL:
        """Load it now. A failure is not remembered."""
        if self._loaded is None:
            loaded = open_core()
            for location in self._locations:
                loaded = self._open(location, locate(location, self._folder))
            for locations, optional in self._plugins:
                self._load_plugin(locations, optional)
            self._loaded = loaded
        return self._loaded

    def _load_plugin(self, locations: tuple[str, ...], optional: bool) -> None:
        try:
            paths = [locate(location, self._folder) for location in locations]
        except FileNotFoundError:
            if optional:
                return
            raise
        for location, path in zip(locations, paths, strict=True):
            self._open(location, path)

    def __fspath__(self) -> str:
        """The file, once loaded, so that hand-written code can give it to `load_module`."""
        return str(self.load()._name)

    def missing(self, what: str) -> str:
        """The message for something that the bindings have and the library has not."""
        return f"{self.load()._name} has no {what}; if the bindings are stale, {REGENERATE}"

    def global_function(self, name: str) -> Any:
        self.load()
        function = global_function(name, self.classes.scope)
        if function is None:
            raise NotRegisteredError(self.missing(f"function {name}"))
        return function

    def exported_function(self, name: str) -> Any:
        library = self.load()
        try:
            symbol = library[f"__tvm_ffi_{name}"]
        except AttributeError:
            raise NotRegisteredError(self.missing(f"exported function {name}")) from None
        safe_call = abi.TVMFFISafeCallType(address_of(symbol))
        handle = new_handle(api.TVMFFIFunctionCreate, None, safe_call, NO_DELETER)
        function = self.classes.scope[abi.kTVMFFIFunction](handle)
        if describe := find_symbol(library._handle, f"__tvm_ffi__metadata_{name}"):
            function._lendable_ = lendable_parameters(metadata := exported_text(describe))
            watch_containers(function, metadata)
        return function

    def function(self, name: str, *, lazy: bool = False) -> Callable[[_F], _F]:
        """Bind a global function. It is looked up once, or with `lazy` at each call."""
        DECLARED_FUNCTIONS.add(name)
        find = functools.partial(self.global_function, name)
        if lazy:
            find = functools.partial(_looked_up_each_time, find)
        return lambda prototype: bind(
            prototype, find, name, self.classes.kernels, is_native=not lazy
        )

    def export(self, name: str) -> Callable[[_F], _F]:
        """Bind a function that the library exports as a symbol."""
        find = functools.partial(self.exported_function, name)
        return lambda prototype: bind(prototype, find, name, self._exports)

    def special(
        self,
        name: str,
        *further: object,
        lazy: bool = False,
        literals: bool = False,
        builds: bool = False,
    ) -> Callable[[_F], _F]:
        """Bind a global function as a special method or a property. `further` ends its arguments."""

        def resolve(member: str) -> Any:
            find = functools.partial(self.global_function, name)
            function = _looked_up_each_time(find) if lazy else find()
            return special_method(member, name, function, further, literals, builds)

        return lambda prototype: bind(
            prototype, lambda: resolve(prototype.__name__), name, {}, is_native=False
        )

    def literals(self, *paths: str, integer: Maker, real: Maker) -> Literals:
        """The value of ``_literals_``. Each path of fields may lead to an object's dtype."""
        return Literals(self.global_function, paths, integer, real)

    def operands(self, key: str, names: str) -> Callable[[_F], _F]:
        """Among these parameters, a number becomes a constant by the literals of the type `key`."""

        def find() -> Any:
            return getattr(self.classes.find(key), "_literals_")  # noqa: B009

        return lambda wrapper: with_operands(wrapper, names.split(), find)

    def default(self, name: str) -> Any:
        """A parameter's default, which this global function makes anew for each call."""
        return NativeDefault(name, functools.cache(lambda: self.global_function(name)))

    def enum(self, key: str) -> Callable[[_T], _T]:
        """Declare the `IntEnum` that the fields with ``enum=key`` are read as."""

        def declare(cls: Any) -> Any:
            keep_unnamed_values(cls)
            self.classes.register(key, cls)
            return cls

        return declare

    def enum_at(self, key: str, places: str) -> Callable[[_F], _F]:
        """Declare where a wrapper has the enum `key`: in places as for `checked`, or ``return``."""
        find = self.enum_finder(key)

        def declare(prototype: Any) -> Any:
            vars(prototype).setdefault("_enum_at_", []).extend((find, at) for at in places.split())
            return prototype

        return declare

    def enum_finder(self, key: str) -> Callable[[], Any]:
        @functools.cache
        def find() -> Any:
            if (enum := self.classes.find(key)) is None:
                raise NotRegisteredError(f"the package has no class for {key}; {REGENERATE}")
            return enum

        return find

    def type(self, key: str, *, only_caches: bool = False) -> NativeType:
        """The value of ``_type_`` in the class that stands for `key`.

        `only_caches` says that a copy or a pickle may leave out the type's hidden members.
        """
        return NativeType(self, key, only_caches)


class NativeType:
    """Declares the members of one class."""

    cls: type[ObjectRef]

    def __init__(self, library: Library, key: str, only_caches: bool = False) -> None:
        self.library = library
        self.key = key
        self.only_caches = only_caches
        self.entry_libraries: dict[str, Library] = {}
        self._kernels: Family = {}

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
        self.library.classes.register(self.key, cls)

    def live(self) -> TypeInfo:
        """The type as the loaded library has it."""
        self.library.load()
        live = find_type(self.key)
        if live is None:
            raise NotRegisteredError(self.library.missing(f"type {self.key}"))
        check_class(self.cls)
        return live

    def field(
        self,
        name: str,
        *,
        enum: str | None = None,
        enum_at: str = "value",
        tuple_at: str = "",
        **places: str | bool,
    ) -> Any:
        """`places` are as for `checked`, of a parameter ``value``. True is short for that name."""
        find_doc = functools.partial(self._field_doc, name)
        declared = {kind: "value" if at is True else str(at) for kind, at in places.items()}
        checks = read_checks(f"{self.key}.{name}", declared) if declared else {}
        if enum is None and not tuple_at:
            return Field(name, find_doc, checks.get("value"))
        find_enum = self.library.enum_finder(enum) if enum else None
        if find_enum:
            check_at(checks, enum_at).find_enum = find_enum
        convert = functools.cache(lambda: converter(tuple_at, find_enum and find_enum()))
        return ConvertedField(name, find_doc, checks.get("value"), convert)

    def _field_doc(self, name: str) -> str:
        try:
            info = self.live().field(name)
        except (OSError, NotRegisteredError):  # help() works before the library is built, too
            return ""
        return info.doc if info else ""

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
        return _OnAccess(lambda owner: self.library.classes.find(key))

    def _functions(self, name: str, prototype: Any) -> list[Any]:
        """The native functions of a method. Overloads most often share one, which chooses."""
        methods = self.live().overloads(name)
        if not methods:
            raise AttributeError(self.library.missing(f"method {self.key}.{name}"))
        lendable = functools.reduce(
            operator.and_, (lendable_parameters(m.metadata) for m in methods)
        )
        is_static = isinstance(vars(self.cls).get(prototype.__name__), staticmethod)
        functions: dict[int, Any] = {}
        for method in [m for m in methods if m.static == is_static] or methods:
            function = method.function(self.library.classes.scope)
            function._lendable_ = lendable
            watch_containers(function, *(m.metadata for m in methods if m.static == method.static))
            functions.setdefault(function._handle_, function)
        return list(functions.values())

    def method(self, name: str) -> Callable[[_F], _F]:
        return lambda prototype: bind(
            _with_receiver_checked(prototype),
            lambda: self._functions(name, prototype)[0],
            name,
            self._kernels,
        )

    def overloaded(
        self, name: str, *, refuses_none: Sequence[tuple[int, int]] = ()
    ) -> Callable[[_F], _F]:
        """Bind a method whose signatures are the ``@overload`` definitions above it."""
        return functools.partial(self._overloaded, name, refuses_none)

    def overloaded_constructor(
        self, *, refuses_none: Sequence[tuple[int, int]] = ()
    ) -> Callable[[_F], _F]:
        return functools.partial(self._overloaded, "__ffi_init__", refuses_none, adopt=adopt)

    def _overloaded(
        self, name: str, refuses_none: Sequence[tuple[int, int]], prototype: Any, adopt: Any = None
    ) -> Any:
        resolve = functools.partial(self._functions, name, prototype)
        return overloaded(prototype, name, resolve, refuses_none, adopt)

    def refused_constructor(self, *makers: str) -> Callable[[_F], _F]:
        """In place of an automatic one whose objects would crash. `makers` make whole ones."""
        remedy = (
            f"call {' or '.join(makers)}" if makers else "get one from a function that returns it"
        )
        message = (
            f"{self.key} cannot be made from its fields, since that leaves a hidden member unset "
            f"and the library would crash on it; {remedy} instead"
        )

        def refuse(*args: object) -> NoReturn:
            raise TypeError(message)

        return lambda prototype: python_wrapper(prototype, lambda: refuse)

    def constructor(
        self, kind: Literal["function", "explicit", "automatic"], library: Library | None = None
    ) -> Callable[[_F], _F]:
        def find() -> Any:
            self.live()
            if kind == "function":
                return (library or self.library).global_function(self.key)
            return self._initialiser()

        def by_fields(prototype: Any) -> Any:
            return automatic(Parameters(prototype), self.cls, self.live(), find())

        if kind == "automatic":
            return lambda prototype: python_wrapper(prototype, lambda: by_fields(prototype))
        return lambda prototype: bind(prototype, find, self.key, {}, adopt)

    def _initialiser(self) -> Any:
        function = self.live().attribute("__ffi_init__", self.library.classes.scope)
        if function is None:
            raise NotRegisteredError(self.library.missing(f"constructor of {self.key}"))
        return function

    def construct(self, instance: Any, args: Sequence[object], kwargs: dict[str, object]) -> None:
        function = self._initialiser()
        named = [keywords_follow(), *(x for pair in kwargs.items() for x in pair)] if kwargs else []
        adopt(instance, function(*args, *named))


class _OnAccess:
    """A class attribute that is worked out each time it is read."""

    def __init__(self, look_up: Callable[[Any], object]) -> None:
        self._look_up = look_up

    def __get__(self, instance: object, owner: type) -> Any:
        return self._look_up(owner)
