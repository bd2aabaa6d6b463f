"""What a move changes outside the package: the overlay and the list of dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from stubgen.blocks.writing import Change
from stubgen.problems import Problem
from stubgen.schema.catalog import Catalog
from stubgen.schema.model import Field, Param, signatures_of

_NULLABLE = """\
# Upstream's bindings passed None for any object, so callers may rely on that. To have it refused,
# delete this rule, and set `nullable = true` only where the library takes a null reference.
[[parameters]]
where.derives_from = "ffi.Object"
nullable = true
"""
_OURS = "ffi-stubgen"


def allow_none(catalog: Catalog, overlay: Path) -> Iterator[Change | Problem]:
    """A new overlay that lets None through as upstream did, and what to tell the maintainer."""
    slots = (slot for slot in _slots(catalog) if slot.nullable is None)
    if not any(slot.type.name in catalog.types for slot in slots):
        return
    if overlay.exists():
        cause = "the bindings refuse None for an object, which upstream's let through"
        yield Problem(overlay, 1, cause, "set `nullable = true` here wherever callers pass it")
    else:
        yield Change(overlay, None, _NULLABLE.encode())
        cause = "this new overlay lets None stand for any object, as upstream's bindings did"
        yield Problem(overlay, 1, cause, "delete its rule to have None refused")


def _slots(catalog: Catalog) -> Iterator[Param | Field]:
    types = [item for key, item in catalog.types.items() if key not in catalog.builtin]
    functions = [item for name, item in catalog.functions.items() if name not in catalog.builtin]
    members = [each for item in types for each in (*item.methods, item.constructor) if each]
    yield from (field for item in types for field in item.fields)
    for item in (*functions, *members):
        yield from (param for signature in signatures_of(item) for param in signature.params)


def with_dependency(change: Change) -> Change | Problem:
    """The change to a pyproject.toml with us among the dependencies, or why that cannot be."""
    source = change.after or b""
    text = source.decode("utf-8-sig")
    try:
        document = tomlkit.parse(text)
        project = document.get("project")
        if project is None or "dependencies" in project.get("dynamic", ()):
            cause = "the package now needs ffi-stubgen, but its dependencies are not listed here"
            return Problem(change.path, 1, cause, "add it to them, or run `migrate --bundle`")
        names = [re.split(r"[^\w.-]", each.strip())[0] for each in project.get("dependencies", ())]
        if _OURS in (re.sub(r"[-_.]+", "-", name).lower() for name in names):
            return change
        project.setdefault("dependencies", tomlkit.array()).append(_OURS)
    except (TOMLKitError, AttributeError, TypeError):
        cause = "cannot add ffi-stubgen to `project.dependencies`"
        return Problem(change.path, 1, cause, "make that a list of strings, and add it")
    new = tomlkit.dumps(document)
    if "\r\n" in text:
        new = re.sub(r"(?<!\r)\n", "\r\n", new)
    return change._replace(after=source[: len(source) - len(text.encode())] + new.encode())
