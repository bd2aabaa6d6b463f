"""A type's `literals` table: how a Python number beside one of its objects becomes a constant."""

from __future__ import annotations

from fnmatch import fnmatchcase

from stubgen.problems import did_you_mean
from stubgen.schema import vocabulary
from stubgen.schema.forms.positions import Keys
from stubgen.schema.model import Function, Literals, TypeRef
from stubgen.schema.overlay.conversions import Conversions
from stubgen.schema.overlay.overlay_file import Overlay, Table


def take_literals(overlay: Overlay) -> dict[str, Table]:
    """Take the tables out, by type key. They are applied when each function's entry is final."""
    types = overlay.data.get("types", {})
    return {key: table.pop("literals") for key, table in types.items() if "literals" in table}


def apply_literals(overlay: Overlay, tables: dict[str, Table]) -> None:
    draft = overlay.draft
    for key, table in tables.items():
        keys: Keys = ("types", key, "literals")
        if key not in draft.types:
            continue
        if draft.types[key].skip:
            overlay.report(keys, f"{key} is skipped, but its class makes the constants", "bind it")
        _check_paths(overlay, table["dtype"], (*keys, "dtype"))
        for kind in ("int", "float"):
            _check_maker(overlay, table[kind], kind, (*keys, kind))
        for pattern, positions in table["operands"].items():
            _mark_operands(overlay, key, pattern, positions, (*keys, "operands", pattern))
        literals = Literals(table["dtype"], table["int"], table["float"])
        draft.types[key] = draft.types[key]._replace(literals=literals)


def _check_paths(overlay: Overlay, paths: tuple[str, ...], keys: Keys) -> None:
    """A field may hold any descendant of its type, so a name can be that of any type's field."""
    fields = [field for item in overlay.draft.types.values() for field in item.fields]
    names = {field.rename or field.name for field in fields}
    dtypes = {field.rename or field.name for field in fields if field.type.name == "DataType"}
    for path in paths or [""]:
        *steps, last = path.split(".")
        if unknown := next((step for step in steps if step not in names), None):
            remedy = f"{did_you_mean(unknown, names)}join the names of fields with dots"
            overlay.report(keys, f"no type has the field {unknown!r}", remedy)
        elif last not in dtypes:
            remedy = f"{did_you_mean(last, dtypes)}end it with a field of the type DataType"
            overlay.report(keys, f"the path {path!r} leads to no dtype", remedy)


def _check_maker(overlay: Overlay, name: str, kind: str, keys: Keys) -> None:
    function = overlay.draft.functions.get(name)
    if function is None:
        remedy = f"{did_you_mean(name, overlay.draft.functions)}name a global function"
        overlay.report(keys, f"no schema has the function {name!r}", remedy)
    elif not _makes_constants(overlay, function, kind):
        cause = f"{name} cannot be called with just a dtype and a number of the type {kind}"
        overlay.report(keys, cause, "name another, or give its further parameters defaults")


def _makes_constants(overlay: Overlay, function: Function, kind: str) -> bool:
    params = function.signature.params if function.signature else ()
    return (
        len(params) >= 2
        and Conversions(overlay.draft).takes(params[0].type, TypeRef("DataType"))
        and vocabulary.PLAIN.get(params[1].type.name) == kind
        and all(param.default for param in params[2:])
    )


def _mark_operands(
    overlay: Overlay, key: str, pattern: str, positions: tuple[int, ...], keys: Keys
) -> None:
    """A later pattern replaces what an earlier one has said of a function."""
    functions = overlay.draft.functions
    matching = [function for name, function in functions.items() if fnmatchcase(name, pattern)]
    if not matching:
        overlay.report_unmatched(keys, functions, "correct the pattern, or remove it")
    if len(set(positions)) == 1:
        overlay.report(keys, "one operand has no neighbour", "give two positions or more, or none")
    for function in matching:
        signature = function.signature
        if positions and max(positions) >= len(signature.params if signature else ()):
            cause = f"{function.name} has no parameter at the position {max(positions)}"
            overlay.report(keys, cause, "count from 0, and give it `params` if it has none")
        elif signature:
            params = tuple(
                param._replace(operand_of=key if index in positions else None)
                for index, param in enumerate(signature.params)
            )
            signature = signature._replace(params=params)
            functions[function.name] = function._replace(signature=signature)
