import os
import subprocess
import sys

import pytest

from stubgen.cli import main
from stubgen.commands import sync
from tests.project import Project
from tests.support import stubgen


@pytest.mark.parametrize("command", ["", "update", "check", "dump", "init", "list"])
def test_help_has_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert f"\n  ffi-stubgen {command}" in capsys.readouterr().out.partition("example")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "COMMAND"),
        ("init zoo", "--lib"),
        ("dump --lib a", "-o FILE is needed"),
        ("dump -o a", "--lib, --source or --header is needed"),
        ("dump --lib a --header b -o c", "not allowed with"),
        ("dump --header a --prefix b -o c", "go with --lib"),
        ("dump --lib a --only b -o c", "goes with --header"),
    ],
)
def test_wrong_arguments_exit_with_2(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert message in capsys.readouterr().err


def test_exit_codes_of_the_process(tmp_path):
    Project(tmp_path)
    commands = (["check"], ["update"], ["check"], ["check", "missing.py"])
    assert [stubgen(*command, cwd=tmp_path).returncode for command in commands] == [1, 0, 0, 2]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (KeyboardInterrupt(), "interrupted"),
        (MemoryError(), "ran out of memory"),
        (KeyError("oops"), "internal error (KeyError: 'oops')"),
        (OSError(5, "Input/output error", "a.py"), "a.py:1: Input/output error; "),
    ],
)
def test_nothing_gives_a_traceback(tmp_path, monkeypatch, error, message):
    def fail(_):
        raise error

    monkeypatch.delenv("STUBGEN_DEBUG", raising=False)
    monkeypatch.setattr(sync, "write_all", fail)
    code, _, err = Project(tmp_path).run("update")
    assert code == 2 and message in err and err.count("\n") == 1


@pytest.mark.portable
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_is_quiet(tmp_path, unbuffered):
    Project(tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        done = subprocess.run(
            [sys.executable, "-m", "stubgen", "check"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            stdout=closed,
            stderr=subprocess.PIPE,
            check=False,
        )
    assert (done.returncode, done.stderr) == (2, b"")


def test_a_diff_prints_on_an_ascii_terminal(tmp_path):
    project = Project(tmp_path)
    project.schema["functions"]["zoo.feed"]["doc"] = "\u03c0"
    project.save_schema()
    done = stubgen("check", "--diff", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1 and "\\u03c0" in done.stdout


def test_nothing_deprecated_is_used(tmp_path):
    Project(tmp_path)
    for command in ("update", "check"):
        done = stubgen(command, cwd=tmp_path, env={"PYTHONWARNINGS": "error"})
        assert (done.returncode, done.stderr) == (0, "")
