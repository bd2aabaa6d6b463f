"""mypy and pyright must object to exactly the lines that end with `# wrong`.

A line that ends with `# wrong for pyright` is a mistake that only pyright finds. A run costs more
to start than to finish, so give one call a package and all the programs that use it.
"""

import getpass
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from tests.support import ROOT, run


def assert_mypy_agrees(root, *targets, python=None):
    """stubgen is the checkout's, unless `python` names an interpreter that is to find it."""
    # With one cache for all tests, the standard library, NumPy and the run time are read once.
    cache = Path(tempfile.gettempdir(), f"stubgen-mypy-{getpass.getuser()}")
    cache /= os.environ.get("PYTEST_XDIST_WORKER", "main")
    options = ["--strict", "--follow-imports=silent", "--config-file=", f"--cache-dir={cache}"]
    options += ["--python-executable", python or sys.executable]
    env = {"MYPYPATH": "" if python else ROOT, "PYTHONPATH": ""}
    # Under one relative path, the cache would take two files of one size and second for the same.
    paths = [Path(root, target) for target in targets]
    done = run(sys.executable, "-m", "mypy", *options, *paths, cwd=root, env=env)
    found = re.findall(r"^(.*):(\d+): error:", done.stdout, re.MULTILINE)
    _compare(done, found, root, targets, "mypy")


def assert_pyright_agrees(root, *targets, python=None):
    """Like `assert_mypy_agrees`. A warning counts as an objection."""
    settings = {"extraPaths": [] if python else [str(ROOT)]}
    settings["reportSelfClsParameterName"] = False  # a native parameter may take the name `self`
    Path(root, "pyrightconfig.json").write_text(json.dumps(settings))
    options = ["--outputjson", "--warnings", "--pythonpath", python or sys.executable]
    env = {"PYRIGHT_PYTHON_IGNORE_WARNINGS": 1, "PYTHONPATH": ""}
    done = run(sys.executable, "-m", "pyright", *options, *targets, cwd=root, env=env)
    assert done.stdout, done.stderr
    found = [
        (each["file"], each["range"]["start"]["line"] + 1)
        for each in json.loads(done.stdout)["generalDiagnostics"]
    ]
    _compare(done, found, root, targets, "pyright")


def _compare(done, found, root, targets, checker):
    paths = [Path(root, target).resolve() for target in targets]
    wrong = {
        (file, number)
        for path in paths
        for file in (path.rglob("*.py") if path.is_dir() else [path])
        for number, line in enumerate(file.read_bytes().splitlines(), 1)
        if line.endswith((b"# wrong", f"# wrong for {checker}".encode()))
    }
    report = done.stdout + done.stderr
    assert {(Path(root, file).resolve(), int(number)) for file, number in found} == wrong, report
    assert done.returncode == (1 if wrong else 0), report
