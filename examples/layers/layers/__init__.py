"""Bindings for ``layers``."""

# tvm-ffi-stubgen(prefix): layers
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from typing import Any, ClassVar, Final, final

from stubgen import ffi

_package: ffi.Package = ffi.Package(
    __name__,
    __file__,
    index={
        ".": ("layers.Window",),
    },
)

_layers = _package.library("../build/liblayers.so")
# isort: on
# stubgen checksum: d8f44e8a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/layers.Window
class WindowObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("size", ctypes.c_int64),
        ("decay", ctypes.c_double),
    )


@final
class Window(ffi.ObjectRef):
    """A plan for blending each token with those before it, by weights that decay."""

    _type_ = _layers.type("layers.Window")
    Obj: ClassVar[Any] = WindowObj
    __match_args__ = ("size", "decay")

    size: Final[int] = _type_.field("size")
    decay: Final[float] = _type_.field("decay")

    @_type_.constructor("explicit")
    def __init__(self, size: ffi.IntLike, decay: ffi.FloatLike) -> None: ...

    @_type_.method("blend")
    @ffi.contract(
        "out: Tensor out x.dtype[..., tokens, dim]",
        "x: Tensor in float32|float64[..., tokens, dim] cpu|cuda",
        backward="blend_backward(grad of out, x)",
    )
    def blend(
        self, x: ffi.In[ffi.TensorT], *, out: ffi.Out[ffi.TensorLike | None] = None
    ) -> ffi.TensorT:
        """Blend the tokens.

        Tensors:
            x: read, ``float32|float64[..., tokens, dim] cpu|cuda``
            out: written, ``x.dtype[..., tokens, dim]``
        """
        ffi.native()

    @_type_.method("blend_backward")
    @ffi.contract(
        "x_grad: Tensor out x.dtype[..., tokens, dim]",
        "grad: Tensor in x.dtype[..., tokens, dim]",
        "x: Tensor in float32|float64[..., tokens, dim] cpu|cuda",
    )
    def blend_backward(
        self,
        grad: ffi.In[ffi.TensorT],
        x: ffi.In[ffi.TensorLike],
        *,
        x_grad: ffi.Out[ffi.TensorLike | None] = None,
    ) -> ffi.TensorT:
        """The gradient of `blend`.

        Tensors:
            grad: read, ``x.dtype[..., tokens, dim]``
            x: read, ``float32|float64[..., tokens, dim] cpu|cuda``
            x_grad: written, ``x.dtype[..., tokens, dim]``
        """
        ffi.native()


# stubgen checksum: 35dcfd11
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/layers
@_layers.function("layers.rmsnorm")
@ffi.contract(
    "out: Tensor out x.dtype[..., dim] aliases(x)",
    "x: Tensor in float32|float64[..., dim] cpu|cuda",
    "weight: Tensor in x.dtype[dim]",
    "eps: float",
    backward="rmsnorm_backward(grad of out, x, weight, eps)",
)
def rmsnorm(
    x: ffi.In[ffi.TensorT],
    weight: ffi.In[ffi.TensorLike],
    eps: ffi.FloatLike = 1e-06,
    *,
    out: ffi.Out[ffi.TensorLike | None] = None,
) -> ffi.TensorT:
    """Divide each row by its root mean square, and weight it.

    Tensors:
        x: read, ``float32|float64[..., dim] cpu|cuda``
        weight: read, ``x.dtype[dim]``
        out: written, ``x.dtype[..., dim] aliases(x)``
    """
    ffi.native()


