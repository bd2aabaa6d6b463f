"""Reads a project's files as a git revision has them."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from stubgen.problems import Problem, StubgenError


class GitRevision:
    """Paths count from `root`, which may lie anywhere in the repository."""

    def __init__(self, root: Path, name: str | None) -> None:
        """Without a name, it is the last tag."""
        self._root = root
        self._git("rev-parse", "--git-dir", remedy="run this in a project that git tracks")
        fetch = "in a shallow clone, run `git fetch --tags --unshallow`"
        if name is None:
            cause, remedy = "no tag leads to this commit", f"name a revision or, {fetch}"
            tag = self._git("describe", "--tags", "--abbrev=0", cause=cause, remedy=remedy)
            name = os.fsdecode(tag.strip())
        self.name = name
        found = self._git(
            *("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"),
            cause=f"git knows no revision {name!r}",
            remedy=f"name a tag, a branch or a commit or, {fetch}",
        )
        self._commit = found.strip().decode()

    def files_in(self, folder: str) -> list[str]:
        """The names directly in a folder; none if the revision lacks it."""
        listed = self._git(
            "--literal-pathspecs", "ls-tree", "-z", self._commit, "--", f"./{folder}/"
        )
        entries = (entry.split(b"\t", 1) for entry in listed.split(b"\0") if entry)
        return [os.path.basename(os.fsdecode(path)) for head, path in entries if b" blob " in head]

    def read(self, path: str) -> bytes:
        return self._git("cat-file", "blob", f"{self._commit}:./{path}")

    def _git(self, *words: str, cause: str = "", remedy: str = "check the repository") -> bytes:
        try:
            done = subprocess.run(["git", *words], cwd=self._root, capture_output=True, check=False)
        except FileNotFoundError:
            raise StubgenError(Problem(self._root, 1, "`diff` needs git", "install it")) from None
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").split())
            raise StubgenError(Problem(self._root, 1, cause or f"git says {said!r}", remedy))
        return done.stdout
