# tvm-ffi-stubgen(begin): import-section
# isort: off
import ctypes

from stubgen.ffi import cdecl

# isort: on
# tvm-ffi-stubgen(end)

# tvm-ffi-stubgen(begin): c/frozen_text
RATIO = 0.5
GREETING = b"hello"
NOWHERE = ctypes.c_void_p(-1)


class FrozenText(cdecl.CLibrary):
    """The header's functions, each bound on first access."""

    memcmp = cdecl.Prototype(
        lambda: (
            ctypes.c_int,
            cdecl.const(ctypes.c_void_p),
            cdecl.const(ctypes.c_void_p),
            ctypes.c_size_t,
        )
    )
    """memcmp(left, right, size)"""


# tvm-ffi-stubgen(end)
