"""Native functions as Python callables, and converting values."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Self, TypeVar

from ..engine.current import CallableHandle, call_core, engine
from ..engine.values.decode import borrow
from ..engine.values.rules import RULES
from ..engine.values.scope import Scope
from ..native import abi
from ..native.core import api
from ..native.errors import new_handle
from ..native.raw_calls import NO_DELETER
from .declarations import Library
from .packages import Package
from .references import ObjectRef
from .scopes import ANY_PACKAGE, any_package

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., Any])

core: Library = Package(__name__, __file__).library()


def also_named(**ours: str) -> Callable[[_F], _F]:
    """A decorator: take upstream's keywords too, where a parameter has another name here."""

    def decorate(function: Any) -> Any:
        @functools.wraps(function)
        def renaming(*args: Any, **keywords: Any) -> Any:
            for theirs in ours.keys() & keywords.keys() if keywords else ():
                if ours[theirs] not in keywords:
                    keywords[ours[theirs]] = keywords.pop(theirs)
            return function(*args, **keywords)

        return renaming

    return decorate


def in_scope(value: _T, scope: Scope) -> _T:
    """The same value, with the classes of another scope."""
    if isinstance(value, ObjectRef) and value._scope_ is not scope:
        return borrow(value._handle_, scope)  # type: ignore[no-any-return]
    return value


def convert_in(value: object, scope: Scope) -> Any:
    """`convert`, with the classes of `scope` for the result and for a callback's arguments."""
    return call_core("ffi.ArrayGetItem", scope, (value,), 0)


def convert(value: object) -> Any:
    """What native code makes of a value: an `Array` of a list, a `Function` of a callable."""
    return convert_in(value, ANY_PACKAGE)


class ObjectConvertible:
    """A base for classes that pass to native code as the object that `asobject` gives."""

    def asobject(self) -> ObjectRef:
        raise NotImplementedError(f"{type(self).__name__} has to define asobject")

    def __tvm_ffi_value__(self) -> ObjectRef:
        return self.asobject()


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
    __setattr__ = object.__setattr__  # any attribute, as on a Python function

    @staticmethod
    def __from_extern_c__(c_symbol: int, *, keep_alive_object: object = None) -> Function:
        """The C function of type TVMFFISafeCallType at an address, which the object keeps valid."""
        if c_symbol <= 0:
            raise ValueError(f"{c_symbol} is no address; pass that of a C function")
        safe_call = abi.TVMFFISafeCallType(c_symbol)
        handle = new_handle(api.TVMFFIFunctionCreate, None, safe_call, NO_DELETER)
        function: Function = ANY_PACKAGE[abi.kTVMFFIFunction](handle)
        if keep_alive_object is not None:
            engine.tie(handle, keep_alive_object)
        return function

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


def convert_func(pyfunc: Callable[..., Any], tensor_cls: type | None = None) -> Function:
    """A callable as a `Function`, whose tensor arguments come as `tensor_cls` if that is given."""
    if tensor_cls is None or issubclass(tensor_cls, ObjectRef) or not callable(pyfunc):
        return Function(pyfunc)
    function: Function = convert_in(lambda *args: pyfunc(*args), scope_giving(tensor_cls))
    return in_scope(function, ANY_PACKAGE)


def scope_giving(tensor_cls: type) -> Scope:
    """The scope in which tensors come as a framework's own class."""
    producer = RULES[tensor_cls][2]
    if producer is None or not producer.makes_arrays:
        raise TypeError(
            f"tensors cannot be made into {tensor_cls.__name__}; "
            "name a class such as torch.Tensor or numpy.ndarray"
        )
    scope: Scope = any_package("caller")[producer]
    return scope
