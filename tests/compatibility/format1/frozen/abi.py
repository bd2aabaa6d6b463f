"""A C declaration as the first release generated it."""

# tvm-ffi-stubgen(import): stubgen.ffi.load_library
# tvm-ffi-stubgen(begin): import-section
# isort: off
import ctypes

from stubgen.ffi import cdecl, load_library

# isort: on
# stubgen checksum: 0d294adb
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): c/frozen_abi
class TVMFFIVersion(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("patch", ctypes.c_uint32),
    )


class FrozenAbi(cdecl.CLibrary):
    """The header's functions, each bound on first access."""

    TVMFFIGetVersion = cdecl.Prototype(lambda: (None, ctypes.POINTER(TVMFFIVersion)))
    """TVMFFIGetVersion(out_version)"""


# stubgen checksum: 5d64d9e8
# tvm-ffi-stubgen(end)


def version() -> TVMFFIVersion:
    found = TVMFFIVersion()
    FrozenAbi(lambda: load_library("tvm_ffi:tvm_ffi")).TVMFFIGetVersion(found)
    return found
