"""The JSON Schemas that are published for editors. Run this module to write them anew."""

from __future__ import annotations

from stubgen.schema.c.json_form import HEADER, TYPE_DEFINITIONS
from stubgen.schema.catalog import BUILTIN
from stubgen.schema.forms.description import DUMP, OVERLAY
from stubgen.schema.forms.json_writer import json_text
from stubgen.schema.forms.kinds import (
    Kind,
    either,
)
from stubgen.schema.forms.positions import Keys


def published() -> dict[str, str]:
    """The text of each, by its file name."""
    dump = either(DUMP, HEADER)
    dump = dump._replace(definitions={**dump.definitions, **TYPE_DEFINITIONS})
    return {
        "dump.schema.json": _text("A schema, as ffi-stubgen dumps it", dump),
        "overlay.schema.json": _text("A hand-written ffi-stubgen overlay", OVERLAY),
    }


def _text(title: str, kind: Kind) -> str:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Written by `python -m stubgen.schema.json_schemas`. Do not edit.",
        "title": title,
        **kind.schema,
        "$defs": kind.definitions,
    }
    return json_text(schema, _is_spread) + "\n"


def _is_spread(keys: Keys) -> bool:
    return keys in ((), ("$defs",)) or keys[2:] == ("properties",)


if __name__ == "__main__":
    for name, text in published().items():
        BUILTIN.with_name(name).write_bytes(text.encode())
