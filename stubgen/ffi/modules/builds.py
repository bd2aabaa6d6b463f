"""The class of a source's exports, each instance of which calls one build of that source."""

from __future__ import annotations

import functools
import inspect
import os
import zlib
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn, Self, TypeVar

from ..engine.mirrors import watch_containers
from ..engine.values.decode import borrow
from ..engine.values.signatures import lendable_parameters
from ..native.errors import MissingFunctionError
from ..objects.declarations import Library
from ..objects.functions import convert
from .contradictions import contradiction
from .load import load_module
from .members import Module, ModuleLike

_F = TypeVar("_F", bound=Callable[..., Any])


def exported(library: Library, name: str, types: str = "") -> Callable[[_F], _F]:
    """Declare a method of `Exports`. `types` are those in the source, as in ``int; float -> int``."""

    def declare(prototype: Any) -> Any:
        return _Export(library, name, types, prototype)

    return declare


class Exports:
    """A source's exported functions, as one build of that source has them."""

    def __init__(
        self, build: str | os.PathLike[str] | ModuleLike, *, partial: bool = False
    ) -> None:
        """`build` is a shared library's path, or a module that we or ``tvm_ffi`` have loaded.

        With `partial` it may lack some exports, and only calling one of those is an error.
        """
        owner = type(self)
        members = [(name, m) for cls in owner.__mro__ for name, m in vars(cls).items()]
        exports = [(name, member) for name, member in members if isinstance(member, _Export)]
        libraries = dict.fromkeys(export.library for _, export in exports)
        for library in libraries:
            library.load()  # what an overlay says that every build needs
        module, self._label_ = _module_of(build, owner.__name__)
        builds = {library: Build(library, module, self._label_) for library in libraries}
        lacking = [export.name for _, export in exports if not builds[export.library].has(export)]
        if lacking and not partial:
            raise MissingFunctionError(
                f"{self._label_} does not export {', '.join(lacking)}; give {owner.__name__} a "
                "build of its own source or, if this one leaves those out on purpose, partial=True"
            )
        self._wrappers_ = {export: builds[export.library].bind(export) for _, export in exports}
        for name, export in exports:
            if inspect.getattr_static(owner, name) is export:  # and not a subclass's own method
                setattr(self, name, self._wrappers_[export])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._label_}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self!r} cannot be pickled; pass the path of its build instead")

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


def _module_of(build: Any, owner: str) -> tuple[Module, str]:
    """The native module, and what messages call it."""
    if isinstance(build, str | os.PathLike):
        return load_module(build), os.fsdecode(build)
    module = convert(build)
    if not isinstance(module, Module):
        raise TypeError(
            f"{owner}() cannot attach to {type(build).__name__}; "
            "pass the path of a shared library, or a loaded module"
        )
    linked = getattr(build, "_library_", None)
    return module, linked.mapping.path if linked else f"the {module.kind} module"


class _Export:
    """A method of `Exports`. An instance holds its wrapper under the same name, so calls skip this."""

    def __init__(self, library: Library, name: str, types: str, prototype: Any) -> None:
        self.library, self.name, self.types, self.prototype = library, name, types, prototype

        @functools.wraps(prototype)
        def unbound(instance: Exports, /, *args: Any, **kwargs: Any) -> Any:
            return instance._wrappers_[self](*args, **kwargs)

        self._unbound = unbound

    def __get__(self, instance: Exports | None, owner: type) -> Any:
        return self._unbound if instance is None else instance._wrappers_[self]


class Build(Library):
    """One build, which binds exports just as a library with a fixed place does."""

    def __init__(self, declared: Library, module: Module, label: str) -> None:
        super().__init__(declared.classes, "", ())
        self.module, self.label = module, label
        # For its operators' names. A saved program must find this build, or else none.
        place = os.fsencode(os.path.abspath(label)) if os.path.isfile(label) else os.urandom(8)
        self._mark = f"{zlib.crc32(place):08x}"

    def has(self, export: _Export) -> bool:
        return self.module.implements_function(export.name, True)

    def bind(self, export: _Export) -> Any:
        metadata = self.module._metadata_(export.name, True)
        if found := contradiction(export.types, metadata):
            raise TypeError(
                f"{self.label} exports {export.name} as ({found}), but "
                f"{export.prototype.__qualname__} is for ({export.types}); build it from the same "
                "source or, if that has changed, run `ffi-stubgen dump` and `ffi-stubgen update`"
            )
        prototype = _without_receiver(export.prototype)
        prototype._build_ = self._mark
        return self.export(export.name)(prototype)

    def exported_function(self, name: str) -> Any:
        found = self.module.get_function(name, True)
        if found is None:
            raise MissingFunctionError(
                f"{self.label} does not export {name}; use a build that does"
            )
        function = borrow(found._handle_, self.classes.scope)  # for the package's classes
        function._lendable_ = lendable_parameters(metadata := self.module._metadata_(name, True))
        return watch_containers(function, metadata)


def _without_receiver(method: Any) -> Any:
    """The prototype that the method would have as a function. Its body uses no parameter."""
    code = method.__code__
    code = code.replace(
        co_argcount=code.co_argcount - 1,
        co_posonlyargcount=max(code.co_posonlyargcount - 1, 0),
        co_nlocals=code.co_nlocals - 1,
        co_varnames=code.co_varnames[1:],
    )
    function = FunctionType(code, method.__globals__, None, method.__defaults__)
    for name in ("__annotations__", "__doc__", "__kwdefaults__", "__module__", "__qualname__"):
        setattr(function, name, getattr(method, name))
    vars(function).update(vars(method))  # what its decorators have declared
    return function
