"""The one thing that a dump needs of the overlays: which export starts a library."""

from __future__ import annotations

from pathlib import Path

from stubgen.problems import StubgenError
from stubgen.schema.forms.data_file import DataFile


def initialisers_in(folder: Path) -> dict[str, str]:
    """By the library's name. What is wrong in an overlay is left for `update` to report."""
    found = {}
    for path in sorted(folder.glob("*.[tT][oO][mM][lL]")):
        try:
            libraries = DataFile(path).data.get("libraries", {})
        except StubgenError:
            continue
        for name, table in libraries.items() if isinstance(libraries, dict) else ():
            if isinstance(table, dict) and isinstance(table.get("initialiser"), str):
                found[name] = table["initialiser"]
    return found
