"""Finding and opening the CUDA driver, and turning its codes into errors.

The driver is looked for in the folders of ``STUBGEN_LIBRARY_PATH``, and then by the system's
loader. To use another of its functions, add that to `only` for schemas/cuda_driver.json in
pyproject.toml, run `dump` and `update`, and add it to tests/fixtures/cuda/double.c.
"""

from __future__ import annotations

import ctypes
import logging
import os
import weakref
from collections.abc import Callable
from contextlib import suppress

from ...ffi.native import platform
from ...ffi.native.cdecl import MissingSymbolError
from ...ffi.native.locate import SEARCH_PATH_VARIABLE
from . import abi

SONAME = platform.CUDA_DRIVER

_FILE_NAMES = (SONAME, platform.library_file_names("cuda")[0])
_REMEDY = f"install the NVIDIA driver, or name the folder of its {SONAME} in {SEARCH_PATH_VARIABLE}"
_NAMES = {code: name for name, code in vars(abi).items() if name.startswith("CUDA_ERROR_")}
_log = logging.getLogger(__package__)


class CudaError(RuntimeError):
    """A driver call failed. `name` is the driver's name for `code`; `log` is the JIT's log."""

    def __init__(self, message: str, code: int | None = None, name: str = "", log: str = ""):
        super().__init__(f"{message}\nJIT log:\n{log}" if log else message)
        self.code, self.name, self.log = code, name, log


class CudaUnavailableError(CudaError):
    """There is no driver, only a stub, or no device that the driver can use."""


def _open_library() -> ctypes.CDLL:
    folders = filter(None, os.environ.get(SEARCH_PATH_VARIABLE, "").split(os.pathsep))
    paths = [os.path.join(folder, name) for folder in folders for name in _FILE_NAMES]
    path = next(filter(os.path.isfile, paths), None)
    try:
        if path:
            platform.LibraryFile(path)  # the dynamic loader dies on a file that is cut short
        return ctypes.CDLL(path or SONAME)
    except OSError as error:
        looked = path or ", ".join([*paths, f"{SONAME} on the system's library path"])
        raise CudaUnavailableError(
            f"no CUDA driver could be loaded (tried {looked}): {error}; {_REMEDY}"
        ) from None


def _start() -> ctypes.CDLL:
    """The driver, initialised. A failure is not remembered."""
    library = _open_library()
    if not hasattr(library, "cuInit"):
        raise CudaUnavailableError(f"{library._name} is no CUDA driver; {_REMEDY}")
    driver = abi.CudaDriver(lambda: library)
    code = driver.cuInit(0)
    if code == abi.CUDA_SUCCESS:
        return library
    name, text = _describe(driver, code)
    if code == abi.CUDA_ERROR_STUB_LIBRARY:
        message = f"{library._name} is a stub for linking, not a CUDA driver ({name}); {_REMEDY}"
    else:
        message = f"the CUDA driver did not start: {text}; check nvidia-smi, CUDA_VISIBLE_DEVICES"
    raise CudaUnavailableError(message, code, name)


api = abi.CudaDriver(_start)


def _describe(driver: abi.CudaDriver, code: int) -> tuple[str, str]:
    """The name of a code, alone and with its meaning. A stub leaves both null."""
    raw_name, meaning = ctypes.c_char_p(), ctypes.c_char_p()
    with suppress(MissingSymbolError):  # which would hide the error that is being described
        driver.cuGetErrorName(code, raw_name)
        driver.cuGetErrorString(code, meaning)
    name = (raw_name.value or b"").decode() or _NAMES.get(code, f"CUDA error {code}")
    return name, f"{name} ({meaning.value.decode(errors='replace')})" if meaning.value else name


def check(code: int, action: str, log: str = "") -> None:
    """Raise for a code that is not success. `action` completes "cannot ..."."""
    if code != abi.CUDA_SUCCESS:
        name, text = _describe(api, code)
        raise CudaError(f"cannot {action}: {text}", code, name, log)


def logging_failure(what: str, release: Callable[[], None]) -> None:
    try:
        release()
    except CudaError as error:
        _log.error("while releasing %s: %s", what, str(error))


def release_with(owner: object, what: str, release: Callable[[], None]) -> None:
    """Call `release`, which must not refer to `owner`, when `owner` goes. Failures are logged."""
    process = os.getpid()

    def run() -> None:
        if os.getpid() == process:  # a forked child cannot use the driver
            logging_failure(what, release)

    # At exit the driver takes everything back, and later exit handlers may still use `owner`.
    weakref.finalize(owner, run).atexit = False
