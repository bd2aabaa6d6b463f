import pytest

from stubgen.blocks.walking import python_files
from tests.support import succeed


@pytest.fixture
def repository(tmp_path):
    names = """a.py notes.txt pkg/b.py pkg/c.pyi pkg/skip_me.py build/out/d.py tracked/skip_too.py
        env/pyvenv.cfg env/bin/e.py conda/conda-meta/history conda/f.py inner/g.py inner/h.py"""
    for name in names.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / ".#a.py").symlink_to("nowhere")
    (tmp_path / ".gitignore").write_text("build/\nskip_*.py\n")
    (tmp_path / "inner/.gitignore").write_text("h.py\n")
    succeed("git", "init", "-q", cwd=tmp_path)
    succeed("git", "add", "-f", "tracked", cwd=tmp_path)
    succeed("git", "init", "-q", cwd=tmp_path / "inner")
    return tmp_path


def found(top):
    return [str(path.relative_to(top)) for path in python_files(top)]


def test_ignored_files_and_environments_are_skipped(repository):
    expected = ["a.py", "inner/g.py", "pkg/b.py", "pkg/c.pyi", "tracked/skip_too.py"]
    assert found(repository) == expected


def test_rules_from_above_apply_even_inside_a_hook(repository, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(repository / ".git"))
    assert found(repository / "pkg") == ["b.py", "c.pyi"]


def test_an_ignored_folder_that_is_asked_for_is_walked(repository):
    assert found(repository / "build") == ["out/d.py"]
    assert found(repository / "build/out") == ["d.py"]


def test_git_is_not_required(repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert found(repository / "pkg") == ["b.py", "c.pyi", "skip_me.py"]
