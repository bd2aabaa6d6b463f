"""What an engine is: the part of the run time that owns references and makes calls.

There are two. `reference` uses only ctypes and defines the behaviour; `accelerated` does the
same in C.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from .values.producers import Brought, Producer
from .values.scope import Scope, Wrapper
from .wrappers import Adopt, ContractPlan, Resolve

_F = TypeVar("_F", bound=Callable[..., Any])


class Handle:
    """The members of an engine's handle class, which owns one reference to a native object."""

    _is_constructed_: bool  # until then, the next three are absent
    _handle_: int  # the object's address
    _cell_: bytes  # ready to pass as an argument
    _scope_: Scope  # gives the classes of the values that are read through this object

    _lendable_: int  # on a function: a bit for each parameter to which a tensor need only be lent
    _watcher_: Callable[..., Any]
    """On a function: called before it is given any object but a string or a tensor.

    After each call of such a function, an error that it raised and then ignored is released.
    On a List or a Dict that was read from a field: `Field.fitted_items`, for what is added to it.
    """
    _mirror_: tuple[Callable[[tuple[Any, ...], bytes], tuple[bytes, Callable[[Scope], None]]], int]
    """On a function: something to call with the arguments and their cells, which gives the cells
    to pass instead and what to call after the function. It is needed for Python's containers, and
    for native ones with an item whose built-in tag, modulo 64, is a bit of the number.
    """
    _as_argument_: Callable[[], Brought]
    """On a tensor that was made on a stream, and on a container of such or of a framework's."""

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

    def wrapper(self, cls: type, scope: Scope, off_host: Wrapper | None = None) -> Wrapper:
        """What makes instances of a subclass of `handle_class`.

        For a class of tensors, `off_host` takes those that are not on the CPU instead.
        """

    def call(self, function: Any, scope: Scope, /, *args: object) -> Any:
        """Convert the arguments, call, and convert the result through `scope`.

        The stream and the allocator that the tensors bring are set before, and restored after.
        """

    def call_keeping_gil(self, function: Any, scope: Scope, /, *args: object) -> Any:
        """The same with the GIL held, or `free_threading.GUARD` where there is none.

        It is for libtvm_ffi's own functions, which write to no tensor.
        """

    def to_cell(self, value: object, scope: Scope, is_kept: bool = False) -> tuple[bytes, object]:
        """A value's cell, and an object that keeps the cell valid.

        Where native code keeps it, it may write to it, and so read-only memory is refused.
        """

    def rearranging(self, function: Any) -> Any:
        """What calls a native function by a recipe and tensors: see values/recipes.py."""

    def tie(self, handle: int, payload: object) -> None:
        """Keep `payload` until the native object is gone. It is never dropped inside a deleter."""

    def tied(self, handle: int) -> list[Any]:
        """What has been tied to a native object, to which the caller has a reference."""

    def import_tensor(self, producer: object, scope: Scope) -> Any:
        """A tensor that shares the memory of a DLPack producer or capsule."""

    def export_tensor(self, tensor: Any, versioned: bool) -> object:
        """A DLPack capsule that holds a new reference to the tensor."""

    def exporter(self, producer: Producer) -> Wrapper | None:
        """What turns native tensors into the producer's own through its C table, if that can."""

    def is_read_only(self, tensor: Any) -> bool:
        """Whether a tensor came in read-only, or is a native view of memory that did."""

    def kept_objects(self) -> list[object]:
        """The callbacks and the payloads that native objects keep alive."""

    def close(self) -> None:
        """At exit: native code must not enter Python any more, except on this thread."""

    # These four only make things quicker. The ctypes engine gives the plain Python back.

    def bind(self, prototype: Any, resolve: Resolve, adopt: Adopt | None = None) -> Any:
        """`wrappers.python_wrapper`, where `resolve` gives a native function."""

    def bind_contract(self, in_python: Any, plan: ContractPlan) -> Any:
        """`in_python`, or the same with the calls that plainly keep their contract made in C."""

    def field_descriptor(self, owner: type, field: Any, info: Any) -> Any:
        """The descriptor `field`, or one that has it as its attribute ``field``."""

    def speed_up(self, name: str, function: _F, context: tuple[object, ...]) -> _F:
        """`function`, or the same with its commonest cases done in C under this name."""
