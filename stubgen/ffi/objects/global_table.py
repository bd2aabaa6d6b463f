"""The table of global functions, which all libraries share."""

from __future__ import annotations

import difflib
import json
import sys
from collections.abc import Callable
from typing import Any, Literal, TypeVar, overload

from ..engine.current import call_core, sped_up
from ..engine.values.signatures import lendable_parameters
from ..native.core import api
from ..native.errors import NotRegisteredError, check
from ..native.loading.libraries import note_python_registration
from ..native.memory import byte_array
from ..native.raw_calls import global_names
from .declarations import DECLARED_FUNCTIONS
from .functions import Function, also_named
from .reflection import global_function, global_metadata
from .scopes import ANY_PACKAGE, any_package
from .tensor_kinds import Tensors

_F = TypeVar("_F", bound=Callable[..., Any])


@overload
def get_global_func(
    name: str, allow_missing: Literal[False] = False, *, tensors: Tensors = "caller"
) -> Function: ...
@overload
def get_global_func(
    name: str, allow_missing: bool, *, tensors: Tensors = "caller"
) -> Function | None: ...
@sped_up("global_function", any_package("caller"), lendable_parameters)
def get_global_func(
    name: str, allow_missing: bool = False, *, tensors: Tensors = "caller"
) -> Function | None:
    """A global function of the libraries that are loaded.

    `tensors` says which kind of array tensors come back as; by default, the kind that went in.
    """
    function: Function | None = global_function(name, any_package(tensors))
    if function is not None:
        return function
    if allow_missing:
        return None
    nearest = difflib.get_close_matches(name, global_names(), n=1, cutoff=0.85)
    remedy = (
        f"did you mean {nearest[0]!r}?" if nearest else "call load_library on its library first"
    )
    raise NotRegisteredError(f"no global function {name!r} is registered; {remedy}")


@overload
def register_global_func(name: _F, *, override: bool = False) -> _F: ...
@overload
def register_global_func(name: str, target: _F, override: bool = False) -> _F: ...
@overload
def register_global_func(name: str, *, f: _F, override: bool = False) -> _F: ...
@overload
def register_global_func(name: str, *, override: bool = False) -> Callable[[_F], _F]: ...
@also_named(func_name="name", f="target")  # type: ignore[misc]
def register_global_func(name: Any, target: Any = None, override: bool = False) -> Any:
    """Make a callable a global function and return it. Without one, this is a decorator.

    Without a name, the function's own is used.
    """
    if target is None and callable(name) and hasattr(name, "__name__"):
        name, target = name.__name__, name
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
    _held = get_global_func(name)  # raises for an unknown name, and puts its destructor last
    call_core("ffi.FunctionRemoveGlobal", ANY_PACKAGE, name)


def get_global_func_metadata(name: str) -> dict[str, Any]:
    """What a global function was registered with, such as its ``type_schema``."""
    get_global_func(name)  # raises for a name that is not there
    metadata: dict[str, Any] = json.loads(global_metadata(name) or "{}")
    return metadata


def init_ffi_api(namespace: str, target_module_name: str | None = None) -> None:
    """Set each global function ``NAMESPACE.f`` as the attribute ``f`` of an imported module.

    The module is the one named like the namespace unless another is given. TVM's packages
    start with ``tvm.`` where its functions do not, so that part is left out. A function's
    generated wrapper is not replaced.
    """
    target = sys.modules[target_module_name or namespace]
    for name in global_names():
        owner, _, last = name.rpartition(".")
        if owner != namespace.removeprefix("tvm."):
            continue
        if not (name in DECLARED_FUNCTIONS and hasattr(vars(target).get(last), "__wrapped__")):
            function = get_global_func(name)
            vars(function)["__name__"] = last
            setattr(target, last, function)
