"""Which Python class a native object gets."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..engine.current import BY_VALUE, engine
from ..engine.values.producers import NativeTensors, Producer, Stream
from ..engine.values.scope import Scope, Wrapper
from ..native import RUN_TIME, abi
from . import tensor_kinds, tensor_streams
from .attributes import recalling
from .layout_check import check_class, reflected_class
from .references import PYTHON_CLASSES, SCOPES, ObjectRef
from .reflection import TypeInfo, type_at

Finder = Callable[[str], type[ObjectRef] | None]

_built_in: dict[str, type[ObjectRef]] = {}
REGISTERED: dict[str, type[ObjectRef]] = {}  # by `register_object`; the last for a key wins
_packages: dict[str, PackageClasses] = {}  # by module, in the order of their import
# By module and key, since the files of one package may each have a `Package` of their own.
_classes: dict[tuple[str, str], type[ObjectRef]] = {}
# A class is registered before its module has run to the end. Where one thread's call has begun the
# import, other threads' calls must wait for it too, which importing does.
_imported_on_demand: set[str] = set()
_stand_ins: dict[tuple[str, str], list[type[ObjectRef]]] = {}


def _wrapper(cls: type, tag: int, scope: Scope, producer: Producer | None) -> Wrapper:
    wrap = engine.wrapper(cls, scope)
    if tag != abi.kTVMFFITensor:
        return wrap
    return engine.wrapper(cls, scope, tensor_streams.with_stream(wrap, producer, scope.stream))


class ClassScope(Scope):
    """The classes that one package gives to results."""

    def __init__(self, find: Finder, module: str | None, tensors: str) -> None:
        super().__init__()
        self._tensors = tensor_kinds.checked_kind(tensors)
        self._find = find
        self.module = module
        self._reflected: dict[tuple[int, type], type[ObjectRef]] = {}

    def wrapper_for(self, tag: int) -> Wrapper:
        if tag in BY_VALUE:
            return BY_VALUE[tag]
        if tag == abi.kTVMFFITensor and self._tensors in tensor_kinds.FRAMEWORK_CLASSES:
            return self._fixed_kind_wrapper(None)
        cls = self._class_of(type_at(tag))
        check_class(cls)
        wrap = _wrapper(cls, tag, self, None)
        intern = getattr(cls, "_interned_", None)
        return intern(wrap) if intern else recalling(wrap, tag, self)

    def _fixed_kind_wrapper(self, stream: Stream | None) -> Wrapper:
        if producer := tensor_kinds.framework_producer(self._tensors):
            return _ResultScope(self, producer, stream).wrapper_for(abi.kTVMFFITensor)
        later = functools.cache(functools.partial(self._fixed_kind_wrapper, stream))
        return tensor_kinds.once_imported(self._tensors, later)

    def _class_of(self, live: TypeInfo) -> type[ObjectRef]:
        if live.tag == abi.kTVMFFIObject:
            return ObjectRef
        cls = known_class(live.key, self._find if self.module else None)
        if cls and issubclass(cls, ObjectRef):  # an overlay's enum is found by its key, too
            for base in cls.__mro__:
                if "_stands_in_" in vars(base) and base.__module__ in _imported_on_demand:
                    importlib.import_module(base.__module__)
            return cls
        parent = self._class_of(live.ancestors[-1])
        if (live.tag, parent) not in self._reflected:
            check_class(parent)
            self._reflected.setdefault((live.tag, parent), reflected_class(live, parent, self))
        return self._reflected[live.tag, parent]

    def scope_for(self, origin: Any) -> Scope:
        """With no origin at all, tensors come as our own, whatever the setting."""
        producer, stream = origin if isinstance(origin, tuple) else (origin, None)
        if self._tensors in tensor_kinds.FRAMEWORK_CLASSES:
            fixed = tensor_kinds.framework_producer(self._tensors)
            return self if origin and not fixed else _ResultScope(self, origin and fixed, stream)
        # Code that extends `Tensor` expects it back, as upstream gives it for all but torch.
        is_wanted = producer and (
            self.module or producer.is_torch or "ffi.Tensor" not in REGISTERED
        )
        if self._tensors == "caller" and is_wanted and producer.makes_arrays:
            return _ResultScope(self, producer, stream)
        return _ResultScope(self, NativeTensors.of(producer), stream) if stream else self


class _ResultScope(Scope):
    """For what comes of a call that was given tensors. Containers pass it on to their items."""

    def __init__(self, base: ClassScope, producer: Producer | None, stream: Stream | None) -> None:
        super().__init__()
        self._base, self._producer, self.stream = base, producer, stream
        self.module = base.module

    def wrapper_for(self, tag: int) -> Wrapper:
        if tag not in tensor_kinds.MAY_HOLD_TENSORS:
            return recalling(self._base[tag], tag, self)
        cls = self._base._class_of(type_at(tag))
        check_class(cls)
        producer, stream = self._producer, self.stream
        wrap = recalling(_wrapper(cls, tag, self, producer), tag, self)
        if producer is None:
            return wrap
        if tag == abi.kTVMFFITensor:
            array = tensor_kinds.array_wrapper(producer, wrap)
            if array and stream and stream[2]:
                return tensor_streams.recording(array, producer, stream)
            return array or wrap

        def wrap_with_origin(handle: int) -> Any:
            container = wrap(handle)
            if tensor_kinds.holds_tensors(container):
                container._as_argument_ = (
                    tensor_streams.Origin(producer, stream) if stream else bring
                )
            return container

        bring = functools.partial(producer.as_argument, None)
        return wrap_with_origin

    def scope_for(self, origin: Any) -> Scope:
        return self._base[origin]  # type: ignore[no-any-return]


class _RunTimeScope(ClassScope):
    """Gives tensors as they are, and any other object as by default, for the calls made on it."""

    def wrapper_for(self, tag: int) -> Wrapper:
        if tag in tensor_kinds.MAY_HOLD_TENSORS:
            return super().wrapper_for(tag)
        return any_package("caller")[tag]  # type: ignore[no-any-return]


def find_anywhere(key: str) -> type[ObjectRef] | None:
    return next(filter(None, (package.find(key) for package in list(_packages.values()))), None)


def known_class(key: str, find_own: Finder | None = None) -> type[ObjectRef] | None:
    """A package's own class comes before a registered one, which comes before other packages'."""
    if key in _built_in:
        return REGISTERED.get(key, _built_in[key])
    if find_own:
        return PYTHON_CLASSES.get(key) or find_own(key) or REGISTERED.get(key)
    return PYTHON_CLASSES.get(key) or REGISTERED.get(key) or find_anywhere(key)


ANY_PACKAGE: ClassScope = _RunTimeScope(find_anywhere, None, "ffi")
"""For values that belong to no package: the first imported one that binds a key gives its class."""
SCOPES[None] = ANY_PACKAGE
_BY_SETTING = {kind: ClassScope(find_anywhere, None, kind) for kind in tensor_kinds.KINDS}


def any_package(tensors: str) -> ClassScope:
    """The classes of `ANY_PACKAGE`, with this setting for tensors."""
    return _BY_SETTING[tensor_kinds.checked_kind(tensors)]


def _forget_classes() -> None:
    for scope in (*_BY_SETTING.values(), ANY_PACKAGE):
        scope.clear()


def register_python_class(key: str, cls: type[ObjectRef]) -> None:
    """Give objects of a type that was defined in Python this class, in every package."""
    PYTHON_CLASSES[key] = cls
    _forget_classes_of_packages()


def register_class(key: str, cls: type[ObjectRef]) -> None:
    """Give objects of a library's type this class, except in packages that bind the type."""
    REGISTERED[key] = cls
    _forget_classes_of_packages()


