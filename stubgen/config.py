"""Reads ``[tool.stubgen]`` from pyproject.toml, and records packages and dumps in it."""

from __future__ import annotations

import functools
import keyword
import operator
import os
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stubgen.blocks.writing import Change, read_within
from stubgen.problems import Problem, StubgenError, did_you_mean, raise_any
from stubgen.schema.forms.positions import Keys, label, line_of, toml_positions

MAX_BYTES = 1 << 20
# What the faulty line may show, where the parser's own message would not help.
_CAUSES_OF_INVALID_TOML = (
    (rb"[<=>]{7}", "unresolved merge conflict", "resolve it"),
    (rb".*\r(?!\n)", "TOML allows no lone CR as a line end", "save the file with LF or CRLF"),
    (rb".*\xc2\xa0", "TOML allows no no-break space here", "replace it with a plain space"),
)
_IN_PACKAGE = re.compile(r"[A-Za-z_][\w.]*:")


class PackageSettings(NamedTuple):
    """``[tool.stubgen.packages.DIR]``. Without ``schemas`` it reads all in the folder."""

    schemas: tuple[str, ...] | None = None
    prefix: str | None = None
    runtime: Path | None = None  # the package or module that stands for `stubgen.ffi`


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


# What each table may hold. A list holds strings, and one string may stand for a list.
_SETTINGS = {"paths": list, "schemas": str, "checksum": bool, "packages": dict, "dumps": dict}
_PACKAGE_SETTINGS = {"schemas": list, "prefix": str, "runtime": str}
_DUMP_SETTINGS = {field.replace("_", "-"): list for field in Dump._fields} | {"docs": bool}
_KINDS = {
    str: "a string",
    bool: "true or false, without quotes",
    dict: "a table",
    list: "a list of strings",
}


class Config(NamedTuple):
    """A project's settings, with the defaults filled in. All paths are absolute."""

    path: Path  # of pyproject.toml, which need not exist
    source: bytes | None
    present: bool  # whether it has a [tool.stubgen] table
    paths: tuple[Path, ...]
    schemas: Path
    checksum: bool
    packages: Mapping[Path, PackageSettings]
    dumps: Mapping[Path, Dump]

    @property
    def root(self) -> Path:
        return self.path.parent

    def problem(self, key: Keys, cause: str, remedy: str) -> Problem:
        """A problem at the line of a key below ``[tool]``."""
        return Problem(self.path, _line(self.source or b"", key), cause, remedy)


def find_pyproject(start: Path) -> Path | None:
    """The nearest pyproject.toml in or above a folder."""
    start = start.resolve()
    candidates = (folder / "pyproject.toml" for folder in (start, *start.parents))
    return next((path for path in candidates if os.path.isfile(path)), None)


def load_config(start: Path = Path()) -> Config:
    """The configuration in or above a folder; with none, the defaults for a project there."""
    if path := find_pyproject(start):
        return _parse(path, _read(path))
    return _parse(start.resolve() / "pyproject.toml", None)


def black_settings(folder: Path) -> dict[str, Any]:
    """The ``[tool.black]`` table that black would use in a folder, with hyphens in its keys."""
    for parent in (folder, *folder.parents):
        path = parent / "pyproject.toml"
        source = _read(path) if os.path.isfile(path) else b""
        table = _tools(path, source).get("black")
        if isinstance(table, dict):
            settings = {key.replace("_", "-"): value for key, value in table.items()}
            if not re.fullmatch(r"[0-9]{1,9}", str(settings.get("line-length", 1))):
                cause = "black's line-length is not a whole number"
                raise StubgenError(Problem(path, _line(source, ("black",)), cause, "correct it"))
            return settings
        if os.path.exists(parent / ".git"):
            break
    return {}


def _line(source: bytes, key: Keys) -> int:
    return line_of(toml_positions(source.decode("utf-8-sig")))(("tool", *key))


def _read(path: Path) -> bytes:
    return read_within(path, MAX_BYTES, "move the bulk of it elsewhere")


