"""Makes a global function, or the reading of a field, a member of a class."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from stubgen.problems import did_you_mean
from stubgen.schema import vocabulary
from stubgen.schema.draft import Draft
from stubgen.schema.forms.converters import read_identifier
from stubgen.schema.forms.description import ATTACHMENT
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import ANY, Attachment, Default, Method, Param, Signature, TypeRef
from stubgen.schema.overlay.conversions import Conversions, type_of_literal
from stubgen.schema.overlay.overlay_file import Overlay, Table
from stubgen.schema.special_members import (
    BUILT_COMPARISON,
    PLAIN,
    REFUSABLE,
    SPECIALS,
    UNARY,
    Special,
)

_RUN_TIME_NAMES = ("Obj", "same_as")


class _UnsuitableError(Exception):
    """Its arguments are the cause and the remedy."""


def take_attachments(overlay: Overlay) -> dict[Keys, Table | bool]:
    """Take out the `methods` that make a member, rather than speak of a native method.

    They are made last, when each function's own entry is final.
    """
    taken: dict[Keys, Table | bool] = {}
    for key, table in overlay.data.get("types", {}).items():
        for name, value in list(table.get("methods", {}).items()):
            keys = ("types", key, "methods", name)
            # As it was written, since the key that marks it may have been left out as invalid.
            written = overlay.source.data["types"][key]["methods"][name]
            if not isinstance(written, dict) or ATTACHMENT.fits(written):
                del table["methods"][name]
                taken[keys] = value
    return taken


def attach_members(
    overlay: Overlay, tables: Mapping[Keys, Table | bool], builtin: Collection[str]
) -> None:
    draft = overlay.draft
    for keys, table in tables.items():
        key, name = str(keys[1]), read_identifier(overlay.source, str(keys[3]), keys)
        if key not in draft.types or not overlay.source.is_sound(keys):
            continue
        try:
            if key in builtin:
                remedy = "call the function itself, or attach it to a type of your library"
                raise _UnsuitableError(f"the class of {key} belongs to the run time", remedy)
            _check_name(draft, key, name)
            method = _member(draft, key, name, table)
            _check_equality(draft, name, {k[3]: v for k, v in tables.items() if k[1] == key})
        except _UnsuitableError as error:
            overlay.report(keys, *error.args)
        else:
            others = [each for each in draft.types[key].methods if each.name != name]
            draft.types[key] = draft.types[key]._replace(methods=(*others, method))


def _check_name(draft: Draft, key: str, name: str) -> None:
    if name.startswith("__") and name not in (*SPECIALS, "__call__"):
        remedy = f"{did_you_mean(name, SPECIALS)}write it by hand in the class, if you need it"
        raise _UnsuitableError(f"an overlay cannot make the special method {name}", remedy)
    lineage = [draft.types[each] for each in draft.lineage(key)]
    taken = {field.rename or field.name for item in lineage for field in item.fields}
    taken |= {entry.rename or entry.name for entry in lineage[0].entries}
    natives = [method for method in lineage[0].methods if not method.attachment]
    taken |= {
        spelling for method in natives for spelling in (method.name, method.rename) if spelling
    }
    is_private = name[0] == name[-1] == "_" and not name.startswith("__")
    if name in taken or name in _RUN_TIME_NAMES or is_private:
        raise _UnsuitableError(f"the name {name} is taken in {key}", "choose another")


def _builds(draft: Draft, table: Table | bool | None) -> bool:
    """Whether the member's function gives an object of the library, rather than an answer."""
    function = draft.functions.get(table.get("function", "")) if isinstance(table, dict) else None
    result = function.signature.returns.name if function and function.signature else ""
    return result in draft.types and result not in vocabulary.KNOWN


