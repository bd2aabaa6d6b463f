"""A command that is killed while it writes leaves whole files, and the next run tidies up."""

import shutil
import signal
import sys

import pytest

from tests.project import Project
from tests.support import compile_library, run

KILLED_AT_A_RENAME = """
import os, signal, sys
from stubgen.cli import main

renames = iter(range(int(sys.argv[1])))

def watch(event, arguments):
    if event == "os.rename" and ".stubgen-" in str(arguments[0]) and next(renames, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main(sys.argv[2:])
"""
INIT = ("init", "made", "--lib", "libplugin.so", "--prefix", "made", "--bundle")


def kill(project, renames, *command):
    done = run(sys.executable, "-c", KILLED_AT_A_RENAME, renames, *command, cwd=project.root)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert leftovers(project)


def leftovers(project):
    return [*project.root.rglob(".stubgen-*")]


def contents(project):
    return {path.relative_to(project.root): data for path, (data, _) in project.snapshot().items()}


def with_library(folder):
    project = Project(folder)
    shutil.copy(compile_library("plugin.c", "-DNAME=made.run"), folder / "libplugin.so")
    return project


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = with_library(tmp_path_factory.mktemp("finished"))
    project.succeed(*INIT)
    return contents(project)


@pytest.mark.parametrize("renames", [0, 1, 2, 3, 40])
def test_a_second_run_finishes_the_work(tmp_path, finished, renames):
    project = with_library(tmp_path)
    before = contents(project)
    kill(project, renames, *INIT)
    for name, data in contents(project).items():
        assert name.suffix == ".tmp" or data in (before.get(name), finished[name])
    project.succeed(*INIT)
    assert contents(project) == finished


def test_an_update_with_nothing_to_write_tidies_up_too(tmp_path):
    project = Project(tmp_path)
    project.succeed("update")
    before = contents(project)
    project.configure("packages.zoo.bundle = true")
    kill(project, 0, "update")
    project.configure()
    assert "up to date" in project.succeed("update").out
    assert contents(project) == before


def test_the_copy_of_a_library_leaves_nothing_either(tmp_path):
    project = with_library(tmp_path)
    project.succeed(*INIT[:-1])
    refresh = ("refresh", "made", "--lib", "libplugin.so")
    kill(project, 0, *refresh)
    project.succeed(*refresh)
    project.succeed(*refresh, "--check")
    assert not leftovers(project)