def record(
    config: Config, packages: Mapping[Path, PackageSettings] = {}, dumps: Mapping[Path, Dump] = {}
) -> Change:
    """The change to pyproject.toml that adds or updates these tables and keeps every other byte.

    Relative paths, in the keys and in a dump, count from the working directory.
    """

    def relative(path: str | Path) -> str:
        return os.path.relpath(_located(Path.cwd(), path), config.root)

    tables: dict[tuple[str, ...], dict[str, Any]] = {}
    if not config.present and packages:
        tables[()] = {"paths": [*map(relative, packages)]}
    for folder, package in packages.items():
        tables["packages", relative(folder)] = {
            "schemas": package.schemas,
            "prefix": package.prefix,
        }
    for output, dump in dumps.items():
        values = zip(_DUMP_SETTINGS, _with_paths(dump, relative), Dump(), strict=True)
        tables["dumps", relative(output)] = {
            name: None if value == default else value for name, value, default in values
        }

    source = config.source or b""
    text = source.decode("utf-8-sig")
    bom = source[: len(source) - len(text.encode())]
    for table, settings in tables.items():
        key = ("tool", "stubgen", *table)
        try:
            text = with_settings(text, key, settings)
        except ValueError:
            cause = "cannot change a table that is written inline or with dotted keys"
            remedy = f"give the table a header of its own, [{label(key)}]"
            raise StubgenError(config.problem(key[1:], cause, remedy)) from None
    return Change(config.path, config.source, bom + text.encode())


def with_settings(text: str, table: tuple[str, ...], settings: Mapping[str, Any]) -> str:
    """TOML text with these keys of one table set, or removed where the value is None.

    Raises ValueError if the table has no header of its own and cannot be given one.
    """
    import tomlkit  # only the commands that edit the file pay for it

    held = functools.reduce(lambda outer, name: outer.get(name, {}), table, tomllib.loads(text))
    wanted = {name: list(v) if isinstance(v, tuple) else v for name, v in settings.items()}
    wanted = {name: value for name, value in wanted.items() if value != held.get(name)}
    if not wanted:
        return text
    newline = "\r\n" if "\r\n" in text else "\n"
    if text and not text.endswith("\n"):
        text += newline
    # Given a whole file, tomlkit would regroup tables that stand apart, so it sees only this one.
    above, own, below = _split_at_table(text, table)
    if not own:
        above += newline if text and text.split("\n")[-2].strip() else ""
        own = f"[{tomlkit.key(table).as_string()}]\n"
    elif not own.lstrip().startswith("["):
        raise ValueError("the table has no header")
    document = tomlkit.parse(own.replace("\r\n", "\n"))
    edited: Any = functools.reduce(operator.getitem, table, document)
    for name, value in wanted.items():
        if value is None:
            del edited[name]
        else:
            edited[name] = value
            if isinstance(value, list) and len(f"{name} = {edited[name].as_string()}") > 100:
                edited[name].multiline(True)
    text = above + document.as_string().replace("\n", newline) + below
    tomllib.loads(text)  # fails if the new table's parent is written inline
    return text


def _split_at_table(text: str, table: Keys) -> tuple[str, str, str]:
    """The text above a table, the table, and the text below it, which gets any closing comments."""
    positions = list(toml_positions(text))
    own = [line for keys, line in positions if keys == table]
    if not own:
        return text, "", ""
    lines = re.findall(r".*\n", text)
    end = min(
        (line - 1 for keys, line in positions if line > own[-1] and keys[: len(table)] != table),
        default=len(lines),
    )
    while lines[end - 1].lstrip()[:1] in ("", "#"):
        end -= 1
    return "".join(lines[: own[0] - 1]), "".join(lines[own[0] - 1 : end]), "".join(lines[end:])


