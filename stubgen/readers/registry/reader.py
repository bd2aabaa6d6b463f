"""Reads libraries' live registry. A child process loads them, since a library may abort."""

from __future__ import annotations

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.problems import Problem, StubgenError, did_you_mean
from stubgen.schema.model import Schema

# Not `-m`: a trial has to find the child's functions under their module's name.
_CHILD = "import sys; from stubgen.readers.registry.child import main; main(*sys.argv[1:])"


class NotLoadable(StubgenError):
    """The libraries need something that is not here, but they only export functions."""

    outline: Schema  # the names of those, from the files' symbols


def read_registry(libraries: Sequence[str], initialisers: Mapping[str, str] = {}) -> Schema:
    """What the libraries add to libtvm_ffi or, if that is the only one named, what it has itself.

    The result does not depend on the order of the libraries. `initialisers` gives, by a library's
    name, the export to call once it is loaded.
    """
    with tempfile.TemporaryDirectory(prefix="stubgen-") as folder:
        answer = Path(folder, "answer")
        child = subprocess.run(
            [sys.executable, "-P", "-c", _CHILD, answer, json.dumps(initialisers), *libraries],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        if not answer.exists():
            cause = f"the process that reads the registry {ending(child.returncode, child.stdout)}"
            raise StubgenError(Problem(libraries[0], 1, cause, "reinstall apache-tvm-ffi"))
        result: Schema | StubgenError = pickle.loads(answer.read_bytes())
    if isinstance(result, StubgenError):
        raise result
    return result


def ending(status: int, output: bytes) -> str:
    """How a process ended and the end of its output, as a clause on one line."""
    how = f"exited with status {status}"
    if status < 0:
        how = f"was killed by signal {-status} ({signal.strsignal(-status)})"
    elif status > 0xFFFF:  # on Windows, the code of an exception
        how = f"crashed with the code {status:#x}"
    lines = output.decode(errors="replace").strip().splitlines()
    words = " ".join(" ".join(lines[-3:]).split())[-400:]
    return f"{how}, saying {words!r}" if words else how


def limit_to(schema: Schema, prefixes: Sequence[str]) -> Schema:
    """The entries under the prefixes, if there are any, and the ancestors of their types."""
    if not prefixes:
        return schema
    prefixes = sorted({prefix.rstrip(".") for prefix in prefixes})

    def wanted(name: str) -> bool:
        return any(_is_under(name, prefix) for prefix in prefixes)

    types = {}
    for key in filter(wanted, schema.types):
        while key in schema.types and key not in types:
            types[key] = schema.types[key]
            key = types[key].parent or ""
    # A function with the key of a type is its constructor.
    functions = {name: f for name, f in schema.functions.items() if wanted(name) or name in types}
    return Schema(schema.libraries, types, functions, tuple(prefixes))


def unmatched_prefixes(schema: Schema, prefixes: Sequence[str], output: Path) -> list[Problem]:
    names = [*schema.types, *schema.functions]
    problems = []
    for prefix in prefixes:
        if not any(_is_under(name, prefix.rstrip(".")) for name in names):
            namespaces = sorted({name.rpartition(".")[0] for name in names} - {""})
            roots = ", ".join(dict.fromkeys(name.partition(".")[0] for name in namespaces))
            remedy = f"choose among {roots}" if roots else "leave the prefix out"
            cause = f"the libraries register nothing under the prefix {prefix!r}"
            problems.append(Problem(output, 1, cause, did_you_mean(prefix, namespaces) + remedy))
    return problems


def _is_under(name: str, prefix: str) -> bool:
    return name == prefix or name.startswith(f"{prefix}.")
