"""A source is parsed only if it can register something, and something it depends on has changed."""

import os

import pytest

from stubgen.readers.cpp.findings import read_sources
from tests.readers.cpp_helpers import EXPORT, exported


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUBGEN_CACHE_DIR", str(tmp_path / "cache"))
    for folder in ("first", "second"):
        (tmp_path / folder).mkdir()
    (tmp_path / "second/types.h").write_text("using T = short;")
    (tmp_path / "a.cc").write_text(f"#include <types.h>\nvoid F(T NAME);{EXPORT}(f, F);")
    (tmp_path / "b.cc").write_text(f"void G(bool b);{EXPORT}(g, G);")
    (tmp_path / "c.cc").write_text("#include <types.h>\nint unrelated;")
    assert read() == (2, "(NAME: int16) -> None")
    return tmp_path


def read(*defines):
    found = read_sources(["a.cc", "b.cc", "c.cc"], ["first", "second"], defines)
    return found.parsed, exported(found)


def test_only_a_changed_file_is_parsed_again(project):
    os.utime("a.cc")
    assert read() == (0, "(NAME: int16) -> None")
    (project / "a.cc").write_text(f"void F(bool other);{EXPORT}(f, F);")
    assert read() == (1, "(other: bool) -> None")


def test_a_header_that_changes_with_its_size_and_time_kept(project):
    before = os.stat("second/types.h")
    (project / "second/types.h").write_text("using T = float;")
    os.utime("second/types.h", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read() == (1, "(NAME: float) -> None")


def test_a_header_that_goes_comes_or_hides_another(project):
    (project / "first/types.h").write_text("using T = bool;")
    assert read() == (1, "(NAME: bool) -> None")
    for folder in ("first", "second"):
        (project / folder / "types.h").unlink()
    assert read() == (1, "(NAME: Any) -> None")
    assert read()[0] == 0
    (project / "second/types.h").write_text("using T = int;")
    assert read() == (1, "(NAME: int32) -> None")


def test_a_header_that_a_macro_names(project):
    (project / "a.cc").write_text("#include HEADER\n")
    for name in ("one", "two"):
        (project / "first/all.h").write_text(f"void F(bool {name});{EXPORT}(f, F);")
        assert read("HEADER=<all.h>")[1] == f"({name}: bool) -> None"


def test_other_options():
    assert read("NAME=renamed") == (2, "(renamed: int16) -> None")
    assert read() == (0, "(NAME: int16) -> None")


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"NAME", b"LAME") + b"."],
)
def test_a_damaged_entry_is_made_again(project, damage):
    for entry in (project / "cache/sources").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert read() == (2, "(NAME: int16) -> None")
    assert read()[0] == 0


def test_a_cache_that_cannot_be_written(monkeypatch):
    monkeypatch.setenv("STUBGEN_CACHE_DIR", os.path.join("a.cc", "below a file"))
    assert read() == read() == (2, "(NAME: int16) -> None")


def test_an_export_behind_a_headers_macro_is_not_skipped(project):
    (project / "second/types.h").write_text(f"#define MINE(name) {EXPORT}(f, name)")
    (project / "a.cc").write_text("#include <types.h>\nvoid F(bool a); MINE(F);")
    assert read()[1] == "(a: bool) -> None"
