"""JAX."""

from __future__ import annotations

import ctypes
import functools
import sys
from typing import Any

from ..engine.current import engine
from ..engine.values.producers import Producer, Stream
from ..native import abi
from ..objects.contracts import arrays
from ..objects.contracts.kernels import Kernel, Place, Values, joined, split
from ..objects.scopes import ANY_PACKAGE
from . import jax_calls


@functools.cache
def _host() -> Any:
    return sys.modules["jax"].local_devices(backend="cpu")[0]


def _core() -> Any:
    """Its DLPack functions take a sixth of the time of those around them. Older releases lack it."""
    return sys.modules.get("jaxlib._jax")


class JaxArrays(Producer):
    packages = ("jax", "jaxlib")
    is_immutable = True

    def export(self, value: Any, stream: Stream | None) -> tuple[object, Stream | None]:
        if isinstance(value, sys.modules["jax"].core.Tracer):
            raise TypeError(
                "JAX is tracing, and cannot see this native call; give the function a contract"
            )
        if _core() and jax_calls.is_on_host(value):
            return _core().buffer_to_dlpack_managed_tensor(value), None
        return super().export(value, stream)

    def from_dlpack(self, tensor: Any) -> Any:
        description = tensor._description
        if description.dtype.bits >= 64:
            jax_calls.dtype_named("this result", str(tensor.dtype))
        if _core() and description.device.device_type == abi.kDLCPU:
            capsule = engine.export_tensor(tensor, False)
            return _core().dlpack_managed_tensor_to_buffer(capsule, _host(), None)
        return sys.modules["jax"].numpy.from_dlpack(tensor)

    def copy_of_lent(self, array: Any) -> Any:
        return array.copy().block_until_ready()  # its operations run on after they have returned

    def allocate(self, example: Any, shape: tuple[int, ...], dtype: int) -> Any:
        """One of ours, which becomes JAX's once it has been written."""
        if not jax_calls.is_on_host(example):
            return None
        return ANY_PACKAGE[abi.kTVMFFITensor](arrays.native_empty(shape, dtype, arrays.HOST))

    def call_kernel(self, kernel: Kernel, values: Values, places: list[Place]) -> Any:
        jax, contract = sys.modules["jax"], kernel.contract
        ours = [(slot, array) for slot, _, array in places if isinstance(array, jax.Array)]
        if any(isinstance(array, jax.core.Tracer) for _, array in ours):
            return jax_calls.staged_call(kernel, values)
        absent = [slot for slot in contract.outputs if values[slot.name] is None]
        made = [s for s in absent if isinstance(kernel.example_for(s, values)[1], jax.Array)]
        changed = {slot for slot, _ in ours if slot.is_written}
        if not (made or changed):
            return NotImplemented
        if not all(jax_calls.is_on_host(array) for _, array in ours):  # where only XLA can allocate
            return jax_calls.staged_call(kernel, values)
        # Compiling would cost far more than the call, for each new shape or scalar.
        values = values | {s.name: jax.tree.map(self._writable, values[s.name]) for s in changed}
        parts = split(kernel.run(values), len(contract.outputs) + len(contract.results))
        values |= {slot.name: part for slot, part in zip(contract.outputs, parts, strict=False)}
        for slot in (*made, *changed):
            values[slot.name] = jax.tree.map(self.from_dlpack, values[slot.name])
        written = [s for s in contract.written if s in contract.outputs or s in changed]
        return joined([*(values[slot.name] for slot in written), *parts[len(contract.outputs) :]])

    def _writable(self, array: Any) -> Any:
        """A copy of ours."""
        array = sys.modules["jax"].numpy.asarray(array).block_until_ready()
        copy = self.allocate(array, array.shape, arrays.packed_dtype(array.dtype.name))
        ctypes.memmove(copy.data_ptr(), array.unsafe_buffer_pointer(), array.nbytes)
        return copy
