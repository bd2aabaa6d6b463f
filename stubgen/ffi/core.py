"""libtvm_ffi itself: found, checked and opened on first use."""

from __future__ import annotations

import ctypes
import functools
import os

from . import abi
from .linker import address_of, loaded_path
from .locate import locate

SONAME = "libtvm_ffi.so"
OLDEST_VERSION = (0, 1, 15)
FIRST_UNSUPPORTED_VERSION = (0, 2, 0)


def _find() -> str:
    # A second copy would abort the process, so one that is already loaded always wins.
    if loaded := loaded_path(SONAME):
        return loaded
    try:
        return locate("tvm_ffi:tvm_ffi")
    except FileNotFoundError as missing:
        try:
            ctypes.CDLL(SONAME)
        except OSError:
            raise missing from None
        return SONAME


def _check_version(library: ctypes.CDLL, path: str) -> None:
    version = abi.TVMFFIVersion()
    if hasattr(library, "TVMFFIGetVersion"):
        library.TVMFFIGetVersion(ctypes.byref(version))
    found = (version.major, version.minor, version.patch)
    if not OLDEST_VERSION <= found < FIRST_UNSUPPORTED_VERSION:
        have, oldest, limit = (
            ".".join(map(str, v)) for v in (found, OLDEST_VERSION, FIRST_UNSUPPORTED_VERSION)
        )
        raise OSError(
            f"{path} has TVM FFI ABI version {have if any(found) else 'unknown'}, which stubgen "
            f"does not support; run `pip install 'apache-tvm-ffi>={oldest},<{limit}'`"
        )


@functools.cache
def open_core() -> ctypes.CDLL:
    """Load libtvm_ffi globally: kernels look its symbols up without linking to it."""
    path = _find()
    library = ctypes.CDLL(path, os.RTLD_GLOBAL)
    _check_version(library, path)
    # With these, TVMFFIEnvCheckSignals lets Ctrl-C stop a long native call.
    for name in ("PyErr_CheckSignals", "PyGILState_Ensure", "PyGILState_Release"):
        address = ctypes.c_void_p(address_of(ctypes.pythonapi[name]))
        library.TVMFFIEnvRegisterCAPI(name.encode(), address)
    return library


def _open_holding_gil() -> ctypes.CDLL:
    library = open_core()
    return ctypes.PyDLL(library._name, handle=library._handle)


# The registry's tables have no lock of their own, so short calls keep the GIL.
api = abi.TvmFfiAbi(_open_holding_gil)
# For calls that may run a destructor, which can wait for a thread that needs the GIL.
blocking_api = abi.TvmFfiAbi(open_core)