def _forget_classes_of_packages() -> None:
    for package in list(_packages.values()):
        package.scope.clear()
    _forget_classes()


def scope_of(cls: type) -> Scope:
    """The classes that the package of `cls` gives to objects."""
    native = getattr(cls, "_type_", None)
    return native.library.classes.scope if native else ANY_PACKAGE


def classes_of_module(module: str) -> PackageClasses:
    """For a hand-written module that binds a native type."""
    return _packages.get(module) or PackageClasses(module, module, {}, "caller")


class PackageClasses:
    """The classes of one package, by type key. Their modules are imported on demand."""

    def __init__(
        self,
        module: str,
        anchor: str,
        index: Mapping[str, Iterable[str]],
        tensors: str,
        shared: ClassScope = ANY_PACKAGE,
    ) -> None:
        """`index` gives the keys of each module, whose name may be relative to `anchor`.

        The run time's own modules have no scope of their own, and use the one that is `shared`.
        """
        self._anchor = anchor
        self.kernels: dict[str, Any] = {}  # its global functions that have a contract, by name
        self._modules = {key: name for name, keys in index.items() for key in keys}
        if module.startswith(f"{RUN_TIME}."):
            self._own, self.scope = _built_in, shared
        else:
            self._own, self.scope = {}, ClassScope(self.find, module, tensors)
            _packages[module], SCOPES[module] = self, self.scope
            _forget_classes()

    def _module_of(self, key: str) -> str | None:
        name = self._modules.get(key)
        if name is None or not name.startswith("."):
            return name
        child = name.lstrip(".")
        anchor = self._anchor.rsplit(".", len(name) - len(child) - 1)[0]
        return ".".join(filter(None, (anchor, child)))

    def find(self, key: str) -> type[ObjectRef] | None:
        module = self._module_of(key)
        if module and (key not in self._own or module in _imported_on_demand):
            _imported_on_demand.add(module)
            importlib.import_module(module)
            return self._own.get(key) or _classes.get((module, key))
        return self._own.get(key)

    def stand_in(self, key: str, ancestor: type[ObjectRef], asking_module: str) -> type[ObjectRef]:
        """A base class that the class of `key` replaces when it is registered."""
        metaclass: Any = type(ancestor)
        module = self._module_of(key) or asking_module
        cls: type[ObjectRef] = metaclass(
            key, (ancestor,), {"__module__": module, "_stands_in_": key}
        )
        _stand_ins.setdefault((module, key), []).append(cls)
        return cls

    def register(self, key: str, cls: type[ObjectRef]) -> None:
        self._own[key] = _classes[cls.__module__, key] = cls
        if self._own is not _built_in:  # the type may have had a reflected class until now
            self.scope.clear()
            _forget_classes()
        for stand_in in _stand_ins.pop((cls.__module__, key), ()):
            for child in stand_in.__subclasses__():
                child.__bases__ = tuple(cls if b is stand_in else b for b in child.__bases__)
                names = vars(sys.modules[child.__module__])
                current = names.copy()  # another thread may add a name to the module
                names.update({name: cls for name, value in current.items() if value is stand_in})
