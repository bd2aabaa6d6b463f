"""docs/tutorial.md, typed into one shell, and the example that it arrives at."""

import re
import sys

import pytest

from tests.install.environments import copy_checkout, outside_variables, tracked_files
from tests.support import ROOT, run, stubgen, succeed

EXAMPLE = ROOT / "examples" / "zoo"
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


@pytest.mark.install
def test_the_tutorial_does_what_it_shows_and_arrives_at_the_example(tmp_path):
    steps = read_steps()
    script = "set -e\n"
    for number, (command, _) in enumerate(steps):
        # `set -e` alone lets a failure pass in the first half of `a && b`.
        script += f'{{ {command}}} > "$LOGS/{number}.log" 2>&1\n'
        script += f'[ $? = 0 ]; touch "$LOGS/{number}.done"\n'
    variables = {**outside_variables(), "LOGS": tmp_path, "PRE_COMMIT_HOME": tmp_path / "cache"}
    clone = copy_checkout(tmp_path / "clone")
    shell = run("bash", "-c", script, cwd=clone, env=variables, timeout=1800)
    assert shell.stderr == ""

    for number, (command, shown) in enumerate(steps):
        output = (tmp_path / f"{number}.log").read_text()
        assert (tmp_path / f"{number}.done").exists(), f"$ {command}{output}"
        missing = [line for line in shown if not is_printed(line, output)]
        assert not missing, f"$ {command}{output}"

    project = tmp_path / "zoo-tutorial" / "project"
    succeed("git", "checkout", "-q", "HEAD~1", cwd=project)
    assert tracked_files(project) == tracked_files(EXAMPLE)
    for name in tracked_files(project):
        assert (project / name).read_text().split() == (EXAMPLE / name).read_text().split(), name


def test_the_example_is_up_to_date_and_typed_before_it_is_built(tmp_path):
    checked = stubgen("check", cwd=EXAMPLE)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    mypy = (sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent")
    succeed(*mypy, "--cache-dir", tmp_path, "zoo", cwd=EXAMPLE, env={"MYPYPATH": ROOT})
