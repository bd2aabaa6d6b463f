"""docs/tutorial.md, typed into one shell, and the example that it arrives at."""

import re
import sys
from itertools import takewhile

import pytest

from tests.install.environments import copy_checkout, outside_variables, tracked_files
from tests.support import ROOT, run, stubgen, succeed
from tests.type_checkers import assert_mypy_agrees

EXAMPLE = ROOT / "examples" / "zoo"
LAST_STEP_NEEDS = ("python3.12", "python3.13")
CONSOLE = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END\n|.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def read_steps():
    """Each command, with the lines that the page shows below it."""
    page = (ROOT / "docs" / "tutorial.md").read_text()
    assert page.count("```") == 2 * len(CONSOLE.findall(page)), "only console blocks are run"
    steps = STEP.findall("".join(CONSOLE.findall(page)))
    return [(command, shown.splitlines()) for command, shown in steps]


def is_printed(line, output):
    """Whether the output has this line, in which `...` stands for any text."""
    pattern = ".*".join(map(re.escape, line.split("...")))
    return re.search(f"^{pattern}$", output, re.MULTILINE)


def later_pythons(folder):
    """Links in `folder` to the interpreters that the last step names. False if one is absent."""
    folder.mkdir()
    for python in succeed(sys.executable, ROOT / ".ci/interpreters.py").stdout.splitlines():
        name = succeed(python, "-c", "import sys; print('python3.%d' % sys.version_info[1])").stdout
        if name.strip() in LAST_STEP_NEEDS:
            real = succeed(python, "-c", "import sys; print(sys.executable)").stdout.strip()
            (folder / name.strip()).symlink_to(real)
    return len(list(folder.iterdir())) == len(LAST_STEP_NEEDS)


def follow(steps, tmp_path):
    """Type the steps into one shell, and compare what they print and the project they make."""
    script = "set -e\n"
    for number, (command, _) in enumerate(steps):
        # `set -e` alone lets a failure pass in the first half of `a && b`.
        script += f'{{ {command}}} > "$LOGS/{number}.log" 2>&1\n'
        script += f'[ $? = 0 ]; touch "$LOGS/{number}.done"\n'
    variables = {**outside_variables(), "LOGS": tmp_path, "PRE_COMMIT_HOME": tmp_path / "cache"}
    variables["PATH"] = f"{tmp_path / 'pythons'}:{variables['PATH']}"
    clone = copy_checkout(tmp_path / "clone")
    shell = run("bash", "-c", script, cwd=clone, env=variables, timeout=1800)
    assert shell.stderr == ""

    for number, (command, shown) in enumerate(steps):
        output = (tmp_path / f"{number}.log").read_text()
        assert (tmp_path / f"{number}.done").exists(), f"$ {command}{output}"
        missing = [line for line in shown if not is_printed(line, output)]
        assert not missing, f"$ {command}{output}"

    project = tmp_path / "zoo-tutorial" / "project"
    succeed("git", "checkout", "-q", "HEAD~2", cwd=project)
    assert tracked_files(project) == tracked_files(EXAMPLE)
    for name in tracked_files(project):
        assert (project / name).read_text().split() == (EXAMPLE / name).read_text().split(), name


@pytest.mark.install
def test_the_tutorial_does_what_it_shows_and_arrives_at_the_example(tmp_path):
    follow(list(takewhile(lambda step: LAST_STEP_NEEDS[0] not in step[0], read_steps())), tmp_path)


@pytest.mark.install
@pytest.mark.release
def test_the_tutorial_ends_with_one_wheel_for_two_later_pythons(tmp_path):
    if not later_pythons(tmp_path / "pythons"):
        pytest.skip(f"needs {' and '.join(LAST_STEP_NEEDS)}")
    steps = read_steps()
    follow(steps, tmp_path)
    installed = (tmp_path / f"{len(steps) - 2}.log").read_text()
    assert len(installed.splitlines()) == 3, installed


def test_the_example_is_up_to_date_and_typed_before_it_is_built():
    checked = stubgen("check", cwd=EXAMPLE)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert_mypy_agrees(EXAMPLE, "zoo")
