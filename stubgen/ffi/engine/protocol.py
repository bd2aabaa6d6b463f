"""What an engine is: the part of the run time that owns references and makes calls.

There are two. `reference` uses only ctypes and defines the behaviour; `accelerated` does the
same in C. Neither imports anything from the layers above: what it needs, it is handed.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from ..values.producers import Producer, Stream
from ..values.scope import Scope, Wrapper
from .prototypes import Body, Parameters

_F = TypeVar("_F", bound=Callable[..., Any])

Resolve = Callable[[], Any]
"""Finds the native function behind a wrapper, loading its library if need be."""


class Handle:
    """The members of an engine's handle class, which owns one reference to a native object.

    They are absent, never null, while the instance has no native object.
    """

    _handle_: int  # the object's address
    _cell_: bytes  # ready to pass as an argument
    _scope_: Scope  # gives the classes of the values that are read through this object

    # These two are set only on functions.
    _lendable_: int  # a bit for each parameter to which a tensor need only be lent
    _watcher_: Callable[[int], None]
    """Sees the handle of each argument that could hold other objects, before each call.

    After such a call, an error that the function raised and then ignored is released.
    """
    _as_argument_: Callable[[], tuple[Producer, int, Stream | None]]
    """Set on a container whose items read as a framework's tensors: it then counts as one."""

    def _share_(self, other: Handle) -> None:
        """Refer to the same native object as `other`."""

    def __del__(self) -> None:
        """Does nothing, so a subclass may call it or not: the reference is released anyway."""


class CallableHandle(Handle):
    """A handle of a native function."""

    def __call__(self, *args: Any) -> Any:
        """Call it, with the GIL released."""


class Engine(Protocol):
    handle_class: type[Any]
    callable_class: type[Any]

    def wrapper(self, cls: type, tag: int, scope: Scope, layout: Any = None) -> Wrapper:
        """What makes instances of `cls` for objects of one type, whose structure is `layout`."""

    def exporter(self, producer: Producer) -> Wrapper | None:
        """What turns native tensors into the producer's own through its C table, if that can."""

    def speed_up(self, name: str, function: _F, scope: Scope | None = None) -> _F:
        """`function`, or the same with its commonest cases done in C under this name."""

    def field_descriptor(self, owner: type, name: str, field: Any, info: Any, plain: bool) -> Any:
        """A quicker descriptor than `field`, which stays reachable as its attribute ``field``.

        `plain` says that the layout's member `name` holds the field's value as a C number.
        """

    def call(self, function: Any, args: tuple[Any, ...], scope: Scope, keep_gil: bool) -> Any:
        """Convert the arguments, call, and convert the result through `scope`.

        The stream and the allocator that the tensors bring are set before, and restored after.
        With `keep_gil`, a free-threaded Python holds `free_threading.GUARD` instead.
        """

    def to_cell(self, value: object, scope: Scope) -> tuple[bytes, object]:
        """A value's cell, and an object that keeps the cell valid."""

    def bind(self, prototype: Any, resolve: Resolve) -> Any:
        """A function with the signature of a generated `def` that calls a native one.

        It makes the checks that `checks.with_checks` has given the `def`, as does a constructor.
        """

    def constructor_body(self, parameters: Parameters, function: Any, cls: type, tag: int) -> Body:
        """The body of an ``__init__`` that passes what `function` made to ``adopt__``."""

    def tie(self, handle: int, payload: object) -> None:
        """Keep `payload` until the native object is gone. It is never dropped inside a deleter."""

    def tied(self, handle: int) -> list[Any]:
        """What has been tied to a live native object."""

    def import_tensor(self, producer: object, scope: Scope) -> Any:
        """A tensor that shares the memory of a DLPack producer or capsule."""

    def export_tensor(self, tensor: Any, versioned: bool) -> object:
        """A DLPack capsule that holds a new reference to the tensor."""

    def is_read_only(self, tensor: Any) -> bool:
        """Whether a tensor came in read-only, or is a native view of memory that did."""

    def close(self) -> None:
        """At exit: other threads stop for good at their next use, and callbacks do nothing."""

    def is_busy(self) -> bool:
        """Whether another thread is in a native call or destructor."""
