"""The report of what the sources did not give: parameter names, and the widths of integers."""

from __future__ import annotations

import os
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from stubgen.schema import model
from stubgen.schema.widths import lacks_width

CONSTRUCTOR = "__ffi_init__"
_MAX_CAUSES = 5
_MAX_NAMES = 4  # for each cause
_MAX_UNCHECKED = 40
_Callable = model.Function | model.Method | model.Constructor


class Entry(NamedTuple):
    """Something that a schema lists."""

    kind: Literal["function", "export", "type", "field", "method", "static"]
    name: str
    type_key: str = ""  # of a field or a method

    def __str__(self) -> str:
        name = "__init__" if self.name == CONSTRUCTOR else self.name
        return f"{self.type_key}.{name}" if self.type_key else name


def report(
    schema: model.Schema,
    cause_of: Callable[[Entry], str],
    partly_typed: Mapping[Entry, str],
    in_full: bool,
) -> list[str]:
    """The count, then the callables that lack a name or a type, grouped by the cause."""
    named = dict(_callables(schema))
    unnamed = {
        e: cause_of(e) or "the sources do not give all the names" for e in named if not named[e]
    }
    lines = [
        f"{len(named) - len(unnamed)} of {len(named)} callables have all their parameter names"
    ]
    lines += _grouped(unnamed, in_full)
    if partly_typed:
        lines += ["These exports have `Any` for some type:", *_grouped(partly_typed, in_full)]
    is_cut = not in_full and lines != report(schema, cause_of, partly_typed, in_full=True)
    return [*lines, "`dump --verbose` lists them all."] if is_cut else lines


def dropped_report(dropped: Iterable[str]) -> list[str]:
    here = os.path.join(os.getcwd(), "")
    lines = [f"  {line.replace(here, '')}" for line in sorted(set(dropped))]
    return ["The sources state these, but the schema leaves them out:", *lines] if lines else []


def unchecked_report(schema: model.Schema, in_full: bool) -> list[str]:
    """The callables and fields to which a wrong value can still get through."""
    untyped, too_wide = [], []
    for entry, item in callables_of(schema):
        signatures = model.signatures_of(item)
        if not signatures:
            untyped.append(entry)
        elif any(lacks_width(p.type, p.width) for each in signatures for p in each.params):
            too_wide.append(entry)
    for key, owner in schema.types.items():
        is_automatic = owner.constructor and owner.constructor.kind == "automatic"
        for field in owner.fields:
            is_set = not field.skip and (field.writable or (is_automatic and field.init))
            if is_set and field.type.name != "int" and lacks_width(field.type, field.width):
                too_wide.append(Entry("field", field.name, key))
    lines = []
    for entries, cause, remedy in (
        (too_wide, "may cut an integer short", "give --source, or `width` in an overlay"),
        (untyped, "pass on any argument, None too", "give their `params` in an overlay"),
    ):
        if names := sorted(set(map(str, entries))):
            shown = names if in_full else names[:_MAX_UNCHECKED]
            text = ", ".join(shown)
            if shown != names:
                text += f" and {len(names) - len(shown)} more, which `dump --verbose` lists"
            lines.append(f"These remain unchecked, and {cause}; {remedy}:")
            lines += (f"  {line}" for line in textwrap.wrap(text, 98, break_long_words=False))
    return lines


def callables_of(schema: model.Schema) -> Iterator[tuple[Entry, _Callable]]:
    """The callables that get a wrapper."""
    for library in schema.libraries.values():
        yield from ((Entry("export", item.name), item) for item in library.exports if not item.skip)
    for name, function in schema.functions.items():
        if not function.skip:
            yield Entry("function", name), function
    for key, item in schema.types.items():
        if not item.skip:
            if item.constructor and item.constructor.kind == "explicit":
                yield Entry("method", CONSTRUCTOR, key), item.constructor
            methods = (m for m in item.methods if not (m.skip or m.attachment))
            for method in methods:
                yield Entry("static" if method.static else "method", method.name, key), method


def _grouped(causes: Mapping[Entry, str], in_full: bool) -> Iterator[str]:
    by_cause: defaultdict[str, list[str]] = defaultdict(list)
    for entry in sorted(causes, key=str):
        by_cause[causes[entry]].append(str(entry))
    groups = sorted(by_cause.items(), key=lambda group: -len(group[1]))
    for cause, names in groups if in_full else groups[:_MAX_CAUSES]:
        shown = names if in_full else names[:_MAX_NAMES]
        more = f" and {len(names) - len(shown)} more" if shown != names else ""
        yield f"  {', '.join(shown)}{more}: {cause}"
    if not in_full and (others := sum(len(names) for _, names in groups[_MAX_CAUSES:])):
        yield f"  {others} more, for other causes"


def _callables(schema: model.Schema) -> Iterator[tuple[Entry, bool]]:
    """Each callable, and whether it has all its names."""
    for library in schema.libraries.values():
        yield from ((Entry("export", item.name), _is_named(item)) for item in library.exports)
    for name, function in schema.functions.items():
        made = schema.types[name].constructor if name in schema.types else None
        is_constructor = made is not None and made.kind == "function" and _is_named(made)
        yield Entry("function", name), is_constructor or _is_named(function)
    for key, item in schema.types.items():
        if item.constructor and item.constructor.kind == "explicit":
            yield Entry("method", CONSTRUCTOR, key), _is_named(item.constructor)
        for method in item.methods:
            entry = Entry("static" if method.static else "method", method.name, key)
            yield entry, _is_named(method)


def _is_named(item: _Callable) -> bool:
    signatures = model.signatures_of(item)
    return bool(signatures) and all(param.name for each in signatures for param in each.params)
