"""Finding the server's source and compiling it."""

import sys
from pathlib import Path

import pytest

from stubgen.loaders import minrpc
from tests.support import ROOT, package_dir, succeed


def test_the_example_builds_a_server_by_the_compilers_name(tmp_path):
    server = tmp_path / "a folder" / "server"
    server.parent.mkdir()
    done = succeed(sys.executable, ROOT / "examples/minrpc_client.py", server)
    assert done.stdout == "[0.5 1.5 2.5 3.5]\n" and server.exists()


def test_the_server_is_found_in_the_wheel():
    folder, source = minrpc.find_minrpc_server_libpath()
    assert Path(folder) == package_dir("tvm") / "src/runtime/rpc/minrpc"
    assert Path(source) == Path(folder, "posix_popen_server/posix_popen_server.cc")


def test_the_server_is_found_in_a_checkout_without_importing_it(tmp_path, monkeypatch):
    source = tmp_path / "src/runtime/rpc/minrpc/mine/mine.cc"
    for path in (source, tmp_path / "python/tvm/__init__.py"):
        path.parent.mkdir(parents=True)
        path.write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path / "python")
    assert minrpc.find_minrpc_server_libpath("mine") == (str(source.parents[1]), str(source))


def test_a_missing_server_says_where_it_looked(monkeypatch):
    with pytest.raises(FileNotFoundError, match="looked for .*/minrpc/absent/absent.cc"):
        minrpc.with_minrpc("c++", server="absent")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [])
        with pytest.raises(FileNotFoundError, match=r"no package `tvm`.*ffi-stubgen\[tvm\]"):
            minrpc.find_minrpc_server_libpath()


def test_what_a_compile_function_is_given():
    def record(output, files, options, **others):
        return output, files, options, others

    record.object_format = "ll"
    fcompile = minrpc.with_minrpc(record)
    assert fcompile.need_system_lib is True and fcompile.object_format == "ll"

    objects = ["kernel.o"]
    output, files, options, others = fcompile(Path("out"), objects, options=["-O1"], cwd="here")
    assert (output, objects, others) == ("out", ["kernel.o"], {"cwd": "here"})
    names = ["kernel.o", "posix_popen_server.cc", "libtvm_runtime.so", "libtvm_ffi.so"]
    assert [Path(file).name for file in files] == names
    assert {f"-Wl,-rpath={Path(file).parent}" for file in files[2:]} < set(options)
    assert "-Wl,--no-as-needed" in options and options[-1] == "-O1"
    assert all(Path(option[2:]).is_dir() for option in options if option.startswith("-I"))
    assert fcompile("out", "kernel.o")[1:3] == (files, options[:-1])


def test_libraries_in_a_folder_with_a_comma_are_linked(tmp_path, monkeypatch):
    folder = tmp_path / "a,b"
    folder.mkdir()
    (folder / "libtvm_runtime.so").symlink_to(package_dir("tvm") / "lib/libtvm_runtime.so")
    monkeypatch.setenv("STUBGEN_LIBRARY_PATH", str(folder))
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")

    def link_without_the_server(output, files, options):
        succeed("c++", "-o", output, tmp_path / "main.c", *options, *files[1:])

    minrpc.with_minrpc(link_without_the_server)(tmp_path / "program", [])
    assert str(folder) in succeed("ldd", tmp_path / "program").stdout


def test_a_compiler_that_is_absent_or_fails(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot find the compiler"):
        minrpc.with_minrpc(tmp_path / "absent++")(tmp_path / "server", [])
    with pytest.raises(RuntimeError, match=r"(?s)no-such-option.*The command was: c\+\+ -o"):
        minrpc.with_minrpc("c++")(tmp_path / "server", [], options="--no-such-option")


def test_a_compilers_name_refuses_other_keywords(tmp_path):
    with pytest.raises(TypeError, match="only `options`, not cc"):
        minrpc.with_minrpc("c++")(tmp_path / "server", [], cc="clang++")
