"""Reads ``[tool.stubgen]`` from pyproject.toml, and records packages and dumps in it."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.blocks import toml_text
from stubgen.blocks.toml_text import Key, Value
from stubgen.blocks.writing import Change, read_within
from stubgen.problems import Problem, StubgenError, did_you_mean

MAX_BYTES = 1 << 20
_TABLE = ("tool", "stubgen")
# What the faulty line may show, where the parser's own message would not help.
_CAUSES_OF_INVALID_TOML = (
    (rb"[<=>]{7}", "unresolved merge conflict", "resolve it"),
    (rb".*\r(?!\n)", "TOML allows no lone CR as a line end", "save the file with LF or CRLF"),
    (rb".*\xc2\xa0", "TOML allows no no-break space here", "replace it with a plain space"),
)
_IN_PACKAGE = re.compile(r"[A-Za-z_][\w.]*:")


class Package(NamedTuple):
    """``[tool.stubgen.packages.DIR]``. Without ``schemas`` it reads all in the folder."""

    schemas: tuple[str, ...] | None = None
    prefix: str | None = None


class Dump(NamedTuple):
    """``[tool.stubgen.dumps."FILE"]``: the options that made a schema.

    Paths are relative to the project in the file and absolute here; ``PACKAGE:NAME`` stays as is.
    """

    libs: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    docs: bool = True


_DUMP_LISTS = {field.replace("_", "-"): field for field in Dump._fields if field != "docs"}
_PATH_KEYS = ("libs", "sources", "headers", "include-dirs")


class Config(NamedTuple):
    """A project's settings, with the defaults filled in. All paths are absolute."""

    path: Path  # of pyproject.toml, which need not exist
    source: bytes | None
    present: bool  # whether it has a [tool.stubgen] table
    paths: tuple[Path, ...]
    schemas: Path
    checksum: bool
    packages: Mapping[Path, Package]
    dumps: Mapping[Path, Dump]

    @property
    def root(self) -> Path:
        return self.path.parent

    def problem(self, key: Key, cause: str, remedy: str) -> Problem:
        """A problem at the line of a key below ``[tool]``."""
        text = (self.source or b"").decode("utf-8-sig")
        return Problem(self.path, toml_text.line_of(text, ("tool", *key)), cause, remedy)


def find_pyproject(start: Path) -> Path | None:
    """The nearest pyproject.toml in or above a folder."""
    start = start.resolve()
    candidates = (folder / "pyproject.toml" for folder in (start, *start.parents))
    return next((path for path in candidates if os.path.isfile(path)), None)


def load_config(start: Path = Path()) -> Config:
    """The configuration in or above a folder; with none, the defaults for a project there."""
    path = find_pyproject(start)
    if path is None:
        return _parse(start.resolve() / "pyproject.toml", None)
    return _parse(path, _read(path))


def black_settings(folder: Path) -> dict[str, Any]:
    """The ``[tool.black]`` table that black would use in a folder, with hyphens in its keys."""
    for parent in (folder, *folder.parents):
        path = parent / "pyproject.toml"
        source = _read(path) if os.path.isfile(path) else b""
        table = _tools(path, source).get("black")
        if isinstance(table, dict):
            settings = {key.replace("_", "-"): value for key, value in table.items()}
            if not re.fullmatch(r"[0-9]{1,9}", str(settings.get("line-length", 1))):
                line = toml_text.line_of(source.decode("utf-8-sig"), ("tool", "black"))
                cause = "black's line-length is not a whole number"
                raise StubgenError(Problem(path, line, cause, "correct it"))
            return settings
        if os.path.exists(parent / ".git"):
            break
    return {}


def _read(path: Path) -> bytes:
    return read_within(path, MAX_BYTES, "move the bulk of it elsewhere")


def record(
    config: Config, packages: Mapping[Path, Package] = {}, dumps: Mapping[Path, Dump] = {}
) -> Change:
    """The change to pyproject.toml that adds or updates these tables and keeps every other byte.

    Relative paths, in the keys and in a dump, count from the working directory.
    """
    values: dict[Key, Value | None] = {}
    if not config.present and packages:
        values[*_TABLE, "paths"] = [_relative(folder, config) for folder in packages]
    for folder, package in packages.items():
        table = (*_TABLE, "packages", _relative(folder, config))
        values[*table, "schemas"] = package.schemas
        values[*table, "prefix"] = package.prefix
    for output, dump in dumps.items():
        for key, field in _DUMP_LISTS.items():
            items = getattr(dump, field)
            if key in _PATH_KEYS:
                items = [i if _IN_PACKAGE.match(i) else _relative(i, config) for i in items]
            values[*_TABLE, "dumps", _relative(output, config), key] = items or None
        values[*_TABLE, "dumps", _relative(output, config), "docs"] = None if dump.docs else False

    source = config.source or b""
    text = source.decode("utf-8-sig")
    bom = source[: len(source) - len(text.encode())]
    for full_key, value in values.items():
        text = _with_setting(config, text, full_key, value)
    return Change(config.path, config.source, bom + text.encode())


