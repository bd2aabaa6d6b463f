"""Copies of the checkout, and fresh Python environments to install them in."""

import os
import shutil
import sys
import sysconfig
import venv
from pathlib import Path

from tests.support import ROOT, run, succeed

GIT_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{who}_{what}": "a" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


def tracked_files(folder):
    return succeed("git", "ls-files", "-z", cwd=folder).stdout.split("\0")[:-1]


def copy_checkout(folder):
    """The tracked files as they are in the working tree. A build writes beside its sources."""
    for name in tracked_files(ROOT):
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def outside_variables():
    """Variables that hide the environment which runs the tests, but offer its base Python."""
    folders = os.environ["PATH"].split(os.pathsep)
    folders = [folder for folder in folders if folder != sysconfig.get_path("scripts")]
    path = os.pathsep.join([str(Path(sys.executable).resolve().parent), *folders])
    cleared = ("PYTHONPATH", "MYPYPATH", "VIRTUAL_ENV", "STUBGEN_PURE", "STUBGEN_LIBRARY_PATH")
    # pip would compile every module that it installs, though few of them are ever imported.
    return {**dict.fromkeys(cleared, ""), **GIT_SETTINGS, "PATH": path, "PIP_COMPILE": 0}


def without_compiler(folder):
    """Variables for a machine that has git and no other program."""
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return {"PATH": folder, "CC": "cc"}  # the bare name, in case Python recorded a full path


class Environment:
    """An empty virtual environment, and an empty project folder in which its commands run."""

    def __init__(self, folder):
        self.project = folder / "project"
        self.project.mkdir()
        venv.create(folder / "env", symlinks=True)
        self.python = folder / "env/bin/python"
        self.script = folder / "env/bin/ffi-stubgen"
        self.site_packages = next(folder.glob("env/lib/python*/site-packages"))

    def install(self, *arguments, env=None):
        pip = (sys.executable, "-m", "pip", "--python", self.python)
        self.succeed(*pip, "install", *arguments, env=env)

    def run(self, *command, env=None):
        return run(*command, cwd=self.project, env={**outside_variables(), **(env or {})})

    def succeed(self, *command, env=None):
        return succeed(*command, cwd=self.project, env={**outside_variables(), **(env or {})})
