"""Kernels as XLA's custom calls, through the package jax-tvm-ffi."""

from __future__ import annotations

import functools
import importlib
import itertools
import os
import sys
from collections.abc import Sequence
from typing import Any

from ..engine.current import BARE, engine
from ..engine.values import recipes
from ..native import abi
from ..native.memory import holds_object, pack_cell, unpack_cell
from ..objects.contracts.kernels import Kernel, Values, frozen, joined, split
from ..objects.contracts.matching import Match
from ..objects.contracts.overlap import Facts
from ..objects.contracts.slots import Slot
from ..objects.functions import convert

_PLATFORMS = {"cpu": "cpu", "cuda": "gpu"}
_THIS_PROCESS = os.urandom(4).hex()
_numbers = itertools.count(2)
_names: set[str] = set()
# JAX does not tell when it drops a compiled program, so the objects that one names are kept.
_constants: dict[object, tuple[bytes, object]] = {}


def look(value: Any) -> Facts | None:
    if not isinstance(value, sys.modules["jax"].Array):
        return None
    return Facts(value.dtype.name, value.shape)


def is_on_host(array: Any) -> bool:
    return not array.is_deleted() and len(array._arrays) == 1 and array.platform() == "cpu"


def dtype_named(title: str, name: str) -> Any:
    jax = sys.modules["jax"]
    dtype = jax.numpy.dtype(name)
    if (narrow := jax.dtypes.canonicalize_dtype(dtype)) != dtype:
        raise BufferError(
            f"JAX would cut {title}, which is {name}, down to {narrow}; "
            'run jax.config.update("jax_enable_x64", True) first'
        )
    return dtype


def staged_call(kernel: Kernel, values: Values) -> Any:
    """All that it writes, in native order, and then its results, as new arrays."""
    jax, contract = sys.modules["jax"], kernel.contract
    if obstacle := kernel.obstacle or _placement_obstacle(kernel):
        raise TypeError(f"JAX cannot compile {contract.title}, because {obstacle}")
    for slot in contract.params:
        leaves = () if slot.is_tensor else jax.tree.leaves(values[slot.name])
        if any(isinstance(leaf, jax.core.Tracer) for leaf in leaves):
            raise TypeError(
                f"{contract.title}: {slot.name} must be known when JAX compiles, not a tracer; "
                "name it in `static_argnames`"
            )
    for slot, _, array in kernel.tensors_in(values):
        if slot.is_written and hasattr(array, "__dlpack__") and not isinstance(array, jax.Array):
            raise TypeError(
                f"{contract.title}: JAX cannot write to {slot.name}, which is no array of its "
                "own; pass one, and use the new array that comes back"
            )
    as_given, values = frozen(values), frozen(kernel.fitted(values))

    def as_array(value: Any) -> Any:
        is_foreign = hasattr(value, "__dlpack__") and not isinstance(value, jax.Array)
        return jax.numpy.asarray(value) if is_foreign else value

    slots = [slot for slot in contract.params if slot.is_tensor]
    arrays = {slot.name: jax.tree.map(as_array, _listed(slot, values[slot.name])) for slot in slots}
    match = Match(contract, values | arrays, look)
    constants = {name: value for name, value in values.items() if name not in arrays}

    unfitted = {name: as_given[name] for name in constants}
    written = [s for s in contract.written if s in contract.outputs or arrays[s.name] is not None]
    outputs = [*written, *contract.results]

    def call(arrays: Values) -> list[Any]:
        arrays = jax.tree.map(jax.numpy.asarray, arrays)  # `jax.grad` may pass a Python number
        leaves = jax.tree.leaves(arrays)
        if any(isinstance(each, jax.core.Tracer) or not is_on_host(each) for each in leaves):
            return _custom_call(kernel, constants | arrays, match)
        # As under a plain `jax.grad`. Compiling would cost more, and keep the objects for ever.
        made = split(kernel.call_by_name(unfitted | arrays), len(outputs))
        return [jax.tree.map(_as_jax, each) for each in made]

    def forward(arrays: Values) -> Any:
        arrays = jax.custom_derivatives.custom_vjp_primal_tree_values(arrays)
        arrays = jax.tree.map(jax.numpy.asarray, arrays)
        made = call(arrays)
        new = {s.name: array for s, array in zip(outputs, made, strict=True) if s.access != "inout"}
        return made, {slot.name: (arrays | new)[slot.name] for slot in contract.saved}

    def backward(saved: Values, gradients: Sequence[Any]) -> Any:
        if not contract.backward:
            raise RuntimeError(
                f"{contract.title} has no gradient; give its contract a `backward`, "
                "or put jax.lax.stop_gradient around its inputs"
            )
        pairs = [
            (s, g) for s, g in zip(outputs, gradients, strict=True) if contract.may_be_floating(s)
        ]
        given = {s: g for s, g in pairs if not isinstance(g, jax.custom_derivatives.SymbolicZero)}
        if kernel.unfollowed(given):
            raise RuntimeError(kernel.lost_gradient(given))
        given |= {s: jax.numpy.zeros(g.shape, g.dtype) for s, g in pairs if s not in given}
        found = kernel.gradients(unfitted | saved, given)
        return ({s.name: _fitting(found.get(s), arrays[s.name]) for s in slots},)

    differentiable = jax.custom_vjp(call)
    differentiable.defvjp(forward, backward, symbolic_zeros=True)
    return joined(differentiable(arrays))


