"""libtvm_ffi itself: found, checked and opened on first use."""

from __future__ import annotations

import ctypes
import functools

from . import abi
from .free_threading import guarded_library
from .locate import locate
from .platform import CORE_LIBRARY, loaded_path, make_global, open_library

OLDEST_VERSION = (0, 1, 10)
FIRST_UNSUPPORTED_VERSION = (0, 2, 0)


def address_of(function: object) -> int:
    """The address of a ctypes function."""
    return ctypes.cast(function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]


def _find() -> str:
    # A second copy would abort the process, so one that is already loaded always wins.
    if loaded := loaded_path(CORE_LIBRARY):
        return loaded
    try:
        return locate("tvm_ffi:tvm_ffi")
    except FileNotFoundError as missing:
        try:
            ctypes.CDLL(CORE_LIBRARY)
        except OSError:
            raise missing from None
        return CORE_LIBRARY


def _check_version(library: ctypes.CDLL, path: str) -> None:
    """Only the range: a post-release reports the next version, so it cannot tell of features."""
    version = abi.TVMFFIVersion()
    if hasattr(library, "TVMFFIGetVersion"):
        library.TVMFFIGetVersion(ctypes.byref(version))
    found = (version.major, version.minor, version.patch)
    if not OLDEST_VERSION <= found < FIRST_UNSUPPORTED_VERSION:
        have, oldest, limit = (
            ".".join(map(str, v)) for v in (found, OLDEST_VERSION, FIRST_UNSUPPORTED_VERSION)
        )
        have = have if any(found) else "unknown"
        raise OSError(
            f"{path} has TVM FFI ABI version {have}, which stubgen does not support; "
            f"run `pip install 'apache-tvm-ffi>={oldest},<{limit}'`"
        )


@functools.cache
def open_core() -> ctypes.CDLL:
    """Load libtvm_ffi globally: kernels look its symbols up without linking to it."""
    path = _find()
    library = ctypes.CDLL(path, handle=open_library(path))
    make_global(path)
    _check_version(library, path)
    # With these, TVMFFIEnvCheckSignals lets Ctrl-C stop a long native call.
    for name in ("PyErr_CheckSignals", "PyGILState_Ensure", "PyGILState_Release"):
        address = ctypes.c_void_p(address_of(ctypes.pythonapi[name]))
        library.TVMFFIEnvRegisterCAPI(name.encode(), address)
    return library


@functools.cache
def has_big_integers() -> bool:
    return hasattr(open_core(), "TVMFFIBigIntFromByteArray")


def too_old_for(feature: str, since: str | None = None) -> str:
    """The message for something that the loaded libtvm_ffi lacks, and release `since` has."""
    wanted = f"'apache-tvm-ffi>={since}'" if since else "--upgrade apache-tvm-ffi"
    return f"{open_core()._name} is too old for {feature}; run `pip install {wanted}`"


# The registry's tables have no lock of their own, so short calls keep the GIL.
# They are plain, because ctypes would turn a Ctrl-C in a Python converter into an ArgumentError.
api = abi.TvmFfiAbi(lambda: guarded_library(open_core()))
# For calls that may take long. A destructor, too, may wait for a thread that needs the GIL.
api_without_gil = abi.TvmFfiAbi(open_core)
