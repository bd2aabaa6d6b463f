"""Prints the supported Python interpreters on PATH or under pyenv, oldest first."""

import glob
import os
import subprocess
import sys

PROBE = """
import ensurepip, os, sys, sysconfig
assert sys.version_info >= (3, 11) and sys.version_info.releaselevel == "final"
assert os.path.exists(os.path.join(sysconfig.get_path("include"), "Python.h"))
print(sys.version_info.minor)
"""

pyenv = os.environ.get("PYENV_ROOT", os.path.expanduser("~/.pyenv"))
folders = [*os.get_exec_path(), *glob.glob(f"{pyenv}/versions/*/bin")]
found = {}
for path in [sys.executable, *(p for f in folders for p in glob.glob(f"{f}/python3.[1-9][0-9]"))]:
    probe = subprocess.run([path, "-c", PROBE], capture_output=True, text=True, check=False)
    if probe.returncode == 0:
        found.setdefault(int(probe.stdout), path)
if not found:
    sys.exit("no Python 3.11 or later with venv and headers was found; install one")
print("\n".join(found[minor] for minor in sorted(found)))