def _check_equality(draft: Draft, name: str, siblings: Mapping[object, Table | bool]) -> None:
    """Equal objects must have equal hashes, so neither half may be left to the base class."""
    builds, hashing = _builds(draft, siblings.get("__eq__")), siblings.get("__hash__")
    if name == "__ne__" and not builds:
        cause = "`__ne__` is only for an `__eq__` that builds an expression"
        raise _UnsuitableError(cause, "give just `__eq__`, from which Python derives it")
    if name == "__eq__" and builds:
        if not _builds(draft, siblings.get("__ne__")):
            cause = "`__eq__` builds an expression, from which Python cannot derive `!=`"
            raise _UnsuitableError(cause, "give an `__ne__` that builds one too")
        truth = siblings.get("__bool__", True)
        if truth is True or _has_source(truth):
            cause = "`__eq__` builds an expression, which `if` would take for its answer"
            raise _UnsuitableError(cause, "give `__bool__ = false` beside it")
        if not isinstance(hashing, bool):
            cause = "an `__eq__` that builds an expression does not change which keys are equal"
            raise _UnsuitableError(cause, "give `__hash__ = true` beside it")
    if name == "__hash__" and hashing is True and not builds:
        cause = "`__hash__ = true` is only for an `__eq__` that builds an expression"
        raise _UnsuitableError(cause, "remove it, or name a function or a field")
    if name == "__eq__" and hashing is None:
        remedy = "give `__hash__` beside it, which may be `false` for unhashable objects"
        raise _UnsuitableError("with `__eq__`, the inherited hash would be wrong", remedy)
    if name == "__hash__" and _has_source(hashing) and "__eq__" not in siblings:
        raise _UnsuitableError("`__hash__` has to agree with `==`", "give `__eq__` beside it")


def _has_source(table: Table | bool | None) -> bool:
    return isinstance(table, dict) and "refuse" not in table


def _without_source(name: str, table: Table | bool) -> Method:
    """A member that is `true`, `false` or refused with a text."""
    word = "refused" if isinstance(table, dict) else str(table).lower()
    can = {"true": PLAIN, "false": REFUSABLE, "refused": ("__bool__",)}[word]
    if name not in can:
        raise _UnsuitableError(f"{name} cannot be {word}", f"only {', '.join(can)} can")
    if not isinstance(table, dict):
        return Method(name, attachment=Attachment(is_plain=table))
    if len(table) > 1:
        raise _UnsuitableError(f"{name} is refused, so it has no other keys", "remove them")
    return Method(name, attachment=Attachment(refusal=table["refuse"]))


def _member(draft: Draft, key: str, name: str, table: Table | bool) -> Method:
    if isinstance(table, bool) or "refuse" in table:
        return _without_source(name, table)
    if "operand" in table and name not in UNARY:
        raise _UnsuitableError(f"{name} takes no `operand`", f"only {', '.join(UNARY)} do")
    if ("function" in table) == ("field" in table):
        raise _UnsuitableError(f"{name} needs one source", "give either `function` or `field`")
    is_static, is_property = table.get("static", False), table.get("property", False)
    if is_static + is_property + name.startswith("__") > 1:
        cause = f"{name} can be only one of a static method, a property and a special method"
        raise _UnsuitableError(cause, "remove `static` or `property`")
    if "field" in table:
        return _field_reader(draft, key, name, table)

    function = draft.functions.get(table["function"])
    if function is None:
        remedy = f"{did_you_mean(table['function'], draft.functions)}name a global function"
        raise _UnsuitableError(f"no schema has the function {table['function']!r}", remedy)
    builds = name in ("__eq__", "__ne__") and _builds(draft, table)
    attachment = Attachment(function.name, is_property=is_property, builds=builds)
    method = Method(name, function.signature, is_static, table.get("doc", function.doc))
    if is_static:
        return method._replace(attachment=attachment)
    special = Special() if is_property else SPECIALS.get(name)
    special = BUILT_COMPARISON if builds else special
    fixed = (table["operand"],) if "operand" in table else ()
    if function.signature is None:
        signature = special and Signature((Param(ANY),) * special.operands, ANY)
        attachment = attachment._replace(further=fixed)
        return method._replace(signature=signature, attachment=attachment)

    params, returns = function.signature.params, function.signature.returns
    receiver, params = _split_receiver(draft, key, function.name, params, special)
    if fixed:
        params = _with_operand(draft, function.name, params, *fixed)
    # A special method knows only of a neighbour right beside the object.
    if not special or (params and params[0].operand_of):
        is_own = receiver.operand_of in draft.lineage(key)
        attachment = attachment._replace(operand_of=receiver.operand_of if is_own else None)
    if special:
        _check_result(name, special, function.name, returns)
        params, further = _operands(name, special, function.name, params)
        attachment = attachment._replace(further=tuple(filter(None, (p.default for p in further))))
    signature = _as_member(function.signature, receiver, params, bool(special))
    return method._replace(signature=signature, attachment=attachment)


