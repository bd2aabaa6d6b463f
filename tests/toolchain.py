"""Compiling fixtures for the platform that the tests run on, which may be an emulated one.

STUBGEN_TEST_COMPILERS is put before the names gcc and g++, as in ``aarch64-linux-gnu-``.
"""

import contextlib
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXTENSION = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
_PREFIX = os.environ.get("STUBGEN_TEST_COMPILERS")
_UNDER_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ
_SHARED = {
    # TVM FFI's headers know only MSVC on Windows, so MinGW needs two things made up for.
    "win32": ["-Wl,--export-all-symbols", "-Dposix_memalign(out,alignment,size)=12"],
    "darwin": ["-undefined", "dynamic_lookup"],
}.get(sys.platform, ["-fPIC", "-pthread"])


def library_command(source, *flags):
    """The command that makes a shared library of a C or C++ file, less its output."""
    is_c = Path(source).suffix == ".c"
    names = (f"{_PREFIX}gcc", f"{_PREFIX}g++") if _PREFIX is not None else ("cc", "c++")
    compiler = [names[0]] if is_c else [names[1], "-std=c++17"]
    flags = [flag for flag in flags if flag != "-fno-gnu-unique" or sys.platform == "linux"]
    return [*compiler, "-shared", *_SHARED, source, *flags]


def build_library(source, output, *flags):
    words = [str(word) for word in (*library_command(source, *flags), "-o", output)]
    if _UNDER_WINE:
        status, said = _run_on_host(words)
    else:
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        status, said = done.returncode, done.stderr
    assert status == 0, f"{shlex.join(words)}\n{said}"
    return output


def _run_on_host(words):
    """Wine starts a Linux program, but cannot wait for it."""
    import _winapi  # `subprocess` would complain of the handle that it does not get

    drives = f"{os.environ['WINEPREFIX']}/dosdevices"

    def on_host(word):
        return re.sub(
            r"([A-Z]):/", lambda d: f"{drives}/{d[1].lower()}:/", str(word).replace("\\", "/")
        )

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        command = shlex.join(map(on_host, words))
        script = f"PATH=/usr/bin:/bin; export PATH; unset TMPDIR; cd {shlex.quote(on_host(name))}\n"
        script += f"{command} >said 2>&1; echo $? >partial; mv partial status\n"
        (folder / "script").write_bytes(script.encode())
        line = subprocess.list2cmdline(["Z:/bin/sh", on_host(folder / "script")])
        _winapi.CreateProcess(None, line, None, None, False, 0, None, None, None)
        deadline = time.monotonic() + 600
        while not (folder / "status").exists():
            assert time.monotonic() < deadline, f"no answer from {command}"
            time.sleep(0.05)
        return int((folder / "status").read_text()), (folder / "said").read_text("utf-8")


@contextlib.contextmanager
def locked(path):
    """Hold a lock that the workers of a run share, and that ends with its process."""
    with open(path, "a") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                with contextlib.suppress(OSError):  # it gives up after ten seconds
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
