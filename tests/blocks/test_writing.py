import os
import stat
import sys

import pytest

from stubgen.blocks.writing import Change, write_all
from stubgen.problems import StubgenError
from tests.support import run, run_python

pytestmark = pytest.mark.portable


@pytest.fixture
def changes(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"old")
    return [Change(tmp_path / name, b"old", b"new") for name in "ab"]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_files_are_changed_created_and_deleted(tmp_path, changes):
    created = Change(tmp_path / "x/y/c", None, b"made")
    write_all([changes[0], changes[1]._replace(after=None), created])
    assert contents(tmp_path) == {"a": b"new", "x": False, "y": False, "c": b"made"}


@pytest.mark.posix
def test_mode_and_links_are_kept(tmp_path, changes):
    (tmp_path / "a").chmod(0o751)
    (tmp_path / "link").symlink_to("a")
    write_all([changes[0]._replace(path=tmp_path / "link")])
    assert os.readlink(tmp_path / "link") == "a"
    assert stat.S_IMODE((tmp_path / "a").stat().st_mode) == 0o751
    assert (tmp_path / "a").read_bytes() == b"new"


def test_an_equal_file_is_not_touched(tmp_path, changes):
    os.utime(tmp_path / "a", (1, 1))
    write_all([changes[0]._replace(after=b"old")])
    assert (tmp_path / "a").stat().st_mtime == 1


def test_a_read_only_file_stops_all_writing(tmp_path, changes):
    (tmp_path / "b").chmod(0o444)
    with pytest.raises(StubgenError, match="b:1: the file is read-only"):
        write_all(changes)
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_a_file_that_appeared_is_not_overwritten(tmp_path, changes):
    with pytest.raises(StubgenError, match="changed during this run"):
        write_all([changes[0]._replace(before=None)])
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_an_edit_at_the_last_moment_wins_and_nothing_is_written(tmp_path, changes, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "b").write_bytes(b"edit"))
    with pytest.raises(StubgenError, match="b:1: the file changed during this run"):
        write_all([Change(tmp_path / "x/c", None, b"made"), *changes])
    assert contents(tmp_path) == {"a": b"old", "b": b"edit"}


def test_a_quicker_second_run_is_no_conflict(tmp_path, changes):
    write_all(changes[:1])
    write_all(changes)
    assert contents(tmp_path) == {"a": b"new", "b": b"new"}


WRITE = """
import os, signal
from pathlib import Path
from stubgen.blocks.writing import Change, write_all
from stubgen.problems import StubgenError
changes = [Change(Path("a"), b"old", b"new"), Change(Path("b"), b"old", b"new" * 1000)]
"""


@pytest.mark.posix
def test_a_write_that_is_cut_short_changes_nothing(tmp_path, changes):
    code = """
import resource
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
try:
    write_all(changes)
except StubgenError as error:
    print(error)
"""
    assert "b:1: cannot write the file" in run_python(WRITE + code, cwd=tmp_path).stdout
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


def test_a_run_survives_another_that_takes_its_files_for_leftovers(tmp_path, changes):
    code = """
import sys
from stubgen.blocks.writing import remove_leftovers
other_runs = [Path()]
sys.addaudithook(lambda e, _: e == "os.rename" and other_runs and remove_leftovers(other_runs.pop()))
write_all(changes)
assert not other_runs
"""
    run_python(WRITE + code, cwd=tmp_path)
    assert contents(tmp_path) == {"a": b"new", "b": b"new" * 1000}


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_waits_for_the_last_file(tmp_path, changes, name):
    code = f"os.fsync = lambda _: os.kill(os.getpid(), signal.{name})\nwrite_all(changes)"
    assert run(sys.executable, "-c", WRITE + code, cwd=tmp_path).returncode < 0
    assert contents(tmp_path) == {"a": b"new", "b": b"new" * 1000}
