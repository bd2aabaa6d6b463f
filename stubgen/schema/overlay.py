"""Applies a hand-written TOML overlay: what reflection lacks, and whole declarations."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from stubgen.problems import did_you_mean, display_path
from stubgen.schema import model
from stubgen.schema.draft import Draft
from stubgen.schema.forms import json_reader, values
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.source import Shape, Source, brief
from stubgen.schema.forms.type_text import VALUE_TYPES, format_type

_NAMING: Shape = {"rename": str, "skip": bool}
_MEMBER_TABLES: Shape = {"fields": dict, "methods": dict, "entries": dict}  # a dump has lists
EXPORT: Shape = {**json_reader.CALLABLE, **_NAMING, "declare": bool, "plugins": list}
FUNCTION: Shape = {**EXPORT, "library": str, "lookup": str}
METHOD: Shape = {**json_reader.CALLABLE, **_NAMING, "static": bool, "overloads": dict}
CONSTRUCTOR: Shape = {**json_reader.CONSTRUCTOR, "overloads": dict}  # a dump has lists
OVERLOAD, PARAM = json_reader.OVERLOAD, json_reader.PARAM
ENTRY: Shape = {"value": int, **_NAMING}
FIELD: Shape = {
    **{key: kind for key, kind in json_reader.FIELD.items() if key not in ("name", "metadata")},
    **_NAMING,
}
TYPE: Shape = {**json_reader.TYPE, **_NAMING, "declare": bool, **_MEMBER_TABLES}
LIBRARY: Shape = {**json_reader.LIBRARY, "plugins": list, "optional": bool}
del LIBRARY["platform"]  # only a dump can know it
FILE: Shape = {"format": int, "libraries": dict, "types": dict, "functions": dict}

# What a dump knows better than an overlay, which may state these only where the dump does not.
_MEASURED = frozenset(
    {"parent", "size", "final", "kind", "static", "value"}
    | {"offset", "alignment", "signed", "writable", "init", "kw_only"}
)
# Unless a field is a whole Any, these are stored as they are and all else as a reference.
_UNBOXED = frozenset({"int", "float", "bool", "void*", "DataType", "Device"})
_ANY_SIZE = 16
_PYTHON_SPELLINGS = {
    "str": "ffi.String",
    "bytes": "ffi.Bytes",
    "list": "ffi.Array",
    "dict": "ffi.Map",
    "Callable": "ffi.Function",
}

Table = dict[str, Any]
_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)


def apply_overlays(draft: Draft, sources: Iterable[Source]) -> None:
    """Change the draft. Faults go to each source's `problems`."""
    set_so_far: dict[Keys, tuple[Any, Source]] = {}
    overlays = [_Overlay(draft, source, set_so_far) for source in sources]
    for overlay in overlays:
        overlay.apply()
    for overlay in overlays if draft.complete else ():
        overlay.check_type_names()
        overlay.check_plugin_names()


