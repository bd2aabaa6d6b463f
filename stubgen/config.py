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

import tomlkit

from stubgen.blocks.walking import BUNDLE_FOLDER
from stubgen.blocks.writing import Change, read_within
from stubgen.problems import Problem, StubgenError, raise_any
from stubgen.schema.forms import kinds
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.positions import Keys, label, line_of, toml_positions

MAX_BYTES = 1 << 20
TENSOR_KINDS = ("caller", "ffi", "torch", "jax", "numpy")
_IN_PACKAGE = re.compile(r"(?![A-Za-z]:[/\\])[A-Za-z_][\w.]*:")  # but not a drive, as in C:\


class PackageSettings(NamedTuple):
    """``[tool.stubgen.packages.DIR]``. Without ``schemas`` it reads all in the folder."""

    schemas: tuple[str, ...] | None = None
    prefix: str | None = None
    runtime: Path | None = None  # the package or module that stands for `stubgen.ffi`
    tensors: str | None = None  # one of `TENSOR_KINDS`, by default the first
    bundle: bool = False  # whether `runtime` is a copy that `update` keeps in the package

    def bundled(self, package: Path) -> PackageSettings:
        """These settings for a package that carries its own run time."""
        return self._replace(runtime=package / BUNDLE_FOLDER / "ffi", bundle=True)

    @property
    def bundle_folder(self) -> Path | None:
        return self.runtime.parent if self.bundle and self.runtime else None

    @property
    def tensor_kind(self) -> str:
        return self.tensors or TENSOR_KINDS[0]

    @property
    def tensors_option(self) -> str:
        """The keyword argument that gives the run time this setting, unless it is the default."""
        return "" if self.tensor_kind == TENSOR_KINDS[0] else f'tensors="{self.tensors}"'


NO_SETTINGS = PackageSettings()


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
    defines: tuple[str, ...] = ()  # NAME or NAME=VALUE, as after a compiler's -D


def _without_nul(source: DataFile, text: str, keys: Keys) -> Any:
    if "\0" in text:
        source.report(keys, f"{label(keys)} holds a NUL character", "remove it")
        return kinds.INVALID
    return text


def _table(**members: kinds.Kind) -> kinds.Kind:
    """A table whose keys have hyphens in the file, and underscores here."""
    whole = kinds.table("", {name.replace("_", "-"): (kind, "") for name, kind in members.items()})
    return whole.then(lambda source, read, keys: {n.replace("-", "_"): read[n] for n in read})


_TEXT = kinds.TEXT.then(_without_nul)
_TEXTS = kinds.either(kinds.list_of(_TEXT), _TEXT.then(lambda source, text, keys: (text,)))
_PACKAGE = _table(schemas=_TEXTS, prefix=_TEXT, runtime=_TEXT, tensors=_TEXT, bundle=kinds.FLAG)
_DUMP = _table(**dict.fromkeys(Dump._fields, _TEXTS) | {"docs": kinds.FLAG})
_SETTINGS = _table(
    paths=_TEXTS,
    schemas=_TEXT,
    checksum=kinds.FLAG,
    packages=kinds.map_of(_PACKAGE),
    dumps=kinds.map_of(_DUMP),
)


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
        line = line_of(toml_positions((self.source or b"").decode("utf-8-sig")))
        return Problem(self.path, line(("tool", *key)), cause, remedy)


def project_folder(start: Path) -> Path:
    """The nearest folder with a pyproject.toml at or above ``start``, or else ``start``."""
    start = start.resolve()
    return next((f for f in (start, *start.parents) if os.path.isfile(f / "pyproject.toml")), start)


def load_config(start: Path = Path(), to_be_made: Path | None = None) -> Config:
    """The configuration in or above a folder; with none, the defaults for a project there.

    The package `to_be_made` need not exist.
    """
    root = project_folder(start)
    data, source, tools = _read(root)
    settings = _settings(source, tools)
    packages, dumps = {}, {}
    for name, table in settings.get("packages", {}).items():
        packages[(root / name).resolve()] = _package_settings(source, root, name, table, to_be_made)
    for name, table in settings.get("dumps", {}).items():
        dumps[_located(root, name)] = _with_paths(Dump(**table), lambda path: _located(root, path))
    raise_any(source.problems)
    named = [_located(root, name) for name in settings.get("paths", ["."])]
    paths = tuple(dict.fromkeys([*named, *packages]))
    schemas = (root / (settings.get("schemas") or "schemas")).resolve()
    checksum = settings.get("checksum", True)
    return Config(source.path, data, "stubgen" in tools, paths, schemas, checksum, packages, dumps)


def read_settings(root: Path) -> dict[str, Any]:
    """``[tool.stubgen]`` as it is written, without a look at the files that it names."""
    _, source, tools = _read(root)
    settings = _settings(source, tools)
    raise_any(source.problems)
    return settings


def _settings(source: DataFile, tools: dict[str, Any]) -> dict[str, Any]:
    settings: dict[str, Any] = _SETTINGS.read(source, tools.get("stubgen", {}), ("tool", "stubgen"))
    if settings is kinds.INVALID:
        raise StubgenError(*source.problems)
    return settings


