"""Where torch keeps a tensor's flags, its version and the size of its storage.

Asking torch for them takes longer than a whole accelerated call, so the accelerator reads them.
They are found in a sample tensor, by the values that torch reports for it.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from contextlib import suppress

from ..native.core import address_of
from ..native.cpython import immortal
from ..native.memory import pointer_at

_SAMPLE_BYTES, _SAMPLE_VERSION = 1237, 7  # numbers that nothing near them holds
_LAYOUT_WORDS = 15
_THREAD_KEYS = "_ZN3c104impl26raw_local_dispatch_key_setE"
_FUNCTIONS = "_ZNK3c1010TensorImpl13requires_gradEv", "_ZN3c108GradMode10is_enabledEv"
_WRAPPER_KEYS = "Python", "Functionalize", "FuncTorchBatched", "FuncTorchGradWrapper"
_IMPL_BYTES, _STORAGE_BYTES = 184, 64  # neither a TensorImpl nor a StorageImpl is smaller


def _words(address: int, size: int) -> list[int]:
    return [pointer_at(address + offset) % 2**64 for offset in range(0, size, 8)]


def _offset_of(word: int, address: int, size: int) -> int:
    return _words(address, size).index(word) * 8


def _storage_layout() -> list[int]:
    torch = sys.modules["torch"]
    sample = torch.empty(_SAMPLE_BYTES, dtype=torch.uint8, device="cpu")
    storage, data = sample.untyped_storage()._cdata, sample.data_ptr()
    return [
        _offset_of(sample._cdata, id(sample), type(sample).__basicsize__),
        _offset_of(torch._C._dispatch_keys(sample).raw_repr(), sample._cdata, _IMPL_BYTES),
        _offset_of(storage, sample._cdata, _IMPL_BYTES),
        _offset_of(data, storage, _STORAGE_BYTES),
        _offset_of(_SAMPLE_BYTES, storage, _STORAGE_BYTES),
        _bits("Negative", "Conjugate"),
    ]


def _bits(*keys: str) -> int:
    core = sys.modules["torch"]._C
    return sum(core.DispatchKeySet(core._dispatch_key_parse(key)).raw_repr() for key in keys)


def _autograd_layout() -> list[int]:
    """Only on Linux does looking a thread's variable up give its address."""
    torch = sys.modules["torch"]
    library = ctypes.CDLL(torch._C.__file__)  # a look-up goes on to the libraries that it needs

    def find_thread_keys() -> int:
        return ctypes.addressof(ctypes.c_uint64.in_dll(library, _THREAD_KEYS))

    immortal(find_thread_keys)
    autograd_key, traced = _bits("AutogradFunctionality"), _bits("Tracer")
    with (
        torch._C._IncludeDispatchKeyGuard(torch._C._dispatch_key_parse("Tracer")),
        torch._C._AutoDispatchBelowAutograd(),
    ):
        included, excluded = (ctypes.c_uint64 * 2).from_address(find_thread_keys())
    if not (included & traced and excluded & autograd_key):
        raise ValueError("the thread's keys are laid out otherwise")
    # The version is shared with what `detach` gives, but not with `data`.
    sample = torch.empty(1, device="cpu")
    sharing, others = [sample.detach() for _ in range(4)], [sample.data for _ in range(4)]
    same, apart = (
        zip(*(_words(t._cdata, _IMPL_BYTES) for t in (sample, *each)), strict=True)
        for each in (sharing, others)
    )
    [at] = [
        at
        for at, (a, b) in enumerate(zip(same, apart, strict=True))
        if len({*a}) == 1 and len({*b}) == len(b)
    ]
    torch.autograd.graph.increment_version([sample] * _SAMPLE_VERSION)
    counter = (ctypes.c_uint32 * 6).from_address(pointer_at(sample._cdata + at * 8))
    version = list(counter).index(_SAMPLE_VERSION)
    return [
        at * 8,
        version * 4,
        _bits(*_WRAPPER_KEYS),
        autograd_key,
        _bits("ADInplaceOrView"),  # which inference mode takes away
        *(address_of(library[name]) for name in _FUNCTIONS),
        id(find_thread_keys),
        id(vars(torch.autograd.forward_ad)),
    ]


@functools.cache
def find_layout() -> int:
    """The address of a `TorchLayout` of accelerator.h, or 0 if every tensor has to be asked."""
    core, found = sys.modules["torch"]._C, list[int]()
    with suppress(AttributeError, OSError, RuntimeError, ValueError):  # it is built otherwise
        # The program's modes, tracers and transforms are not to see the samples.
        usual = core.DispatchKeySet(core.DispatchKey.BackendSelect)
        none = usual.remove(core.DispatchKey.BackendSelect)
        with (
            core.DisableTorchFunction(),
            core._InferenceMode(False),
            core._ForceDispatchKeyGuard(usual.add(core.DispatchKey.ADInplaceOrView), none),
            core._DisableTorchDispatch(),
        ):
            found += _storage_layout()
            found += _autograd_layout() if sys.platform == "linux" else ()
    layout = (ctypes.c_uint64 * _LAYOUT_WORDS)(*found)
    immortal(layout)
    return ctypes.addressof(layout) if found else 0