class _Overlay:
    def __init__(self, draft: Draft, source: Source, set_so_far: dict[Keys, tuple[Any, Source]]):
        self._draft = draft
        self._source = source
        self._set_so_far = set_so_far  # by any overlay, to find two that disagree
        self._types_written: list[tuple[model.TypeRef, Keys]] = []
        self._plugins_written: list[tuple[str, Keys]] = []

    def apply(self) -> None:
        data = self._source.table(self._source.data, FILE, ())
        for name, value in data.get("libraries", {}).items():
            self._library(name, value)
        for name, value in data.get("functions", {}).items():
            self._global(name, value)
        for key, value in data.get("types", {}).items():
            self._type(key, value)

    def check_type_names(self) -> None:
        """A library may use names of its own, but here an unknown one is a typing mistake."""
        known = VALUE_TYPES | self._draft.types.keys()
        pending = self._types_written[::-1]
        while pending:
            (name, args), keys = pending.pop()
            pending += [(argument, keys) for argument in reversed(args)]
            if name not in known and not name.isdecimal():  # the length of a std::array
                meant = _PYTHON_SPELLINGS.get(name, f"ffi.{name}")
                remedy = did_you_mean(meant if meant in known else name, known)
                remedy += "declare the type, or write 'Any'"
                if "|" in name:
                    remedy = "write a union as 'Optional[A]' or 'Variant[A, B]'"
                self._source.report(keys, f"no schema has the type {name!r}", remedy)

    def check_plugin_names(self) -> None:
        libraries = self._draft.libraries
        for name, keys in self._plugins_written:
            if name not in libraries:
                remedy = f"{did_you_mean(name, libraries)}give its location under [libraries]"
                self._source.report(keys, f"unknown library {name!r}", remedy)

    def _read_type(self, text: str, keys: Keys) -> model.TypeRef:
        self._types_written.append((found := values.read_type(self._source, text, keys), keys))
        return found

    def _table(self, value: Any, shape: Shape, keys: Keys, known: object = None) -> Table:
        """The valid settings of a table about something new or, if given, something `known`."""
        table = self._source.table(value, shape, keys)
        table.pop("declare", None)
        for name, setting in list(table.items()):
            place = (*keys, name)
            earlier, other = self._set_so_far.setdefault(place, (setting, self._source))
            fact = getattr(known, name, None) if name in _MEASURED else None
            if fact is not None and fact != setting:
                cause = f"{label(place)} is {brief(setting)}, but the schema says {brief(fact)}"
                self._source.report(place, cause, "remove it: an overlay cannot change that")
                del table[name]
            elif name == "rename" and (not setting.isidentifier() or keyword.iskeyword(setting)):
                cause = f"{brief(setting)} cannot be a name in Python"
                self._source.report(place, cause, "choose an identifier that is not a keyword")
            elif other is not self._source and setting != earlier and shape[name] is not dict:
                there = f"{display_path(other.path)}:{other.line(place)}"
                cause = f"two overlays disagree on {label(place)}: see {there}"
                self._source.report(place, cause, "keep one of the two")
        for name in [name for name in table if name in values.READERS]:
            table[name] = values.READERS[name](self._source, table[name], (*keys, name))
        if "type" in table:
            self._types_written.append((table["type"], (*keys, "type")))
        self._plugins_written += [(name, (*keys, "plugins")) for name in table.get("plugins", ())]
        libraries = self._draft.libraries
        if "library" in table and table["library"] not in libraries and self._draft.complete:
            name = table.pop("library")
            remedy = f"{did_you_mean(name, libraries)}give its location under [libraries]"
            self._source.report((*keys, "library"), f"unknown library {name!r}", remedy)
        return table

    def _report_unmatched(self, keys: Keys, known: Iterable[str], remedy: str) -> None:
        if self._draft.complete:
            hint = did_you_mean(str(keys[-1]), known)
            self._source.report(keys, f"{label(keys)} matches nothing", hint + remedy)

    def _applies(self, value: Any, shape: Shape, known: dict[str, Any], keys: Keys) -> bool:
        """Whether a table is about a known entry or declares a new one."""
        if not self._source.holds(value, dict, keys):
            return False
        if keys[-1] in known:
            return True
        if value.get("declare") is True:
            self._draft.origins[keys] = [self._source]
            return True
        remedy = "remove it, or add `declare = true` to bind what no dump has"
        if any(name.startswith(f"{keys[-1]}.") for name in known):
            remedy = "write a name that holds a dot in quotes"
        else:
            self._source.table(value, shape, keys)
        self._report_unmatched(keys, known, remedy)
        return False

    def _library(self, name: str, value: Any) -> None:
        keys = ("libraries", name)
        table = self._table(value, LIBRARY, keys)
        library = self._draft.libraries.get(name)
        if "location" in table:
            library = (library or model.Library(name, ""))._replace(location=table["location"])
        if library is None:
            self._report_unmatched(keys, self._draft.libraries, "give its `location`")
            return
        origins = self._draft.origins.setdefault(keys, [])
        origins.insert(0 if "needs" in table else len(origins), self._source)
        needs = library.needs + table.get("needs", ())
        exports = {export.name: export for export in library.exports}
        for symbol, export in table.get("exports", {}).items():
            below = (*keys, "exports", symbol)
            if self._applies(export, EXPORT, exports, below):
                known = exports.get(symbol, model.Function(symbol, library=name))
                exports[symbol] = self._callable(known, self._table(export, EXPORT, below), below)
        self._draft.libraries[name] = library._replace(
            needs=tuple(dict.fromkeys(needs)),
            exports=tuple(exports.values()),
            plugins=table.get("plugins", library.plugins),
            optional=table.get("optional", library.optional),
        )

    def _global(self, name: str, value: Any) -> None:
        keys = ("functions", name)
        functions = self._draft.functions
        if self._applies(value, FUNCTION, functions, keys):
            table = self._table(value, FUNCTION, keys)
            functions[name] = self._callable(functions.get(name, model.Function(name)), table, keys)

    def _callable(self, item: _Callable, table: Table, keys: Keys) -> _Callable:
        signature = self._signature(item.signature, table, keys)
        return item._replace(signature=signature, **table)

    def _overloadable(
        self, item: _Overloadable, table: Table, keys: Keys, declares: bool
    ) -> _Overloadable:
        """A method or constructor. Its `overloads` are keyed by their parameters' types."""
        overloads: list[model.Overload] = list(item.overloads)
        if item.signature and "overloads" in table:
            overloads = [model.Overload(item.signature, item.doc)]
        for text, value in table.pop("overloads", {}).items():
            place = (*keys, "overloads", text)
            types = self._read_type(f"Tuple[{text}]", place).args if text.strip() else ()
            if declares:
                params = tuple(map(model.Param, types))
                overloads.append(model.Overload(model.Signature(params, model.ANY)))
            known = [*map(_types_of, overloads if declares else item.overloads or overloads)]
            if types not in known:
                choices = [", ".join(map(format_type, each)) for each in known]
                remedy = f"use one of {', '.join(map(brief, choices))}" if known else "remove it"
                self._report_unmatched(place, (), remedy)
            for index in (index for index, each in enumerate(known) if each == types):
                changes = self._table(value, OVERLOAD, place)
                overloads[index] = self._overload(overloads[index], changes, place)
        if len(overloads) < 2:
            only = overloads[0]._asdict() if overloads else {}
            return self._callable(item._replace(**only), table, keys)
        # An overlay that was written when only the last overload was dumped speaks of that one.
        if changes := {k: table.pop(k) for k in ("params", "returns", "defaults") if k in table}:
            overloads[-1] = self._overload(overloads[-1], changes, keys)
        return item._replace(overloads=tuple(overloads), **table)

    def _overload(self, known: model.Overload, table: Table, keys: Keys) -> model.Overload:
        signature = self._signature(known.signature, table, keys) or known.signature
        return known._replace(signature=signature, **table)

    def _signature(
        self, known: model.Signature | None, table: Table, keys: Keys
    ) -> model.Signature | None:
        """The signature as a table changes it. The settings for it are taken out of the table."""
        texts, returns = table.pop("params", None), table.pop("returns", None)
        defaults = table.pop("defaults", None)
        if texts is not None:
            params = self._params(known, texts, (*keys, "params"))
        elif known is not None:
            params = known.params
        else:
            if returns is not None or defaults is not None:
                remedy = "list them in `params`, which is [] for none"
                self._source.report(keys, f"the parameters of {label(keys)} are unknown", remedy)
            return None
        if defaults:
            params = values.with_defaults(self._source, params, defaults, (*keys, "defaults"))
        if returns is None:
            return model.Signature(params, known.returns if known else model.ANY)
        return model.Signature(params, self._read_type(returns, (*keys, "returns")))

    def _params(
        self, known: model.Signature | None, texts: list[Any], keys: Keys
    ) -> tuple[model.Param, ...]:
        if known is not None and len(texts) != len(known.params):
            count = len(known.params)
            cause = f"{label(keys)} lists {len(texts)} parameters, but there are {count}"
            self._source.report(keys, cause, "list each once, leaving out a method's receiver")
            return known.params
        params: dict[str | int, model.Param] = {}
        for index, text in enumerate(texts):
            place = (*keys, index)
            if known is not None and isinstance(text, str) and text.strip().isidentifier():
                param = known.params[index]._replace(name=text.strip())
            elif known is not None and isinstance(text, dict) and "type" not in text:
                param = values.changed_param(self._source, known.params[index], text, place)
            else:
                reported = len(self._source.problems)
                param = values.read_param(self._source, text, place)
                if param.name is None and len(self._source.problems) == reported:
                    cause = f"the parameter {brief(text)} needs both a name and a type"
                    self._source.report(place, cause, "write it as 'name: type'")
                else:
                    self._types_written.append((param.type, place))
                if known is not None and param.width is None:
                    param = param._replace(width=known.params[index].width)
            if param.name in params:
                self._source.report(place, f"two parameters are named {param.name!r}", "rename one")
            params[index if param.name is None or param.name in params else param.name] = param
        return tuple(params.values())

    def _type(self, key: str, value: Any) -> None:
        keys = ("types", key)
        if not self._applies(value, TYPE, self._draft.types, keys):
            return
        known = self._draft.types.get(key)
        item = known or model.ObjectType(key)
        table = self._table(value, TYPE, keys, known)
        changes: dict[str, Callable[[Any, Any, Keys], Any]]
        changes = {"fields": self._field, "methods": self._method, "entries": self._entry}
        for group, change in changes.items():
            members = list(getattr(item, group))
            names = [member.name for member in members]
            for name, member in table.get(group, {}).items():
                if known is None:
                    members.append(change(None, member, (*keys, group, name)))
                elif name in names:
                    at = names.index(name)
                    # Of two methods with one name, `static` can pick the second.
                    if names.count(name) > 1 and group == "methods" and isinstance(member, dict):
                        at += member.get("static") == (not members[at].static)
                    members[at] = change(members[at], member, (*keys, group, name))
                else:
                    remedy = "remove it, or move it to the ancestor that has it"
                    self._report_unmatched((*keys, group, name), names, remedy)
            table[group] = tuple(members)
        if "constructor" in table:
            table["constructor"] = self._constructor(item, table["constructor"], known is None)
        if "accepts" in table:
            table["accepts"] = tuple(
                self._read_type(text, (*keys, "accepts", index))
                for index, text in enumerate(table["accepts"])
                if self._source.holds(text, str, (*keys, "accepts", index))
            )
        self._draft.types[key] = item._replace(**table)

    def _field(self, known: model.Field | None, value: Any, keys: Keys) -> model.Field:
        table = self._table(value, FIELD, keys, known)
        field = known or model.Field(str(keys[-1]), model.ANY)
        if "type" in table:
            names = {field.type.name, table["type"].name}
            if known and known.size != _ANY_SIZE and len(names) > 1 and names & _UNBOXED:
                cause = f"the field is stored as {field.type.name}, not as {table['type'].name}"
                self._source.report((*keys, "type"), cause, "give a type that is stored alike")
        return field._replace(**table)

    def _method(self, known: model.Method | None, value: Any, keys: Keys) -> model.Method:
        table = self._table(value, METHOD, keys, known)
        return self._overloadable(known or model.Method(str(keys[-1])), table, keys, known is None)

    def _entry(self, known: model.EnumEntry | None, value: Any, keys: Keys) -> model.EnumEntry:
        table = self._table(value, ENTRY, keys, known)
        if known is None and isinstance(value, dict) and "value" not in value:
            self._source.report(keys, f"{label(keys)} has no 'value'")
        return (known or model.EnumEntry(str(keys[-1]), 0))._replace(**table)

    def _constructor(
        self, item: model.ObjectType, value: Table, declares: bool
    ) -> model.Constructor | None:
        keys = ("types", item.key, "constructor")
        function = self._draft.functions.get(item.key)
        if function is not None:  # it is the constructor, so the two stay alike
            table = self._table(value, json_reader.CALLABLE, keys)
            self._draft.functions[item.key] = self._callable(function, table, keys)
            return item.constructor
        if item.constructor is None and not declares:
            self._report_unmatched(keys, (), "remove it: the type has no constructor")
            return None
        table = self._table(value, CONSTRUCTOR, keys, item.constructor)
        constructor = item.constructor or model.Constructor("explicit")
        constructor = self._overloadable(constructor, table, keys, item.constructor is None)
        if constructor.incomplete and constructor.kind != "automatic":
            cause = "only an automatic constructor can be incomplete"
            self._source.report((*keys, "incomplete"), cause, "remove it")
        if constructor.kind == "automatic" and model.signatures_of(constructor):
            cause = "an automatic constructor takes its parameters from the fields"
            self._source.report(keys, cause, "rename or narrow the fields instead")
        return constructor


def _types_of(overload: model.Overload) -> tuple[model.TypeRef, ...]:
    return tuple(param.type for param in overload.signature.params)
