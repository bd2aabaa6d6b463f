"""JAX."""

from __future__ import annotations

import sys
from typing import Any

from ..engine.values.producers import Producer


class JaxArrays(Producer):
    packages = ("jax", "jaxlib")

    def from_dlpack(self, tensor: Any) -> Any:
        array = sys.modules["jax"].numpy.from_dlpack(tensor)
        if array.dtype.itemsize != tensor.dtype.itemsize:
            raise BufferError(
                f"JAX would cut this {tensor.dtype} result down to {array.dtype}; "
                'run jax.config.update("jax_enable_x64", True) first'
            )
        return array

    def copy_of_lent(self, array: Any) -> Any:
        return array.copy().block_until_ready()  # its operations run on after they have returned