def _package_settings(
    source: DataFile, root: Path, name: str, values: dict[str, Any], to_be_made: Path | None
) -> PackageSettings:
    folder, keys = (root / name).resolve(), ("tool", "stubgen", "packages", name)
    if "runtime" in values:
        values["runtime"] = _located(root, values["runtime"])
        if values.get("bundle"):
            cause = "`runtime` and `bundle` each say where the run time is"
            source.report((*keys, "runtime"), cause, "remove one of them")
        elif cause := _why_unreachable(values["runtime"], folder):
            remedy = "name a package folder or a .py file in the same top-level package"
            source.report((*keys, "runtime"), cause, remedy)
    if values.get("tensors", "caller") not in TENSOR_KINDS:
        cause = f"{values['tensors']!r} is no setting for tensors"
        remedy = 'use "caller" for the kind that went in, or fix it: "ffi", "torch", "jax", "numpy"'
        source.report((*keys, "tensors"), cause, remedy)
    package = PackageSettings(**values)
    if package.bundle and folder != to_be_made and not os.path.isfile(folder / "__init__.py"):
        cause = f"{name!r} has no __init__.py, so it is no package that can carry the run time"
        remedy = "add that file or run `init` again, or correct the table's name"
        source.report((*keys, "bundle"), cause, remedy)
    return package.bundled(folder) if package.bundle else package


def black_settings(folder: Path) -> dict[str, Any]:
    """The ``[tool.black]`` table that black would use in a folder, with hyphens in its keys."""
    for parent in (folder, *folder.parents):
        _, source, tools = _read(parent)
        if isinstance(table := tools.get("black"), dict):
            settings = {key.replace("_", "-"): value for key, value in table.items()}
            if not re.fullmatch(r"[0-9]{1,9}", str(settings.get("line-length", 1))):
                source.report(("tool", "black"), "black's line-length is not a whole number")
            raise_any(source.problems)
            return settings
        if os.path.exists(parent / ".git"):
            break
    return {}


def record(
    config: Config, packages: Mapping[Path, PackageSettings] = {}, dumps: Mapping[Path, Dump] = {}
) -> Change:
    """The change to pyproject.toml that adds or updates these tables and keeps every other byte.

    Relative paths, in the keys and in a dump, count from the working directory.
    """

    def relative(path: str | Path) -> str:
        return _spelled(_located(Path.cwd(), path), config.root)

    tables: dict[tuple[str, ...], dict[str, Any]] = {}
    if not config.present and packages:
        tables[()] = {"paths": [*map(relative, packages)]}
    for folder, package in packages.items():
        recorded = {
            "schemas": package.schemas,
            "prefix": package.prefix,
            "tensors": package.tensors,
            "bundle": package.bundle or None,
        }
        tables["packages", relative(folder)] = recorded
    for output, dump in dumps.items():
        values = zip(Dump._fields, _with_paths(dump, relative), Dump(), strict=True)
        tables["dumps", relative(output)] = {
            name.replace("_", "-"): None if value == default else value
            for name, value, default in values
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
    others = (line for keys, line in positions if keys[: len(table)] != table)
    end = next((line - 1 for line in others if line > own[-1]), len(lines))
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


def _spelled(path: Path, root: Path) -> str:
    """As the file records a path: relative, and with the slashes that every platform reads."""
    on_one_drive = path.drive.lower() == root.drive.lower()
    return Path(os.path.relpath(path, root) if on_one_drive else path).as_posix()


def _located(root: Path, path: str | Path) -> Path:
    """An absolute path. A link to a file is kept, since its target may carry a version number."""
    full = root / path
    return full.resolve() if os.path.isdir(full) else full.parent.resolve() / full.name


def _why_unreachable(runtime: Path, package: Path) -> str:
    """Why the package cannot import its run time by a relative name; nothing if it can."""
    if not (os.path.isdir(runtime) or (runtime.suffix == ".py" and os.path.isfile(runtime))):
        return f"the run time {runtime.name!r} is no folder or Python file"
    shared = Path(os.path.commonpath([runtime, package]))
    is_linked = shared == package or os.path.isfile(shared / "__init__.py")
    parts = str(runtime.relative_to(shared.parent)).removesuffix(".py").split(os.sep)
    if not is_linked or not all(p.isidentifier() and not keyword.iskeyword(p) for p in parts):
        return f"no relative import reaches the run time {runtime.name!r}"
    return ""


def _read(folder: Path) -> tuple[bytes | None, DataFile, dict[str, Any]]:
    """A folder's pyproject.toml: its bytes if it exists, parsed, and its ``[tool]`` table."""
    path, data = folder / "pyproject.toml", None
    if os.path.isfile(path):
        data = read_within(path, MAX_BYTES, "move the bulk of it elsewhere")
    try:
        source = DataFile(path, (data or b"").decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line, cause = error.object.count(b"\n", 0, error.start) + 1, "the file is not UTF-8 text"
        raise StubgenError(Problem(path, line, cause, "save it as UTF-8")) from None
    tools = source.data.get("tool")
    return data, source, tools if isinstance(tools, dict) else {}
