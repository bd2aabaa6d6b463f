"""Comparing dumps from two platforms, whose compilers lay out the same class differently."""

from __future__ import annotations

import platform
from pathlib import Path

from stubgen.problems import StubgenError
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.forms.json_reader import read_schema
from stubgen.schema.model import Field, ObjectType, Schema


def this_platform() -> str | None:
    """As a dump names it, which is None for Linux on x86-64."""
    name = f"{platform.system()}-{platform.machine()}".lower()
    name = name.replace("darwin", "macos").replace("amd64", "x86_64")
    return None if name == "linux-x86_64" else name


def with_layouts_of(dumped: Schema, live: Schema) -> Schema:
    """`live` as the platform of `dumped` would have it, as far as `dumped` tells."""
    platforms = {library.platform for library in dumped.libraries.values()}
    if len(platforms) != 1 or platforms == {x.platform for x in live.libraries.values()}:
        return live
    (theirs,) = platforms
    libraries = {name: x._replace(platform=theirs) for name, x in live.libraries.items()}
    types = {key: _laid_out(dumped.types.get(key, item), item) for key, item in live.types.items()}
    return live._replace(libraries=libraries, types=types)


def keeping_platform(path: Path, live: Schema) -> Schema:
    """What a new dump is to say: it moves to this platform only for layouts that the old one lacks.

    So builds on several platforms do not keep rewriting one committed schema.
    """
    try:
        dumped = read_schema(source := DataFile(path))
    except StubgenError:  # there is no old dump, or it is damaged
        return live
    if source.problems:
        return live
    for key, item in live.types.items():
        if key not in dumped.types or _members(dumped.types[key]) != _members(item):
            return live
    return with_layouts_of(dumped, live)


def _members(item: ObjectType) -> object:
    return item.parent, [(field.name, field.type) for field in item.fields]


def _laid_out(dumped: ObjectType, live: ObjectType) -> ObjectType:
    known = {field.name: field for field in dumped.fields}
    fields = tuple(_placed(known.get(field.name, field), field) for field in live.fields)
    constructor = live.constructor
    if constructor and dumped.constructor:  # the hidden members are part of the layout
        constructor = constructor._replace(incomplete=dumped.constructor.incomplete)
    return live._replace(size=dumped.size, fields=fields, constructor=constructor)


def _placed(dumped: Field, live: Field) -> Field:
    # Even the sign may differ: that of `char`, and of an enum with no stated base.
    place = ("offset", "size", "alignment", "signed", "overlaps")
    return live._replace(**{name: getattr(dumped, name) for name in place})
