"""Building and questioning the C double of the CUDA driver."""

import contextlib
import ctypes
import functools

from stubgen.loaders import cuda
from tests.support import FIXTURES, ROOT, package_dir, succeed

KERNELS = FIXTURES / "cuda" / "kernels.ptx"
EXAMPLE = ROOT / "examples" / "cuda_vector_add.py"

PUSH, POP = "cuCtxPushCurrent_v2", "cuCtxPopCurrent_v2"
SYNC, RELEASE = "cuCtxSynchronize", "cuDevicePrimaryCtxRelease_v2"
CAPTURING = "cuStreamIsCapturing"


def load_kernel(name, device=0):
    return cuda.Module.from_ptx_file(cuda.Context(device), KERNELS).get_kernel(name)


class Double:
    def __init__(self, path):
        self.path = path

    @classmethod
    def build(cls, folder, *flags):
        path, include = folder / "libcuda.so.1", package_dir("nvidia.cu13") / "include"
        options = ["-shared", "-fPIC", "-Wall", "-Werror", "-Wl,-soname,libcuda.so.1", *flags]
        succeed("cc", *options, "-isystem", include, FIXTURES / "cuda/double.c", "-o", path)
        return cls(path)

    @functools.cached_property
    def _library(self):
        library = ctypes.CDLL(self.path)
        library.double_current.restype = ctypes.c_void_p
        return library

    def _variable(self, ctype, name):
        return ctype.in_dll(self._library, f"double_{name}")

    def calls(self):
        """The symbols called since this was last asked."""
        text = self._variable(ctypes.c_char * (1 << 16), "calls")
        calls, text.value = text.value.decode().split(), b""
        return calls

    def fail(self, symbol, code):
        self._variable(ctypes.c_char * 64, "failing_call").value = symbol.encode()
        self._variable(ctypes.c_int, "failing_code").value = code

    @contextlib.contextmanager
    def capture(self, *streams, blocking=False):
        """The work of these streams goes into a graph, and what would break that off fails."""
        captured = self._variable(ctypes.c_size_t * 2, "captured")
        self._variable(ctypes.c_int, "capture_blocks").value = blocking
        captured[: len(streams)] = streams
        yield
        captured[:] = 0, 0

    def current(self):
        return self._library.double_current()

    def retained(self, device):
        return self._library.double_retained(device)

    def launch(self):
        """The grid, block, shared memory and stream of the last launch."""
        return list(self._variable(ctypes.c_ulong * 8, "launch"))

    def parameters(self):
        return bytes(self._variable(ctypes.c_char * 64, "parameters"))

    def waits(self):
        """Since this was last asked: each stream that was made to wait, and for which other."""
        words = self._variable(ctypes.c_ulong * 16, "waits")
        pairs = [pair for pair in zip(words[::2], words[1::2], strict=True) if pair[0]]
        words[:] = [0] * 16
        return pairs
