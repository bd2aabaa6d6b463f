"""What the tests share: child processes, the command line, and compiled fixtures."""

import functools
import getpass
import hashlib
import importlib.machinery
import importlib.util
import os
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
from pathlib import Path

from tests.toolchain import EXTENSION, build_library, library_command, locked

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
TESTING_LIB = "tvm_ffi:tvm_ffi_testing"
TIRX_LIBS = ("tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler")
TVM_LIBS = ("tvm:tvm_runtime", "tvm:tvm_runtime_extra", "tvm:tvm_compiler")
# With STUBGEN_TEST_TRACER=1 the tests, and the Python that they start, run as under a debugger.
# The trace function has globals of its own, or it would keep the program's alive at exit.
TRACER = (
    "exec('import sys, threading; trace = lambda *event: trace; "
    "threading.settrace(trace); sys.settrace(trace)', {})\n"
) * (os.environ.get("STUBGEN_TEST_TRACER") == "1")
# Defines `finalise_with_lock_held(lock, action)` in a child process. When that process exits, a
# finaliser calls `action` after Python has stopped a daemon thread that holds `lock`.
FINALISE_WITH_LOCK_HELD = """
import faulthandler, gc, threading

def finalise_with_lock_held(lock, action):
    faulthandler.dump_traceback_later(60, exit=True)
    held = threading.Event()

    def hold():
        with lock:
            held.set()
            threading.Event().wait()

    class Garbage:
        def __del__(self):
            action()

    threading.Thread(target=hold, daemon=True).start()
    held.wait()
    gc.set_threshold(0)  # so that the cycle stays until Python's last collection, at exit
    garbage = Garbage()
    garbage.cycle = garbage
"""


def package_dir(name):
    """Where an installed package lies, without importing it."""
    return Path(importlib.util.find_spec(name).submodule_search_locations[0])


def run(*command, cwd=None, env=None, timeout=600):
    """Run a program in a process group of its own and return the finished process."""
    return subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=timeout,
        start_new_session=True,
        check=False,
    )


def succeed(*command, **options):
    """Like `run`, but the program must exit with 0."""
    done = run(*command, **options)
    assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def run_python(code, *args, **options):
    """Run code in a new interpreter, so that a crash fails one test. It must exit with 0."""
    return succeed(sys.executable, "-c", TRACER + textwrap.dedent(code), *args, **options)


def stubgen(*args, **options):
    """Run the command line and return the finished process."""
    return run(sys.executable, "-m", "stubgen", *args, **options)


def lib_options(*libraries):
    return [word for library in libraries for word in ("--lib", library)]


def compile_library(source, *flags, name=None, linked=True):
    """Build a C or C++ fixture against TVM FFI. Equal inputs share one build, so do not edit it."""
    source = FIXTURES / source
    ffi = package_dir("tvm_ffi")
    flags = [f"-I{ffi / 'include'}", f"-L{ffi / 'lib'}", *["-ltvm_ffi"] * linked, *flags]
    inputs = repr(library_command(source, *flags)).encode() + source.read_bytes()
    headers = ffi / "include/tvm/ffi/c_api.h", *sorted(source.parent.glob("*.h"))
    inputs += b"".join(header.read_bytes() for header in headers)
    folder = Path(tempfile.gettempdir(), f"stubgen-fixtures-{getpass.getuser()}")
    folder /= hashlib.sha256(inputs).hexdigest()[:16]
    (folder / "partial").mkdir(parents=True, exist_ok=True)
    library = folder / f"lib{name or source.stem}{EXTENSION}"
    with locked(folder / "lock"):
        if not library.exists():  # a DLL records the name under which it was built
            build_library(source, folder / "partial" / library.name, *flags).rename(library)
    return library


@functools.cache
def import_producer():
    """A Python extension that is a double of a framework whose tensors can lie on a GPU."""
    flags = [f"-I{Path(sysconfig.get_path('include')).resolve()}"]  # in its true case, for Wine
    if sys.platform == "win32":
        flags += [f"-L{sys.base_prefix}", f"-lpython{sysconfig.get_config_var('py_version_nodot')}"]
    path = compile_library("producer.c", *flags, linked=False)
    loader = importlib.machinery.ExtensionFileLoader("producer", str(path))
    return importlib.util.module_from_spec(importlib.util.spec_from_loader("producer", loader))


def import_from(folder, name):
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(str(folder))


def init_package(folder, name, *libraries, prefix=None, tensors=None):
    """Run `init` for the package `name` in a project folder."""
    options = [*lib_options(*libraries), *(["--prefix", prefix] if prefix else [])]
    options += ["--tensors", tensors] if tensors else []
    succeed(sys.executable, "-m", "stubgen", "init", name, *options, cwd=folder)
