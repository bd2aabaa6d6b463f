"""Native functions as Python callables, and the table of global functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar, overload

from ..core import api
from ..engine import CallableHandle, call_core
from ..loading.libraries import note_python_registration
from ..reflection import global_function, global_names
from ..values.errors import NotRegisteredError, check
from ..values.memory import byte_array
from .declarations import Library
from .objects import ObjectRef
from .packages import Package
from .scopes import ANY_PACKAGE, Tensors, any_package

_F = TypeVar("_F", bound=Callable[..., Any])

core: Library = Package(__name__, __file__).library()


def convert(value: object) -> Any:
    """What native code makes of a value: an `Array` of a list, a `Function` of a callable."""
    return call_core("ffi.Array", ANY_PACKAGE, value)[0]


class Function(ObjectRef, CallableHandle):
    """A native function. Calls take positional arguments and release the GIL."""

    _type_ = core.type("ffi.Function")

    def __init__(self, target: Callable[..., Any]) -> None:
        """Wrap a Python callable."""
        if not callable(target):
            raise TypeError(f"a Function needs a callable, not {type(target).__name__}")
        made = convert(target)
        self._share_(made if isinstance(made, Function) else convert(lambda *args: target(*args)))

    __call__ = CallableHandle.__call__

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


@overload
def get_global_func(
    name: str, allow_missing: Literal[False] = False, *, tensors: Tensors = "ffi"
) -> Function: ...
@overload
def get_global_func(
    name: str, allow_missing: bool, *, tensors: Tensors = "ffi"
) -> Function | None: ...
def get_global_func(
    name: str, allow_missing: bool = False, *, tensors: Tensors = "ffi"
) -> Function | None:
    """A global function of the libraries that are loaded.

    With ``tensors="caller"``, tensors come back from it as the kind of array that went in.
    """
    function: Function | None = global_function(name, any_package(tensors))
    if function is not None:
        return function
    if allow_missing:
        return None
    import difflib  # only a failure pays for it

    nearest = difflib.get_close_matches(name, global_names(), n=1, cutoff=0.85)
    remedy = (
        f"did you mean {nearest[0]!r}?" if nearest else "call load_library on its library first"
    )
    raise NotRegisteredError(f"no global function {name!r} is registered; {remedy}")


@overload
def register_global_func(name: str, target: _F, override: bool = False) -> _F: ...
@overload
def register_global_func(name: str, *, override: bool = False) -> Callable[[_F], _F]: ...
def register_global_func(name: str, target: Any = None, override: bool = False) -> Any:
    """Make a callable a global function and return it. Without one, this is a decorator."""
    if not isinstance(name, str):
        raise TypeError('give the name first, as in @register_global_func("demo.f")')
    if target is None:
        return lambda decorated: register_global_func(name, decorated, override)
    function, replaced = Function(target), get_global_func(name, allow_missing=True)
    if replaced is not None and not override:
        raise ValueError(f"the global function {name!r} exists; pass override=True to replace it")
    note_python_registration()
    check(api.TVMFFIFunctionSetGlobal(byte_array(name), function._handle_, override))
    return target


def remove_global_func(name: str) -> None:
    """Take a function out of the global table."""
    get_global_func(name)  # raises for a name that is not there
    call_core("ffi.FunctionRemoveGlobal", ANY_PACKAGE, name)
