"""What autograd and torch's tracers are doing on this thread. accelerator/torch.c reads the same."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Sequence
from typing import Any


def _is_below_autograd() -> bool:
    """Under inference mode, or inside an operator."""
    core = sys.modules["torch"]._C
    key = core.DispatchKey.AutogradFunctionality
    return bool(core._dispatch_tls_is_dispatch_key_excluded(key))


def is_recording() -> bool:
    return sys.modules["torch"].is_grad_enabled() and not _is_below_autograd()


def needs_gradient(tensors: Sequence[Any]) -> bool:
    """Whether autograd would follow one of them through an operation now, backwards or forwards."""
    torch = sys.modules["torch"]
    if torch._C._any_requires_grad(*tensors) and is_recording():
        return True
    forward = torch.autograd.forward_ad
    if forward._current_level < 0 or not forward._is_fwd_grad_enabled() or _is_below_autograd():
        return False
    return any(forward.unpack_dual(tensor).tangent is not None for tensor in tensors)


def is_inside_backend_kernel() -> bool:
    """Of an operator with no autograd formula, of which torch warns. Only the stack shows that."""
    torch = sys.modules["torch"]
    calls = torch._ops.OpOverload.__call__.__code__, torch._ops.OpOverloadPacket.__call__.__code__
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()) if frame.f_code in calls)
    if (frame := next(frames, None)) is None:
        return False
    operator = frame.f_locals["self"]
    name = operator.name() if hasattr(type(operator), "name") else operator._qualified_op_name
    keys = "CompositeImplicitAutograd", "Autograd"  # whose kernels autograd is meant to follow
    has_kernel = torch._C._dispatch_has_kernel_for_dispatch_key
    return torch._C._dispatch_has_kernel(name) and not any(has_kernel(name, key) for key in keys)


def is_traced() -> bool:
    """Whether a graph is being recorded, in which an unseen call would leave a constant."""
    torch = sys.modules["torch"]
    key = torch._C._TorchDispatchModeKey.PROXY
    modes = torch._C._get_dispatch_mode(key), torch._ops._get_dispatch_mode_pre_dispatch(key)
    return bool(torch._C._is_tracing() or any(modes))


def is_transformed() -> bool:
    """Under `vmap`, `torch.func.grad` or the like."""
    return bool(sys.modules["torch"]._C._are_functorch_transforms_active())


def is_watched() -> bool:
    """Whether anything wants to see each operation."""
    core = sys.modules["torch"]._C
    return bool(core._len_torch_dispatch_stack() or is_transformed() or is_traced())


def is_plain_class(cls: type) -> bool:
    torch = sys.modules["torch"]
    return cls is torch.Tensor or cls is torch.nn.Parameter


def is_plain(tensor: Any) -> bool:
    """Whether it is nothing but memory."""
    torch = sys.modules["torch"]
    if not is_plain_class(type(tensor)):
        return False
    return not (tensor.is_meta or torch._is_functional_tensor(tensor))
