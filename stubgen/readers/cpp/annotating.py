"""Add to a schema what only C++ sources know: names, docs, defaults, enums, widths and types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from stubgen.readers.coverage import CONSTRUCTOR, Entry
from stubgen.readers.cpp.contracts import WrongContract, misplaced, refuse_to_drop, with_contract
from stubgen.readers.cpp.description import Description, Enum, Parameter, agreed
from stubgen.readers.cpp.enum_keys import enum_keys
from stubgen.readers.cpp.findings import Findings
from stubgen.schema import model, vocabulary
from stubgen.schema.contracts.faults import contract_faults
from stubgen.schema.contracts.notation import EXAMPLE
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.widths import count_integers, suits

_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor, model.Overload)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)
_CANNOT_WARN = "only a callable with a signature can warn"
_WHERE_TO_DESCRIBE = f"it is read only in backticks right after the name, as {EXAMPLE}"


def annotate(
    schema: model.Schema, found: Findings, dropped: list[str] | None = None
) -> model.Schema:
    """What the schema says already is kept. ``dropped`` gets a line for all that is left out."""
    annotator = _Annotator(schema, found, [] if dropped is None else dropped)
    schema = schema._replace(
        libraries={
            name: library._replace(exports=tuple(map(annotator.export, library.exports)))
            for name, library in schema.libraries.items()
        },
        types={key: annotator.type(item) for key, item in schema.types.items()},
        functions={
            name: annotator.described(item, Entry("function", name))
            for name, item in schema.functions.items()
        },
        enums=annotator.enums,
    )
    if faults := [
        *contract_faults(schema.libraries.values(), schema.types.values(), schema.functions)
    ]:
        raise WrongContract(*dict.fromkeys(faults))
    return schema


def partly_typed(schema: model.Schema, found: Findings) -> dict[Entry, str]:
    """The exports without metadata for which the sources give only some of the types, and why."""
    causes = {}
    for library in schema.libraries.values():
        for entry in (Entry("export", f.name) for f in library.exports if f.signature is None):
            params, _, returns, is_cut, cause, *_ = found.description(entry)
            if params is not None and not is_cut and not (returns and all(p.type for p in params)):
                causes[entry] = found.cause(entry) if cause else "the reader does not know the type"
    return causes


class _Annotator:
    def __init__(self, schema: model.Schema, found: Findings, dropped: list[str]) -> None:
        self._found, self._dropped = found, dropped
        self._keys = enum_keys(schema, found)
        self.enums = dict(schema.enums)  # grows by those that are used

    def type(self, item: model.ObjectType) -> model.ObjectType:
        constructor, entry = item.constructor, Entry("type", item.key)
        if constructor and constructor.kind == "function":
            constructor = self.described(constructor, Entry("function", item.key))
        elif constructor and constructor.kind == "explicit":
            constructor = self._member(constructor, Entry("method", CONSTRUCTOR, item.key))
        fields = (self._field(f, Entry("field", f.name, item.key)) for f in item.fields)
        methods = (
            self._member(m, Entry("static" if m.static else "method", m.name, item.key))
            for m in item.methods
        )
        known = self._found.description(entry)
        self._drop_deprecation(entry, known)
        return item._replace(
            doc=item.doc or known.doc,
            fields=tuple(fields),
            methods=tuple(methods),
            constructor=constructor,
        )

    def export(self, function: model.Function) -> model.Function:
        """A library built without metadata has no types to give, but the source has."""
        entry = Entry("export", function.name)
        known = self._found.description(entry)
        if function.signature is None and known.params is not None and not known.is_cut:
            params = tuple(model.Param(param.type or model.ANY) for param in known.params)
            function = function._replace(
                signature=model.Signature(params, known.returns or model.ANY)
            )
        return self.described(function, entry)

    def described(
        self, item: _Callable, entry: Entry, chosen: Description | None = None
    ) -> _Callable:
        known: Description = chosen or self._found.description(entry)
        signature = item.signature
        if signature is None or known.params is None:
            refuse_to_drop(known.contract, known.cause or "the parameters are unknown")
        if signature is None:
            self._drop_deprecation(entry, known)
            return item._replace(doc=item.doc or known.doc)
        count = len(signature.params)
        if not _fits(known, count):
            refuse_to_drop(known.contract, "the library was built from other sources", "rebuild it")
            return item
        stated: list[Parameter] = [*(known.params or ())]
        stated += [Parameter()] * (count - len(stated))
        params = [self._param(entry, at, p, stated[at]) for at, p in enumerate(signature.params)]
        signature = signature._replace(
            params=self._with_trailing_defaults(entry, params),
            result_enum=self._enum(entry, "the result", signature.returns, known),
            deprecated=known.deprecated,
        )
        if known.contract:
            signature = with_contract(signature, known.contract)
            for name in misplaced(signature, known.contract):
                self._drop(entry, f"the description of `{name}`", _WHERE_TO_DESCRIBE)
        return item._replace(signature=signature, doc=item.doc or known.doc)

    def _field(self, field: model.Field, entry: Entry) -> model.Field:
        known = self._found.description(entry)
        self._drop_deprecation(entry, known)
        # The library itself shows the width of a field that is just an integer.
        width = None if field.type.name == "int" else _suiting(known.width, field.type)
        enum = self._enum(entry, "the field", field.type, known)
        return field._replace(doc=field.doc or known.doc, width=field.width or width, enum=enum)

    def _member(self, item: _Overloadable, entry: Entry) -> _Overloadable:
        """Overloads are registered in the order in which they are written."""
        if not item.overloads:
            return self.described(item, entry)
        places = self._found.places(entry)
        written = list(places.values())
        counts = [len(overload.signature.params) for overload in item.overloads]
        is_one_file = len({place.file for place in places}) == 1
        if not (is_one_file and len(written) == len(counts) and all(map(_fits, written, counts))):
            # One that an error hides could be any of them.
            is_whole = len(written) >= len(counts) or not self._found.has_errors
            written = [agreed([w for w in written if is_whole and _fits(w, n)]) for n in counts]
        pairs = zip(item.overloads, map(_without_defaults, written), strict=True)
        return item._replace(overloads=tuple(self.described(o, entry, known) for o, known in pairs))

    def _param(self, entry: Entry, index: int, param: model.Param, known: Parameter) -> model.Param:
        """The library's own type decides whether a width, an enum or a default can be right."""
        name, default, cause = param.name or known.name, known.default, known.no_default
        subject = f"`{name}`" if name else f"parameter {index + 1}"
        if default and not name:
            default, cause = None, "the parameter has no name"
        elif default and not vocabulary.admits_default(param.type, default):
            default, cause = None, f"it is no {format_type(param.type)}"
        if cause and not (default or param.default):
            self._drop(entry, f"the default of {subject}", cause)
        return param._replace(
            name=name,
            width=param.width or _suiting(known.width, param.type),
            default=param.default or default,
            enum=self._enum(entry, subject, param.type, known),
        )

    def _enum(
        self, entry: Entry, subject: str, ref: model.TypeRef, known: Parameter | Description
    ) -> str | None:
        if known.enum and vocabulary.holds_enum(ref):
            return self._key(known.enum)
        cause = f"{format_type(ref)} takes plain integers" if known.enum else known.no_enum
        if cause and count_integers(ref):
            self._drop(entry, f"the enum of {subject}", cause)
        return None

    def _key(self, enum: Enum) -> str:
        key = self._keys[enum]
        self.enums[key] = model.source_enum(key, enum.entries, enum.doc)
        for name in enum.deprecated:
            self._drop(Entry("field", name, key), "[[deprecated]]", _CANNOT_WARN)
        return key

    def _with_trailing_defaults(
        self, entry: Entry, params: Sequence[model.Param]
    ) -> tuple[model.Param, ...]:
        last = max((index for index, param in enumerate(params) if not param.default), default=0)
        for param in (param for param in params[:last] if param.default):
            cause = "Python allows no default before a parameter without one"
            self._drop(entry, f"the default of `{param.name}`", cause)
        return (*(param._replace(default=None) for param in params[:last]), *params[last:])

    def _drop_deprecation(self, entry: Entry, known: Description) -> None:
        if known.deprecated is not None:
            self._drop(entry, "[[deprecated]]", _CANNOT_WARN)

    def _drop(self, entry: Entry, what: str, cause: str) -> None:
        self._dropped.append(f"{entry}: {what}: {cause}")


def _suiting(width: model.Width | None, ref: model.TypeRef) -> model.Width | None:
    return width if width and suits(width, ref) else None


def _fits(description: Description, count: int) -> bool:
    if description.params is None:
        return True
    return (
        len(description.params) <= count if description.is_cut else len(description.params) == count
    )


def _without_defaults(description: Description) -> Description:
    cause = "the library picks an overload by the arguments that are given"
    params = description.params and tuple(
        p._replace(default=None, no_default=p.only_named(cause).no_default)
        for p in description.params
    )
    return description._replace(params=params)
