"""The schema of what sources export, made with no library: each source stands for its builds."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from stubgen.readers.cpp.findings import Findings
from stubgen.schema.model import Function, Library, Schema


def schemas_of_sources(found: Findings) -> list[tuple[Schema, Findings]]:
    """For each source that exports something: the exports' names, and what is known of them."""
    exports = {
        file: sorted(entry.name for entry in own.entries if entry.kind == "export")
        for file, own in found.by_source.items()
    }
    schemas = []
    for file, name in library_names(exports).items():
        if functions := tuple(Function(export, library=name) for export in exports[file]):
            schema = Schema({name: Library(name, exports=functions)}, {}, {})
            schemas.append((schema, found.by_source[file]))
    return schemas


def library_names(files: Collection[Path]) -> dict[Path, str]:
    """A source's stem or, if another has the same, as much of its path as tells them apart."""
    names = {file: file.stem for file in sorted(files)}
    for stem, count in Counter(names.values()).items():
        alike = [file for file in files if file.stem == stem] if count > 1 else []
        for file in alike:
            below = os.path.relpath(file, os.path.commonpath(alike))
            names[file] = below.replace(os.sep, "_").replace(".", "_")
    return names