def _as_member(
    signature: Signature, receiver: Param, params: tuple[Param, ...], is_special: bool
) -> Signature:
    described = signature.tensor or any(param.tensor for param in signature.params)
    if signature.backward or receiver.tensor or (is_special and described):
        cause = "the function's contract would not hold for such a member"
        raise _UnsuitableError(cause, "call it as a function, or from a hand-written method")
    return signature._replace(params=params)


def _split_receiver(
    draft: Draft, key: str, function: str, params: tuple[Param, ...], special: Special | None
) -> tuple[Param, tuple[Param, ...]]:
    at = int(bool(special and special.is_reflected))
    if len(params) <= at or not Conversions(draft).takes(params[at].type, TypeRef(key)):
        cause = f"{function} does not take a {key} as its {('first', 'second')[at]} argument"
        remedy = "name another function" + ", or add `static = true`" * (special is None)
        raise _UnsuitableError(cause, remedy)
    return params[at], params[:at] + params[at + 1 :]


def _with_operand(
    draft: Draft, function: str, params: tuple[Param, ...], operand: Default
) -> tuple[Param, ...]:
    takes = Conversions(draft).takes
    if not (params and operand.literal and takes(params[0].type, type_of_literal(operand.value))):
        cause = f"{function} does not take that operand as its second argument"
        raise _UnsuitableError(cause, "give a value of that parameter's type")
    return params[0]._replace(default=operand), *params[1:]


def _operands(
    name: str, special: Special, function: str, params: tuple[Param, ...]
) -> tuple[tuple[Param, ...], tuple[Param, ...]]:
    """The parameters that Python passes, and the further ones, which take their defaults."""
    operands, further = params[: special.operands], params[special.operands :]
    passes = f"{name} passes {special.operands + 1} of the arguments of {function}"
    if len(operands) < special.operands:
        raise _UnsuitableError(f"{passes}, which has only {len(params) + 1}", "name another")
    if not all(param.default for param in further):
        cause = f"{passes}, which has {len(params) + 1}"
        raise _UnsuitableError(cause, "give the others defaults in the function's own table")
    return tuple(param._replace(default=None) for param in operands), further


def _field_reader(draft: Draft, key: str, name: str, table: Table) -> Method:
    special = SPECIALS.get(name)
    if not special or special.operands or not special.sources:
        can = ", ".join(n for n, each in SPECIALS.items() if each.sources and not each.operands)
        raise _UnsuitableError(f"{name} cannot read a field", f"only {can} can")
    owners = reversed(draft.lineage(key))
    fields = {field.name: field for owner in owners for field in draft.types[owner].fields}
    field = fields.get(table["field"])
    if field is None or field.skip:
        remedy = f"{did_you_mean(table['field'], fields)}name one that is not skipped"
        raise _UnsuitableError(f"{key} has no field {table['field']!r}", remedy)
    _check_result(name, special, f"the field {field.name}", field.type)
    attachment = Attachment(field=field.name)
    return Method(name, Signature((), field.type), doc=table.get("doc", ""), attachment=attachment)


def _check_result(name: str, special: Special, source: str, ref: TypeRef) -> None:
    kind = "container" if vocabulary.is_container(ref) else vocabulary.PLAIN.get(ref.name)
    if special.sources and ref != ANY and kind not in special.sources:
        cause = (
            f"{source} gives {format_type(ref)}, but {name} needs {' or '.join(special.sources)}"
        )
        raise _UnsuitableError(cause, "give it an ordinary name, or name another source")
