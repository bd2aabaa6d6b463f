"""With ``tensors = "caller"``: which arguments decide the kind of array that a call gives back."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from stubgen.codegen.types.code import ffi
from stubgen.codegen.types.hints import FFI_TENSORS, TensorHints, TypeHints
from stubgen.schema import vocabulary
from stubgen.schema.model import ANY, ROOT, TypeRef


class _Holds(IntEnum):
    """Whether an argument of some type has a tensor in it."""

    NEVER = 0
    MAYBE = 1
    ALWAYS = 2  # containers count, though they can be empty
    UNSEEN = 3  # maybe, and in a place where no annotation can name its class


def tensor_hints(
    hints: TypeHints, params: Sequence[TypeRef], returns: TypeRef
) -> list[TensorHints]:
    """How to spell the tensors in each parameter and, last, those in the result."""
    callbacks = [ref for param in params for ref in _callback_parameters(param)]
    if not hints.follows_caller or not any(map(_names_a_tensor, [returns, *callbacks])):
        return [FFI_TENSORS] * (len(params) + 1)
    return following_caller(hints, params)


def following_caller(hints: TypeHints, params: Sequence[TypeRef]) -> list[TensorHints]:
    holds = [_holds(hints, param) for param in params]
    is_certain = _Holds.ALWAYS in holds
    deciding = holds[: holds.index(_Holds.ALWAYS) + 1] if is_certain else holds
    if _Holds.UNSEEN in deciding:
        return [FFI_TENSORS._replace(received=())] * (len(params) + 1)
    if not any(deciding):
        return [FFI_TENSORS] * (len(params) + 1)
    same = ffi("TensorT")
    received = (same,) if is_certain else (same, *FFI_TENSORS.received)
    first, later = TensorHints(same, received), TensorHints(FFI_TENSORS.given, received)
    return [first if place < len(deciding) else later for place in range(len(params) + 1)]


def _holds(hints: TypeHints, ref: TypeRef) -> _Holds:
    name = ref.name
    if name in vocabulary.TENSORS:
        return _Holds.UNSEEN if name in hints.names.mapped_in else _Holds.ALWAYS
    if name in vocabulary.SEQUENCES or name in vocabulary.MAPPINGS:
        items = ref.args[1:] if name in vocabulary.MAPPINGS else vocabulary.item_types(ref)
        return max(_holds(hints, item) for item in items or [ANY])
    if name in vocabulary.UNIONS:
        each = {_holds(hints, choice) for choice in ref.args or [ANY]}
        each.update([_Holds.NEVER] if name in vocabulary.OPTIONALS else [])
        return max(each) if len(each) == 1 or _Holds.UNSEEN in each else _Holds.MAYBE
    if name in ("Any", ROOT):
        return _Holds.UNSEEN
    if name in vocabulary.KNOWN:
        return _Holds.NEVER
    item = hints.inventory.types.get(name)
    return _Holds.NEVER if item and not any(map(_names_a_tensor, item.accepts)) else _Holds.UNSEEN


def _names_a_tensor(ref: TypeRef) -> bool:
    """A function that comes back is an `ffi.Function`, whatever it takes."""
    if ref.name in vocabulary.FUNCTIONS:
        return False
    return ref.name in vocabulary.TENSORS or any(map(_names_a_tensor, ref.args))


def _callback_parameters(ref: TypeRef) -> list[TypeRef]:
    if ref.name in vocabulary.FUNCTIONS:
        return [*ref.args[1:]]
    return [param for argument in ref.args for param in _callback_parameters(argument)]