@_layers.function("layers.rmsnorm_backward")
@ffi.contract(
    "x_grad: Tensor out x.dtype[..., dim]",
    "weight_grad: Tensor out x.dtype[dim]",
    "grad: Tensor in x.dtype[..., dim]",
    "x: Tensor in float32|float64[..., dim] cpu|cuda",
    "weight: Tensor in x.dtype[dim]",
    "eps: float",
)
def rmsnorm_backward(
    grad: ffi.In[ffi.TensorT],
    x: ffi.In[ffi.TensorLike],
    weight: ffi.In[ffi.TensorLike],
    eps: ffi.FloatLike,
    *,
    x_grad: ffi.Out[ffi.TensorLike | None] = None,
    weight_grad: ffi.Out[ffi.TensorLike | None] = None,
) -> tuple[ffi.TensorT, ffi.TensorT]:
    """The gradients of `rmsnorm`.

    Tensors:
        grad: read, ``x.dtype[..., dim]``
        x: read, ``float32|float64[..., dim] cpu|cuda``
        weight: read, ``x.dtype[dim]``
        x_grad: written, ``x.dtype[..., dim]``
        weight_grad: written, ``x.dtype[dim]``
    """
    ffi.native()


@_layers.function("layers.rope")
@ffi.contract(
    "x: Tensor inout float32|float64[..., tokens, 2 * pairs] cpu|cuda",
    "positions: Tensor in int32[tokens]",
    "theta: float",
    backward="rope_backward(grad of x, x, positions, theta)",
)
def rope(
    x: ffi.InOut[ffi.TensorLike], positions: ffi.In[ffi.TensorLike], theta: ffi.FloatLike = 10000.0
) -> None:
    """Apply the rotary embedding in place.

    Tensors:
        x: changed in place, ``float32|float64[..., tokens, 2 * pairs] cpu|cuda``
        positions: read, ``int32[tokens]``
    """


@_layers.function("layers.rope_backward")
@ffi.contract(
    "x_grad: Tensor out x.dtype[..., tokens, 2 * pairs]",
    "grad: Tensor in x.dtype[..., tokens, 2 * pairs]",
    "x: Tensor in float32|float64[..., tokens, 2 * pairs] cpu|cuda",
    "positions: Tensor in int32[tokens]",
    "theta: float",
)
def rope_backward(
    grad: ffi.In[ffi.TensorT],
    x: ffi.In[ffi.TensorLike],
    positions: ffi.In[ffi.TensorLike],
    theta: ffi.FloatLike,
    *,
    x_grad: ffi.Out[ffi.TensorLike | None] = None,
) -> ffi.TensorT:
    """The gradient of `rope`.

    Tensors:
        grad: read, ``x.dtype[..., tokens, 2 * pairs]``
        x: read, ``float32|float64[..., tokens, 2 * pairs] cpu|cuda``
        positions: read, ``int32[tokens]``
        x_grad: written, ``x.dtype[..., tokens, 2 * pairs]``
    """
    ffi.native()


@_layers.function("layers.silu_and_mul")
@ffi.contract(
    "out: Tensor out x.dtype[..., dim]",
    "x: Tensor in float32|float64[..., 2 * dim] cpu|cuda",
    backward="silu_and_mul_backward(grad of out, x)",
)
def silu_and_mul(
    x: ffi.In[ffi.TensorT], *, out: ffi.Out[ffi.TensorLike | None] = None
) -> ffi.TensorT:
    """Multiply the SiLU of each row's first half by its second half.

    Tensors:
        x: read, ``float32|float64[..., 2 * dim] cpu|cuda``
        out: written, ``x.dtype[..., dim]``
    """
    ffi.native()


@_layers.function("layers.silu_and_mul_backward")
@ffi.contract(
    "x_grad: Tensor out x.dtype[..., 2 * dim]",
    "grad: Tensor in x.dtype[..., dim]",
    "x: Tensor in float32|float64[..., 2 * dim] cpu|cuda",
)
def silu_and_mul_backward(
    grad: ffi.In[ffi.TensorT],
    x: ffi.In[ffi.TensorLike],
    *,
    x_grad: ffi.Out[ffi.TensorLike | None] = None,
) -> ffi.TensorT:
    """The gradient of `silu_and_mul`.

    Tensors:
        grad: read, ``x.dtype[..., dim]``
        x: read, ``float32|float64[..., 2 * dim] cpu|cuda``
        x_grad: written, ``x.dtype[..., 2 * dim]``
    """
    ffi.native()


# stubgen checksum: 2fbb1b3e
# tvm-ffi-stubgen(end)