def _with_paths(dump: Dump, convert: Callable[[str], object]) -> Dump:
    """The dump with each of its paths converted. ``PACKAGE:NAME`` is no path."""
    changed: dict[str, Any] = {
        name: tuple(i if _IN_PACKAGE.match(i) else str(convert(i)) for i in getattr(dump, name))
        for name in ("libs", "sources", "headers", "include_dirs")
    }
    return dump._replace(**changed)


def _located(root: Path, path: str | Path) -> Path:
    """An absolute path. A link to a file is kept, since its target may carry a version number."""
    full = root / path
    return full.resolve() if os.path.isdir(full) else full.parent.resolve() / full.name


def _parse(path: Path, source: bytes | None) -> Config:
    tools = _tools(path, source or b"")
    root = path.parent
    config = Config(path, source, "stubgen" in tools, (), root, False, {}, {})
    problems: list[Problem] = []

    def read(data: Any, known: Mapping[str, type], *key: str) -> dict[str, Any]:
        return _valid_settings(config, ("stubgen", *key), data, known, problems)

    settings = read(tools.get("stubgen", {}), _SETTINGS)
    packages = {}
    for name, table in settings.get("packages", {}).items():
        folder, values = (root / name).resolve(), read(table, _PACKAGE_SETTINGS, "packages", name)
        if "runtime" in values:
            values["runtime"] = _located(root, values["runtime"])
            if cause := _why_unreachable(values["runtime"], folder):
                remedy = "name a package folder or a .py file in the same top-level package"
                problems.append(
                    config.problem(("stubgen", "packages", name, "runtime"), cause, remedy)
                )
        packages[folder] = PackageSettings(**values)
    dumps = {}
    for name, table in settings.get("dumps", {}).items():
        dump = Dump(**read(table, _DUMP_SETTINGS, "dumps", name))
        dumps[_located(root, name)] = _with_paths(dump, lambda path: _located(root, path))
    raise_any(problems)
    paths = [_located(root, name) for name in settings.get("paths", ["."])]
    return config._replace(
        paths=tuple(dict.fromkeys([*paths, *packages])),
        schemas=(root / (settings.get("schemas") or "schemas")).resolve(),
        checksum=settings.get("checksum", False),
        packages=packages,
        dumps=dumps,
    )


def _why_unreachable(runtime: Path, package: Path) -> str:
    """Why the package cannot import its run time by a relative name; nothing if it can."""
    if not (os.path.isdir(runtime) or (runtime.suffix == ".py" and os.path.isfile(runtime))):
        return f"the run time {runtime.name!r} is no folder or Python file"
    shared = Path(os.path.commonpath([runtime, package]))
    is_linked = shared == package or os.path.isfile(shared / "__init__.py")
    parts = (
        runtime.parent.joinpath(runtime.name.removesuffix(".py")).relative_to(shared.parent).parts
    )
    if not is_linked or not all(p.isidentifier() and not keyword.iskeyword(p) for p in parts):
        return f"no relative import reaches the run time {runtime.name!r}"
    return ""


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


def _valid_settings(
    config: Config, key: Keys, table: Any, known: Mapping[str, type], problems: list[Problem]
) -> dict[str, Any]:
    """A table's settings, with underscores in their names. Faulty ones go to ``problems``."""
    if not isinstance(table, dict):
        remedy = f"write it as [tool.{label(key)}]"
        problems.append(config.problem(key, f"{key[-1]!r} is not a table", remedy))
        return {}
    valid = {}
    for name, value in table.items():
        kind = known.get(name)
        items = value if kind is list and isinstance(value, list) else [value]
        if kind is None:
            cause = f"unknown setting {name!r}"
            remedy = f"{did_you_mean(name.lower(), known)}use one of {', '.join(known)}"
        elif all(
            isinstance(i, str if kind is list else kind) and "\0" not in str(i) for i in items
        ):
            valid[name.replace("-", "_")] = tuple(items) if kind is list else value
            continue
        else:
            cause, remedy = f"{name!r} cannot be {value!r}", f"make it {_KINDS[kind]}"
        problems.append(config.problem((*key, name), cause, remedy))
    return valid
