"""Every command, with the paths, line ends, consoles and file locks of each platform."""

import json
import shutil
import sys
import threading
from pathlib import Path

import pytest

from stubgen.blocks.writing import Change, write_all
from stubgen.problems import StubgenError
from stubgen.readers.coverage import Entry
from stubgen.readers.cpp.findings import read_sources
from tests.support import compile_library, run_python, stubgen

pytestmark = pytest.mark.portable

NARROW_CONSOLE = {"PYTHONIOENCODING": "cp437", "PYTHONUTF8": "0"}


def passes(*command, cwd, status=0):
    done = stubgen(*command, cwd=cwd, env=NARROW_CONSOLE)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_project_is_made_listed_checked_and_updated(tmp_path):
    project = tmp_path / "日本 語"
    (project / "build/x64").mkdir(parents=True)
    library = shutil.copy(compile_library("plugin.c", "-DNAME=zoo.run"), project / "build/x64")
    passes("init", project / "src/zoo", "--lib", library, "--prefix", "zoo", cwd=project)
    files = [project / name for name in ("pyproject.toml", "schemas/zoo.json")]
    files.append(bindings := project / "src/zoo/__init__.py")
    for file in files:  # what is committed suits the other platforms
        content = file.read_bytes()
        assert b"build/x64/libplugin" in content and b"\\" not in content and b"\r" not in content
    assert "zoo.run" in passes("list", cwd=project)
    run_python("import zoo; assert zoo.run() is None", cwd=project / "src")

    fresh = bindings.read_bytes().replace(b"\n", b"\r\n") + "# 日本\r\n".encode()
    for file in files:  # as git checks them out on Windows
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    bindings.write_bytes(fresh)
    passes("check", "--live", cwd=project)
    bindings.write_bytes(fresh.replace(b"def run(", "def 走(".encode()))
    assert "\\u8d70" in passes("check", "--diff", cwd=project, status=1)
    passes("update", "--force", cwd=project)
    assert bindings.read_bytes() == fresh


def test_a_bundled_package_is_refreshed_from_a_build_folder(tmp_path):
    (tmp_path / "build").mkdir()
    library = shutil.copy(compile_library("plugin.c", "-DNAME=zoo.run"), tmp_path / "build")
    passes("init", "zoo", "--lib", library, "--prefix", "zoo", "--bundle", cwd=tmp_path)
    passes("refresh", "zoo", "--lib", library, cwd=tmp_path)
    shutil.rmtree(tmp_path / "build")
    code = "import sys; sys.modules['stubgen'] = None; import zoo; assert zoo.run() is None"
    run_python(code, cwd=tmp_path)
    assert Path(passes("cmake-dir", cwd=tmp_path).strip(), "bindings.cmake").is_file()


def test_a_kernel_source_gives_its_names(tmp_path):
    (tmp_path / "k.cu").write_text(
        "__global__ void kernel(int* out) {}\n"
        "int Scale(int factor, long long count = 2) { kernel<<<1, 1>>>(nullptr); return 0; }\n"
        "TVM_FFI_DLL_EXPORT_TYPED_FUNC(scale, Scale);\n"
    )
    found = read_sources([tmp_path / "k.cu"]).description(Entry("export", "scale"))
    assert [(p.name, p.width) for p in found.params] == [("factor", "int32"), ("count", "int64")]


def test_a_header_is_dumped_with_this_platforms_long(tmp_path):
    (tmp_path / "pair.h").write_text(
        "#include <stddef.h>\n#include <stdint.h>\n"
        "struct Pair { long first; int64_t second; size_t third; char last[sizeof(long)]; };\n"
    )
    passes("dump", "--header", tmp_path / "pair.h", "-o", "schemas/pair.json", cwd=tmp_path)
    assert json.loads((tmp_path / "schemas/pair.json").read_bytes())
    block = "# tvm-ffi-stubgen(begin): {}\n# tvm-ffi-stubgen(end)\n"
    (tmp_path / "pair.py").write_text(block.format("import-section") + block.format("c/pair"))
    passes("update", "pair.py", "--schemas", "schemas", cwd=tmp_path)
    code = """
        import ctypes, pair
        assert pair.Pair.first.size == pair.Pair.last.size == ctypes.sizeof(ctypes.c_long)
        assert pair.Pair.second.size == pair.Pair.third.size == 8
        """
    run_python(code, cwd=tmp_path)


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path):
    (path := tmp_path / "a.py").write_bytes(b"old")
    with open(path) as reader:
        threading.Timer(0.05, reader.close).start()
        write_all([Change(path, b"old", b"new")])
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_replaced_or_left_whole(tmp_path):
    paths = [tmp_path / "a.py", tmp_path / "b.py"]
    for path in paths:
        path.write_bytes(b"old")
    changes = [Change(path, b"old", b"new") for path in paths]
    with open(paths[1]):
        if sys.platform == "win32":
            with pytest.raises(StubgenError, match="b.py.*close the programs that have it open"):
                write_all(changes)
        else:
            write_all(changes)
    expected = b"old" if sys.platform == "win32" else b"new"
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == [b"new", expected]
    write_all(changes)
    assert paths[1].read_bytes() == b"new"