def _as_jax(value: Any) -> Any:
    """A result as JAX's own, whatever the package's setting `tensors`."""
    jax = sys.modules["jax"]
    return value if isinstance(value, jax.Array) else jax.numpy.from_dlpack(value)


def _listed(slot: Slot, value: Any) -> Any:
    return list(value) if slot.is_list and isinstance(value, Sequence) else value


def _fitting(gradient: Any, array: Any) -> Any:
    """None stands for zeros."""
    jax = sys.modules["jax"]
    is_floating = isinstance(array, jax.Array) and jax.numpy.issubdtype(
        array.dtype, jax.numpy.inexact
    )
    return gradient.astype(array.dtype) if is_floating and gradient is not None else None


def _placement_obstacle(kernel: Kernel) -> str | None:
    contract = kernel.contract
    for slot in (*contract.params, *contract.results):
        if slot.is_described and not contract.is_placed(slot):
            return f"XLA puts all tensors on one device, and {slot.name} has to be on the CPU"
    return None


def _custom_call(kernel: Kernel, values: Values, match: Match) -> list[Any]:
    jax, contract = sys.modules["jax"], kernel.contract

    def new(slot: Slot) -> Any:
        dtype = dtype_named(f"{slot.name} of {contract.title}", match.dtype_of(slot))
        return jax.ShapeDtypeStruct(match.shape_of(slot), dtype)

    # A written array is an operand too, and XLA gives its result the same content to start with.
    leaves = {s: jax.tree.leaves(values[s.name]) for s in contract.params if s.is_tensor}
    operands = [leaf for each in leaves.values() for leaf in each]
    shapes, aliases, cells, position = list[Any](), dict[int, int](), list[bytes](), 0
    for slot in contract.params:
        items, value = leaves.get(slot, []), values[slot.name]
        start = len(operands) + len(shapes) if slot.is_written else position
        if slot in contract.outputs and value is None:
            shapes.append(new(slot))
        elif value is None or not slot.is_tensor:
            cells.append(_constant(value))
            continue
        for item in items:
            if slot.is_written:
                aliases[position] = len(shapes)
                shapes.append(jax.ShapeDtypeStruct(item.shape, item.dtype))
            position += 1
        cells.append(
            recipes.list_cell(start, len(items))
            if slot.is_list
            else pack_cell(recipes.TENSOR, start)
        )
    shapes += map(new, contract.results)
    if any(each.dtype.kind == "c" for each in (*operands, *shapes)):
        raise TypeError(
            f"JAX cannot compile {contract.title}, because jax-tvm-ffi passes no complex arrays; "
            "have it take pairs of floats"
        )
    has_addresses = any(
        abi.kTVMFFIStaticObjectBegin <= unpack_cell(c)[0] & 0xFFFFFFFF < recipes.TENSOR
        for c in cells
    )
    call = jax.ffi.ffi_call(
        _target(kernel, has_addresses),
        shapes,
        vmap_method="sequential",
        input_output_aliases=aliases,
    )
    recipe = b"".join([pack_cell(0, len(contract.results)), *cells])
    made = iter(call(*operands, recipe=sys.modules["numpy"].frombuffer(recipe, "int64")))
    outputs = []
    for slot in (
        s for s in contract.written if s in contract.outputs or values[s.name] is not None
    ):
        is_new = slot in contract.outputs and values[slot.name] is None
        outputs.append(
            next(made) if is_new else jax.tree.map(lambda _: next(made), values[slot.name])
        )
    return [*outputs, *made]


def _constant(value: Any) -> bytes:
    cell, owner = engine.to_cell(value, BARE)
    if not holds_object(unpack_cell(cell)[0]):
        return cell
    key = repr(value) if isinstance(value, (str, list, tuple)) else cell
    return _constants.setdefault(key, (cell, (value, owner)))[0]


@functools.cache
def _target(kernel: Kernel, has_addresses: bool) -> str:
    """A program that holds addresses gets a name that no other process knows."""
    try:
        bridge = importlib.import_module("jax_tvm_ffi")
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"JAX can compile {kernel.contract.title} only with the package jax-tvm-ffi; "
            "install it, or the extra ffi-stubgen[jax]"
        ) from error
    name = (
        f"{kernel.prototype.__module__}.{kernel.public_name}" + f".{_THIS_PROCESS}" * has_addresses
    )
    name += f".{next(_numbers)}" if name in _names else ""
    _names.add(name)
    function = convert(engine.rearranging(kernel.native_function))
    for device in kernel.contract.devices or _PLATFORMS:
        if device in _PLATFORMS:
            arguments = ["attrs.recipe", "args", "rets"]
            bridge.register_ffi_target(
                name, function, arguments, _PLATFORMS[device], pass_owned_tensor=True
            )
    return name
