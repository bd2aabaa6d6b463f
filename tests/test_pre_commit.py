"""The published hooks under the real pre-commit, in a project whose library is not built."""

import json
import os
import shutil
import sys
import sysconfig

import pytest
import yaml

from tests.project import Project
from tests.support import ROOT, run, succeed


@pytest.fixture
def env(tmp_path):
    people = {
        f"GIT_{who}_{what}": "a" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    home = tmp_path / "cache"
    return {**people, "PATH": path, "PRE_COMMIT_HOME": home, "GIT_CONFIG_GLOBAL": os.devnull}


def commit(folder, env):
    succeed("git", "add", "-A", cwd=folder, env=env)
    return run("git", "commit", "-m", "Change", cwd=folder, env=env)


def project_with_hook(tmp_path, env, hook):
    hooks, project = tmp_path / "hooks", Project(tmp_path / "project")
    for folder in (hooks, project.root):
        succeed("git", "init", "-q", folder, env=env)
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    commit(hooks, env)
    revision = succeed("git", "rev-parse", "HEAD", cwd=hooks).stdout.strip()
    # All comes from the published file but the language, so that the test installs nothing.
    source = {"repo": str(hooks), "rev": revision, "hooks": [{"id": hook, "language": "system"}]}
    project.write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
    project.write("schemas/zoo.toml", '[functions."zoo.feed"]\ndoc = "From the overlay."\n')
    project.succeed("update")
    succeed(sys.executable, "-m", "pre_commit", "install", cwd=project.root, env=env)
    assert commit(project.root, env).returncode == 0
    return project


def test_check_stops_a_commit_that_changes_only_a_schema(tmp_path, env):
    project = project_with_hook(tmp_path, env, "stubgen-check")
    project.change_schema()
    refused = commit(project.root, env)
    assert refused.returncode == 1 and "object/zoo.Animal is stale" in refused.stderr
    project.succeed("update")
    assert commit(project.root, env).returncode == 0


def test_update_regenerates_after_a_commit_that_only_deletes_an_overlay(tmp_path, env):
    project = project_with_hook(tmp_path, env, "stubgen-update")
    (project.root / "schemas/zoo.toml").unlink()
    refused = commit(project.root, env)
    assert refused.returncode == 1 and "files were modified by this hook" in refused.stderr
    assert "From the overlay" not in project.read("zoo/care.py")
    assert commit(project.root, env).returncode == 0


def test_this_repository_uses_both_hooks():
    published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    own = yaml.safe_load((ROOT / ".pre-commit-config.yaml").read_text())["repos"][0]["hooks"]
    commands = {hook["id"]: hook["entry"].split()[-1] for hook in own}
    assert commands == {hook["id"]: hook["entry"].split()[-1] for hook in published}
    succeed(sys.executable, "-m", "pre_commit", "validate-config", cwd=ROOT)


@pytest.mark.parametrize("hook", ["stubgen-check", "stubgen-update"])
def test_the_hooks_do_not_run_again_before_a_push(tmp_path, env, hook):
    project = project_with_hook(tmp_path, env, hook)
    succeed("git", "add", "-A", cwd=project.root, env=env)
    command = sys.executable, "-m", "pre_commit", "run", "--all-files", "--hook-stage"
    assert "stubgen" not in succeed(*command, "pre-push", cwd=project.root, env=env).stdout
    assert "stubgen" in run(*command, "pre-commit", cwd=project.root, env=env).stdout
