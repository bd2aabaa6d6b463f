"""Compilation databases of other compilers and platforms, and of builds that have not run yet."""

import json
import sys

import pytest

from stubgen.readers import clang
from stubgen.readers.cpp.findings import read_sources
from tests.readers.cpp_helpers import EXPORT, exported


@pytest.fixture
def read(tmp_path):
    def read(files, **commands):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        entries = [
            {"directory": str(tmp_path), "file": f"{stem}.cc", "command": command}
            for stem, command in commands.items()
        ]
        (tmp_path / "compile_commands.json").write_text(json.dumps(entries))
        return read_sources([tmp_path / "compile_commands.json"])

    return read


@pytest.mark.parametrize(
    "command",
    [
        "C:/VC/cl.exe /nologo /TP /DA=one /D B=two /Iinc /external:I sys /FIpre.h /std:c++20 /c a.cc",
        "sccache CL.EXE -DA=one -DB=two -Iinc -external:Isys -external:W0 -FI pre.h -std:c++latest",
        "clang-cl /DA=one /DB=two /I inc -imsvcsys /FIpre.h -std:c++20 /Foa.obj /Fda.pdb -- a.cc",
        "nvcc -DA=one -Iinc -isystem sys -std=c++20 -Xcompiler=/DB=two,/FIpre.h",
    ],
)
def test_msvcs_flags(read, command):
    files = {
        "inc/inc.h": "using I = short;",
        "sys/sys.h": "consteval int n() { return 1; }",
        "pre.h": "using P = bool;",
        "a.cc": f"#include <inc.h>\n#include <sys.h>\nvoid F(I A, P B = n());{EXPORT}(f, F);",
    }
    found = read(files, a=command)
    assert (exported(found), found.has_errors) == ("(one: int16, two: bool = True) -> None", False)


def test_a_path_is_no_flag_of_another_compiler(read):
    found = read({"a.cc": f"void F(bool ata);{EXPORT}(f, F);"}, a="g++ -o /Data -c a.cc")
    assert exported(found) == "(ata: bool) -> None"


SDK = {
    "sdk/usr/include/own.h": "using I = short;",
    "a.cc": f"#include <own.h>\nvoid F(I a);{EXPORT}(f, F);",
}


def test_isysroot(read):
    assert exported(read(SDK, a="c++ -isysroot sdk -c a.cc")) == "(a: int16) -> None"


def test_files_that_are_not_there_yet(read):
    files = {
        "a.cc": f"void F(bool a);{EXPORT}(f, F);",
        "b.cc": f"void G(bool b);{EXPORT}(g, G);\n"
        f"#ifdef WIDE\nusing T = int;\n#else\nusing T = short;\n#endif\nvoid H(T c);{EXPORT}(h, H);",
    }
    found = read(files, a="c++ @a.cc.o.modmap", b="c++ @later.rsp", generated="c++")
    assert [exported(found, name) for name in "fgh"] == [
        "(a: bool) -> None",
        "(b: bool) -> None",
        "(c: Any) -> None",  # the response file may define the macro
    ]
    later, generated = (notice.cause for notice in found.notices)
    assert "later.rsp does not exist" in later and "generated.cc does not exist" in generated


@pytest.mark.parametrize("source", ["SDKROOT", "xcrun", None])
def test_the_sdk_of_macos(tmp_path, monkeypatch, source):
    """A driver for that target looks for its headers in the SDK, on any machine."""
    (tmp_path / "sdk/usr/include").mkdir(parents=True)
    (tmp_path / "sdk/usr/include/own.h").touch()
    (tmp_path / "a.cc").write_text("#include <own.h>\n")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SDKROOT", str(tmp_path / "sdk") if source == "SDKROOT" else "macosx")
    if source == "xcrun":
        (tmp_path / "xcrun").write_text(f"#!/bin/sh\necho '{tmp_path / 'sdk'}'\n")
        (tmp_path / "xcrun").chmod(0o700)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(clang, "macos_sdk", clang.macos_sdk.__wrapped__)
    unit = clang.parse(tmp_path / "a.cc", ["--target=arm64-apple-macos"])
    assert bool(clang.errors(unit)) == (source is None)
