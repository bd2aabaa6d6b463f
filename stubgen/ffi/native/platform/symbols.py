"""What the symbols that a library imports say about it, on this system."""

from __future__ import annotations

import functools
import re
import sys

from . import find_symbol, open_library

# The symbols by which a library allocates, starts a thread, or has code run behind our back.
# Each pattern is for `fullmatch`. "_Znw" and "_Zna" start the names of C++'s operator new.
_ALLOCATING = r"aligned_alloc|[cmv]alloc|(posix_)?memalign|mmap(64)?|realloc(array)?|_Zn[wa].*"
_THREADS = r"(pthread|thrd|timer)_create|_ZNSt6thread15_M_start_thread.*"
_LATER = r"dlopen|dlv?sym|on_exit|pthread_key_create|sigaction|signal|tss_create"
if sys.platform == "win32":
    _ALLOCATING += r"|.*([aA]lloc|MapViewOfFile).*|\?\?(2|_U)@.*"
    _THREADS += r"|_beginthread.*|_Thrd_(start|create)|Create(Remote)?Thread.*|.*Threadpool.*"
    _THREADS += r"|QueueUserWorkItem|CreateTimerQueueTimer|RegisterWait.*|.*@Concurrency@@.*"
    _LATER += r"|LoadLibrary.*|GetProcAddress|FlsAlloc|SetConsoleCtrlHandler|AddVectored.*"
    _SYSTEM = r"(api|ext)-ms-.*|(kernel32|msvc[pr].*|ntdll|ucrtbased?|vcruntime.*)\.dll"
    _SYSTEM += r"|lib(c\+\+|gcc_s|stdc\+\+|unwind|winpthread).*"
    _STANDARD_LIBRARY = "ucrtbase.dll"
elif sys.platform == "darwin":
    _ALLOCATING += r"|malloc_.*|reallocf|(mach_)?vm_allocate"
    _THREADS += r"|dispatch_.*"
    _SYSTEM = r"lib(System|c\+\+|c\+\+abi)\..*"
    _STANDARD_LIBRARY = "/usr/lib/libSystem.B.dylib"
else:
    _SYSTEM = (
        r"ld-linux.*|lib(asan|c|c\+\+|c\+\+abi|dl|gcc_s|m|mvec|pthread|rt|stdc\+\+|ubsan)(\.so.*)?"
    )
    _STANDARD_LIBRARY = "libm.so.6"
ALLOCATING, STARTING_THREADS, ACTING_LATER, SYSTEM_LIBRARY = map(
    re.compile, (_ALLOCATING, _THREADS, _LATER, _SYSTEM)
)
# A mangled name in the namespace tvm. With MSVC, all C++ imports the harmless members of Error.
TVM_CXX = re.compile(r".*3tvm.*|(?!\?(\?_?\w|\w+@)Error@ffi@tvm@@).*@tvm@@.*")


def is_standard_symbol(name: str) -> bool:
    """Whether libm or libc has the symbol. Kernels use those without linking to them."""
    return bool(find_symbol(_standard_library(), name))


@functools.cache
def _standard_library() -> int:
    return open_library(_STANDARD_LIBRARY)
