"""Compiling the server, straight from the installed wheels."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from ...ffi.native.locate import locate, package_folders
from .process import require_linux

_Path: TypeAlias = str | os.PathLike[str]

_ARENA_INCLUDE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "support", "start")
_WHEEL, _CHECKOUT = "", "../.."  # the root of TVM's tree, seen from its Python package
_TOOLCHAIN_ATTRIBUTES = ("object_format", "output_format", "get_target_triple")


def find_minrpc_server_libpath(server: str = "posix_popen_server") -> tuple[str, str]:
    """The minrpc folder and the server's source file. FileNotFoundError says where it looked."""
    tried = []
    for package in package_folders("tvm"):
        for root in (_WHEEL, _CHECKOUT):
            folder = os.path.abspath(os.path.join(package, root, "src/runtime/rpc/minrpc"))
            tried.append(os.path.join(folder, server, f"{server}.cc"))
            if os.path.isfile(tried[-1]):
                return folder, tried[-1]
    looked = f"looked for {', '.join(tried)}" if tried else "no package `tvm` is on sys.path"
    raise FileNotFoundError(
        f"cannot find the minrpc server {server!r} ({looked}); "
        "check its name, and that the `tvm` extra is installed: pip install 'ffi-stubgen[tvm]'"
    )


def with_minrpc(
    compile_func: Callable[..., Any] | _Path, server: str = "posix_popen_server"
) -> Callable[..., Any]:
    """An ``fcompile`` for TVM's ``export_library`` that links the kernels into a server.

    `compile_func` is a compiler's name, or a function ``(output, files, options=...)``.
    """
    require_linux()
    folder, source = find_minrpc_server_libpath(server)
    libraries = [locate("tvm:tvm_runtime"), locate("tvm_ffi:tvm_ffi")]
    roots = [os.path.normpath(os.path.join(folder, "../../../..")), *package_folders("tvm_ffi")]
    includes = [folder, _ARENA_INCLUDE, *(os.path.join(root, "include") for root in roots)]
    flags = [
        "-std=c++17",
        *(f"-I{include}" for include in includes),
        *(word for library in libraries for word in _rpath_option(os.path.dirname(library))),
        # The server finds libtvm_runtime's functions by name, so the linker sees no use for it.
        "-Wl,--no-as-needed",
        "-lstdc++",
        "-lm",
    ]
    compile_files = compile_func if callable(compile_func) else _compiler(os.fspath(compile_func))

    def fcompile(
        output: _Path,
        objects: _Path | Iterable[_Path],
        options: str | Iterable[str] | None = None,
        **others: Any,
    ) -> Any:
        files = [*_words(objects), source, *libraries]
        all_options = [*flags, *_words(options or ())]
        return compile_files(os.fspath(output), files, options=all_options, **others)

    for name in _TOOLCHAIN_ATTRIBUTES:
        if hasattr(compile_func, name):
            setattr(fcompile, name, getattr(compile_func, name))
    vars(fcompile)["need_system_lib"] = True
    fcompile.__name__ = fcompile.__qualname__ = "with_minrpc"
    return fcompile


def _rpath_option(folder: str) -> list[str]:
    # The compiler splits what follows -Wl at each comma.
    return ["-Xlinker", f"-rpath={folder}"] if "," in folder else [f"-Wl,-rpath={folder}"]


def _words(value: _Path | Iterable[_Path]) -> list[str]:
    words = [value] if isinstance(value, str | os.PathLike) else value
    return [os.fspath(word) for word in words]


def _compiler(name: str) -> Callable[..., None]:
    def link_executable(output: str, files: list[str], options: list[str], **others: Any) -> None:
        if others:
            raise TypeError(
                f"a compiler's name takes only `options`, not {', '.join(others)}; "
                "give with_minrpc a function, such as tvm.support.cc.create_executable"
            )
        command = [name, "-o", output, *options, *files]
        try:
            done = subprocess.run(command, capture_output=True, errors="replace", check=False)
        except FileNotFoundError:
            raise FileNotFoundError(
                f"cannot find the compiler {name!r}; install it, or name another such as 'c++'"
            ) from None
        if done.returncode:
            raise RuntimeError(
                f"cannot build the minrpc server:\n{done.stdout}{done.stderr}\n"
                f"The command was: {shlex.join(command)}"
            )

    return link_executable
