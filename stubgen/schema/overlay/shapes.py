"""The keys of each of an overlay's tables. `overlay.schema.json` publishes the same."""

from stubgen.schema.forms import json_reader
from stubgen.schema.forms.data_file import Shape

_NAMING: Shape = {"rename": str, "skip": bool}
_MEMBER_TABLES: Shape = {"fields": dict, "methods": dict, "entries": dict}  # a dump has lists
_VALUE: Shape = {"default": object, "nullable": bool, "enum": str}  # of parameters and fields

CALLABLE: Shape = {**json_reader.CALLABLE, "params": object}  # a list of all, or a table of some
OVERLOAD = CALLABLE
PARAM: Shape = {**json_reader.PARAM, **_VALUE}
EXPORT: Shape = {**CALLABLE, **_NAMING, "declare": bool, "plugins": list}
FUNCTION: Shape = {**EXPORT, "library": str, "lookup": str}
METHOD: Shape = {**CALLABLE, **_NAMING, "static": bool, "overloads": dict}
ATTACHMENT: Shape = {"function": str, "field": str, "static": bool, "property": bool, "doc": str}
CONSTRUCTOR: Shape = {**json_reader.CONSTRUCTOR, **CALLABLE, "overloads": dict}
ENTRY: Shape = {"value": int, **_NAMING}
FIELD: Shape = {
    **{key: kind for key, kind in json_reader.FIELD.items() if key not in ("name", "metadata")},
    **_NAMING,
    **_VALUE,
}
TYPE: Shape = {**json_reader.TYPE, **_NAMING, "declare": bool, **_MEMBER_TABLES}
ENUM: Shape = {"entries": dict, "doc": str, "rename": str}
LIBRARY: Shape = {
    "location": str,
    "needs": list,
    "exports": dict,
    "plugins": list,
    "optional": bool,
}
WHERE: Shape = {"type": str, "derives_from": str, "name": str, "position": int, "of": str}
RULE: Shape = {"where": dict, "name": str, "width": str, **_VALUE}
FILE: Shape = {
    "format": int,
    "skip": list,
    "libraries": dict,
    "types": dict,
    "functions": dict,
    "enums": dict,
    "parameters": list,
}
