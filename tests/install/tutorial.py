"""Reads docs/tutorial.md, and types its commands into one shell."""

import re

from tests.install.environments import copy_checkout, outside_variables
from tests.support import ROOT, run

CONSOLE = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END\n|.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE)


def read_steps(*sections):
    """Each command of these numbered sections, with the lines that the page shows below it."""
    page = (ROOT / "docs" / "tutorial.md").read_text()
    assert page.count("```") == 2 * len(CONSOLE.findall(page)), "only console blocks are run"
    _, *texts = page.split("\n## ")
    assert len(texts) == 6, "each section needs a test that follows it"
    blocks = CONSOLE.findall("\n".join(texts[number - 1] for number in sections))
    return [(command, shown.splitlines()) for command, shown in STEP.findall("".join(blocks))]


def is_printed(line, output):
    """Whether the output has this line, in which `...` stands for any text."""
    pattern = ".*".join(map(re.escape, line.split("...")))
    return re.search(f"^{pattern}$", output, re.MULTILINE)


def follow(steps, tmp_path):
    """Type the steps in a copy of the checkout, and compare what they print."""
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
