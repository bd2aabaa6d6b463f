"""Where torch keeps a tensor's flags and the size of its storage.

Asking torch for them takes longer than a whole accelerated call, so the accelerator reads them.
They are found in a sample tensor, by the values that torch reports for it.
"""

from __future__ import annotations

import ctypes
import functools
import sys

from ..native.cpython import immortal
from ..native.memory import pointer_at

_SAMPLE_BYTES = 1237  # a number that nothing near it holds
_IMPL_BYTES, _STORAGE_BYTES = 184, 64  # neither a TensorImpl nor a StorageImpl is smaller


def _offset_of(word: int, address: int, size: int) -> int:
    return [pointer_at(address + offset) % 2**64 for offset in range(0, size, 8)].index(word) * 8


@functools.cache
def find_layout() -> int:
    """The address of a `TorchLayout` of accelerator.h, or 0 if every tensor has to be asked."""
    torch = sys.modules["torch"]
    try:
        # The program's modes and tracers are not to see the sample.
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            sample = torch.empty(_SAMPLE_BYTES, dtype=torch.uint8, device="cpu")
            storage, data = sample.untyped_storage()._cdata, sample.data_ptr()
            keys = torch._C._dispatch_keys(sample).raw_repr()
        lazy = torch._C.DispatchKey.Negative, torch._C.DispatchKey.Conjugate
        layout = (ctypes.c_uint64 * 6)(
            _offset_of(sample._cdata, id(sample), type(sample).__basicsize__),
            _offset_of(keys, sample._cdata, _IMPL_BYTES),
            _offset_of(storage, sample._cdata, _IMPL_BYTES),
            _offset_of(data, storage, _STORAGE_BYTES),
            _offset_of(_SAMPLE_BYTES, storage, _STORAGE_BYTES),
            sum(torch._C.DispatchKeySet(key).raw_repr() for key in lazy),
        )
    except (AttributeError, RuntimeError, ValueError):  # a torch that is built otherwise
        return 0
    immortal(layout)
    return ctypes.addressof(layout)