def _with_setting(config: Config, text: str, key: Key, value: Value | None) -> str:
    def holds_value(text: str) -> bool:
        try:
            found: Any = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return False
        for name in key[:-1]:
            found = found.get(name, {})
        wanted = value if value is None or isinstance(value, str | bool) else list(value)
        return bool(found.get(key[-1]) == wanted)

    if holds_value(text):
        return text
    text = toml_text.with_value(text, key, value)
    if not holds_value(text):
        cause = f"cannot set {key[-1]!r} in a table that is written inline or with dotted keys"
        remedy = f"give the table a header of its own, {toml_text.header(key[:-1])}"
        raise StubgenError(config.problem(key[1:], cause, remedy))
    return text


def _relative(path: str | Path, config: Config) -> str:
    return os.path.relpath(_located(Path.cwd(), path), config.root)


def _located(root: Path, path: str | Path) -> Path:
    """An absolute path. A link to a file is kept, since its target may carry a version number."""
    full = root / path
    return full.resolve() if os.path.isdir(full) else full.parent.resolve() / full.name


def _parse(path: Path, source: bytes | None) -> Config:
    tools = _tools(path, source or b"")
    root = path.parent
    config = Config(path, source, "stubgen" in tools, (), root, False, {}, {})
    problems: list[Problem] = []
    known = ("paths", "schemas", "checksum", "packages", "dumps")
    settings = _Table(config, ("stubgen",), tools.get("stubgen", {}), known, problems)

    packages = {}
    for name, table in settings.tables("packages", ("schemas", "prefix")).items():
        package = Package(table.strings("schemas"), table.value("prefix", str))
        packages[(root / name).resolve()] = package
    dumps = {}
    for name, table in settings.tables("dumps", (*_DUMP_LISTS, "docs")).items():
        fields: dict[str, Any] = {"docs": table.value("docs", bool) is not False}
        for key, field in _DUMP_LISTS.items():
            items = table.strings(key) or ()
            if key in _PATH_KEYS:
                items = tuple(i if _IN_PACKAGE.match(i) else str(_located(root, i)) for i in items)
            fields[field] = items
        dumps[_located(root, name)] = Dump(**fields)
    named = settings.strings("paths")
    paths = [root] if named is None else [_located(root, name) for name in named]
    config = config._replace(
        paths=tuple(dict.fromkeys([*paths, *packages])),
        schemas=(root / (settings.value("schemas", str) or "schemas")).resolve(),
        checksum=bool(settings.value("checksum", bool)),
        packages=packages,
        dumps=dumps,
    )
    if problems:
        raise StubgenError(*problems)
    return config


def _tools(path: Path, source: bytes) -> dict[str, Any]:
    try:
        tools = tomllib.loads(source.decode("utf-8-sig")).get("tool")
        return tools if isinstance(tools, dict) else {}
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        problem = Problem(path, line, "the file is not UTF-8 text", "save it as UTF-8")
    except RecursionError:
        problem = Problem(path, 1, "the TOML is nested too deeply", "flatten it")
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else source.rstrip().count(b"\n") + 1
        problem = Problem(path, line, f"invalid TOML: {error}", "correct the syntax")
        rest = source.split(b"\n", line - 1)[-1]
        for pattern, cause, remedy in _CAUSES_OF_INVALID_TOML:
            if re.match(pattern, rest):
                problem = Problem(path, line, cause, remedy)
    raise StubgenError(problem)


class _Table:
    """Typed access to one table. It notes what is wrong and goes on, to report all at once."""

    def __init__(
        self, config: Config, key: Key, data: Any, known: Collection[str], problems: list[Problem]
    ) -> None:
        self._config, self._key, self._problems = config, key, problems
        self._data: dict[str, Any] = data if isinstance(data, dict) else {}
        if not isinstance(data, dict):
            remedy = f"write it as {toml_text.header(('tool', *key))}"
            problems.append(config.problem(key, f"{key[-1]!r} is not a table", remedy))
        for name in self._data:
            if name not in known:
                remedy = f"{did_you_mean(name.lower(), known)}use one of {', '.join(known)}"
                self._report(name, f"unknown setting {name!r}", remedy)

    def value(self, name: str, kind: type) -> Any:
        found = self._data.get(name)
        if found is None or (isinstance(found, kind) and "\0" not in str(found)):
            return found
        wanted = {str: "a string", bool: "true or false, without quotes", dict: "a table"}[kind]
        self._report(name, f"{name!r} cannot be {found!r}", f"make it {wanted}")
        return None

    def strings(self, name: str) -> tuple[str, ...] | None:
        found = self._data.get(name)
        items: list[Any] = found if isinstance(found, list) else [found]
        if all(isinstance(item, str) and "\0" not in item for item in items):
            return tuple(items)
        if found is not None:
            self._report(name, f"{name!r} cannot be {found!r}", "make it a list of strings")
        return None

    def tables(self, name: str, known: Collection[str]) -> dict[str, _Table]:
        return {
            child: _Table(self._config, (*self._key, name, child), data, known, self._problems)
            for child, data in (self.value(name, dict) or {}).items()
        }

    def _report(self, name: str, cause: str, remedy: str) -> None:
        self._problems.append(self._config.problem((*self._key, name), cause, remedy))
