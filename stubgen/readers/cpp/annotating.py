"""Add to a schema what only C++ sources know: names, docs, defaults, widths and exports' types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from stubgen.problems import raise_any
from stubgen.readers.coverage import CONSTRUCTOR, Entry
from stubgen.readers.cpp.contracts import refuse_to_drop, with_contract
from stubgen.readers.cpp.description import Description, Parameter, agreed
from stubgen.readers.cpp.findings import Findings
from stubgen.schema import model
from stubgen.schema.contracts.faults import contract_faults
from stubgen.schema.vocabulary import admits
from stubgen.schema.widths import suits

_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor, model.Overload)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)


def annotate(schema: model.Schema, found: Findings) -> model.Schema:
    """What the schema says already is kept."""
    schema = schema._replace(
        libraries={
            name: library._replace(exports=tuple(_export(item, found) for item in library.exports))
            for name, library in schema.libraries.items()
        },
        types={key: _type(item, found) for key, item in schema.types.items()},
        functions={
            name: _described(item, found.description(Entry("function", name)))
            for name, item in schema.functions.items()
        },
    )
    raise_any(contract_faults(schema.libraries.values(), schema.types.values(), schema.functions))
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


def _type(item: model.ObjectType, found: Findings) -> model.ObjectType:
    constructor = item.constructor
    if constructor and constructor.kind == "function":
        constructor = _described(constructor, found.description(Entry("function", item.key)))
    elif constructor and constructor.kind == "explicit":
        constructor = _member(constructor, found, Entry("method", CONSTRUCTOR, item.key))
    fields = (_field(f, found.description(Entry("field", f.name, item.key))) for f in item.fields)
    methods = (
        _member(m, found, Entry("static" if m.static else "method", m.name, item.key))
        for m in item.methods
    )
    return item._replace(
        doc=item.doc or found.description(Entry("type", item.key)).doc,
        fields=tuple(fields),
        methods=tuple(methods),
        constructor=constructor,
    )


def _field(field: model.Field, known: Description) -> model.Field:
    # The library itself shows the width of a field that is just an integer.
    width = None if field.type.name == "int" else _suiting(known.width, field.type)
    return field._replace(doc=field.doc or known.doc, width=field.width or width)


def _suiting(width: model.Width | None, ref: model.TypeRef) -> model.Width | None:
    return width if width and suits(width, ref) else None


def _member(item: _Overloadable, found: Findings, entry: Entry) -> _Overloadable:
    """Overloads are registered in the order in which they are written."""
    if not item.overloads:
        return _described(item, found.description(entry))
    places = found.places(entry)
    written = list(places.values())
    counts = [len(overload.signature.params) for overload in item.overloads]
    is_one_file = len({place.file for place in places}) == 1
    if not (is_one_file and len(written) == len(counts) and all(map(_fits, written, counts))):
        # One that an error hides could be any of them.
        is_whole = len(written) >= len(counts) or not found.has_errors
        written = [agreed([w for w in written if is_whole and _fits(w, n)]) for n in counts]
    # The library picks an overload by the arguments that are given, so none is filled in.
    written = list(map(_without_defaults, written))
    return item._replace(overloads=tuple(map(_described, item.overloads, written)))


def _export(function: model.Function, found: Findings) -> model.Function:
    """A library built without metadata has no types to give, but the source has."""
    description = found.description(Entry("export", function.name))
    if function.signature is None and description.params is not None and not description.is_cut:
        params = tuple(model.Param(param.type or model.ANY) for param in description.params)
        signature = model.Signature(params, description.returns or model.ANY)
        function = function._replace(signature=signature)
    return _described(function, description)


def _described(item: _Callable, description: Description) -> _Callable:
    signature, known = item.signature, description.params
    if signature is not None and known is not None:
        count = len(signature.params)
        if not _fits(description, count):
            refuse_to_drop(description.contract, "the library was built from other sources")
            return item
        known += (Parameter(),) * (count - len(known))
        params = _with_trailing_defaults(list(map(_param, signature.params, known)))
        signature = signature._replace(params=params)
        if description.contract:
            signature = with_contract(signature, description.contract)
        item = item._replace(signature=signature)
    else:
        refuse_to_drop(description.contract, description.cause or "the parameters are unknown")
    return item._replace(doc=item.doc or description.doc)


def _fits(description: Description, count: int) -> bool:
    if description.params is None:
        return True
    return (
        len(description.params) <= count if description.is_cut else len(description.params) == count
    )


def _param(param: model.Param, known: Parameter) -> model.Param:
    """The library's own type decides whether a width or a default can be right."""
    name = param.name or known.name
    fits = name and known.default and admits(param.type, known.default.value)
    return param._replace(
        name=name,
        width=param.width or _suiting(known.width, param.type),
        default=param.default or (known.default if fits else None),
    )


def _with_trailing_defaults(params: Sequence[model.Param]) -> tuple[model.Param, ...]:
    """Python allows no default before a parameter without one, such as one that is no literal."""
    last = max((index for index, param in enumerate(params) if not param.default), default=0)
    return (*(param._replace(default=None) for param in params[:last]), *params[last:])


def _without_defaults(description: Description) -> Description:
    params = description.params and tuple(p._replace(default=None) for p in description.params)
    return description._replace(params=params)
