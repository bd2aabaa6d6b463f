"""What the loader tests and their child processes share."""

import contextlib
import os
import sys
import textwrap
from pathlib import Path

from stubgen.ffi.native import platform
from tests.support import ROOT, compile_library, run_python
from tests.toolchain import build_library

FIXTURES = Path(__file__).parent / "fixtures"

_PRELUDE = """
import gc, os, sys
gc.disable()  # nothing may wait for the cycle collector
from stubgen import ffi
from stubgen.loaders import DsoModule, SharedLibrary
from tests.loaders.probes import aligned, footprint, mapped, raises
paths = sys.argv[1:]
path = paths[0]
"""


def scenario(code, *paths, **env):
    """Run code in a child, which must pass in silence. It has `path` and `paths`."""
    done = run_python(_PRELUDE + textwrap.dedent(code), *paths, cwd=ROOT, env=env, timeout=120)
    assert done.stderr == ""
    return done.stdout


def ffi_fixture(source, *flags):
    # The loader never unmaps a C++ library that has unique symbols.
    return compile_library(FIXTURES / source, "-fno-gnu-unique", *flags)


def build_plain(output, *flags):
    """Build counter.c, which knows nothing of TVM FFI."""
    return build_library(FIXTURES / "counter.c", output, *flags)


def mapped(path):
    """Whether the file's code is in memory. Backtraces leave read-only mappings behind."""
    if sys.platform != "linux":
        return os.path.realpath(path) in map(os.path.realpath, platform.loaded_libraries())
    with open("/proc/self/maps") as maps:
        return any(os.path.realpath(path) in line and "r-xp" in line for line in maps)


def tvm_libraries():
    """The names of TVM's libraries in this process, sorted."""
    names = (platform.library_stem(os.path.basename(path)) for path in platform.loaded_libraries())
    return sorted(name for name in names if name and name.startswith("tvm_"))


def footprint():
    """The number of mappings, and the resident bytes."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return Path("/proc/self/maps").read_text().count("\n"), pages * os.sysconf("SC_PAGE_SIZE")


def aligned(length):
    """A float32 array of zeros, aligned as compiled kernels demand."""
    import numpy

    raw = numpy.zeros(4 * length + 64, "uint8")
    start = -raw.ctypes.data % 64
    return raw[start : start + 4 * length].view("float32")


@contextlib.contextmanager
def raises(kind, *words):
    """Unlike `pytest.raises`, this keeps no traceback, which would keep a library loaded."""
    try:
        yield
    except kind as error:
        assert all(word in str(error) for word in words), error
        error.__traceback__ = None
    else:
        raise AssertionError(f"no {kind.__name__} was raised")
