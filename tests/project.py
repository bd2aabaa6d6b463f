"""A small project whose library is never built, for the tests of `update` and `check`."""

import gc
import io
import json
import re
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple

from stubgen.cli import main

MARK = "# tvm-ffi-stubgen"


def block(name, body="", indent=""):
    return f"{indent}{MARK}(begin): {name}\n{body}{indent}{MARK}(end)\n"


def zoo_schema():
    legs = {"name": "legs", "type": "int", "offset": 24, "size": 8, "signed": True}
    feed = {
        "params": ["animal: zoo.Animal", "portions: ffi.Array[float]", "keeper: ffi.String"],
        "returns": "int",
        "doc": "Feed an animal.",
    }
    types = {
        "zoo.Animal": {"parent": "ffi.Object", "size": 32, "doc": "Alive.", "fields": [legs]},
        "zoo.Cat": {"parent": "zoo.Animal", "size": 32, "final": True},
    }
    return {
        "format": 1,
        "libraries": {"zoo": {"location": "../build/libzoo.so"}},
        "types": {key: {"library": "zoo", **value} for key, value in types.items()},
        "functions": {"zoo.feed": {"library": "zoo", **feed}},
    }


class Result(NamedTuple):
    code: int
    out: str
    err: str


class Project:
    """Configuration, a schema, and a package `zoo` of two files whose blocks are still empty."""

    def __init__(self, root):
        self.root = root
        self.schema = zoo_schema()
        self.save_schema()
        self.configure()
        section = block("import-section") + "\n\n"
        types = block("object/zoo.Animal") + "\n\n" + block("object/zoo.Cat")
        self.write("zoo/__init__.py", section + types)
        self.write("zoo/care.py", section + block("global/zoo"))

    def configure(self, more=""):
        self.write("pyproject.toml", f'[tool.stubgen]\npaths = ["zoo"]\n{more}\n')

    def save_schema(self):
        self.write("schemas/zoo.json", json.dumps(self.schema, indent=1))

    def change_schema(self):
        """Make `object/zoo.Animal` stale."""
        self.schema["types"]["zoo.Animal"]["fields"][0]["name"] = "paws"
        self.save_schema()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def snapshot(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    def run(self, *arguments):
        """The command line in this process, which is many times quicker than a child."""
        out, err, threshold = io.StringIO(), io.StringIO(), gc.get_threshold()
        with redirect_stdout(out), redirect_stderr(err), chdir(self.root):
            code = main(list(map(str, arguments)))
        gc.set_threshold(*threshold)
        return Result(code, out.getvalue(), err.getvalue())

    def succeed(self, *arguments):
        result = self.run(*arguments)
        assert result.code == 0, result.out + result.err
        return result

    def refusal(self):
        """The problems for which both commands exit with 2. They must write nothing."""
        before = self.snapshot()
        check, update = self.run("check"), self.run("update")
        assert (check.code, update.code) == (2, 2), (check, update)
        assert check.err == update.err
        assert self.snapshot() == before
        for line in update.err.splitlines():
            assert re.fullmatch(r"\S+:[1-9]\d*: .+; .+", line) and "internal error" not in line
        return update.err
