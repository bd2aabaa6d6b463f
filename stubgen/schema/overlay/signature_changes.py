"""What an overlay says about the signature of a function, a method or a constructor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from stubgen.schema import model, vocabulary
from stubgen.schema.contracts.notation import says_the_same, with_names
from stubgen.schema.forms.converters import read_param, read_type, take_result
from stubgen.schema.forms.data_file import brief
from stubgen.schema.forms.positions import Keys, label
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import Param, Signature
from stubgen.schema.overlay import integer_enums
from stubgen.schema.overlay.overlay_file import Overlay, Table
from stubgen.schema.overlay.settings import retyped, with_default, with_settings

_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)

_OF_SIGNATURE = (
    "returns",
    "backward",
    "params",
    "defaults",
    "result_enum",
    "deprecated",
    "override",
)


def changed_callable(overlay: Overlay, item: _Callable, table: Table, keys: Keys) -> _Callable:
    signature = _signature(overlay, item.signature, table, keys)
    return item._replace(signature=signature, **table)


def changed_overloadable(
    overlay: Overlay, item: _Overloadable, table: Table, keys: Keys, declares: bool
) -> _Overloadable:
    """A method or constructor. Its `overloads` are keyed by their parameters' types."""
    overloads: list[model.Overload] = list(item.overloads)
    if item.signature and "overloads" in table:
        overloads = [model.Overload(item.signature, item.doc)]
    for text, changes in table.pop("overloads", {}).items():
        place = (*keys, "overloads", text)
        types = read_type(overlay.source, f"Tuple[{text}]", place).args if text.strip() else ()
        if declares:
            overloads.append(model.Overload(Signature(tuple(map(Param, types)), model.ANY)))
        known = [*map(_types_of, overloads if declares else item.overloads or overloads)]
        if types not in known:
            choices = [", ".join(map(format_type, each)) for each in known]
            remedy = f"use one of {', '.join(map(brief, choices))}" if known else "remove it"
            overlay.report_unmatched(place, (), remedy)
        for index in (index for index, each in enumerate(known) if each == types):
            overloads[index] = _overload(overlay, overloads[index], dict(changes), place)
    if len(overloads) < 2:
        only = overloads[0]._asdict() if overloads else {}
        return changed_callable(overlay, item._replace(**only), table, keys)
    # An overlay that was written when only the last overload was dumped speaks of that one.
    if changes := {k: table.pop(k) for k in _OF_SIGNATURE if k in table}:
        overloads[-1] = _overload(overlay, overloads[-1], changes, keys)
    return item._replace(overloads=tuple(overloads), **table)


def _types_of(overload: model.Overload) -> tuple[model.TypeRef, ...]:
    return tuple(param.type for param in overload.signature.params)


def _overload(overlay: Overlay, known: model.Overload, table: Table, keys: Keys) -> model.Overload:
    signature = _signature(overlay, known.signature, table, keys) or known.signature
    return known._replace(signature=signature, **table)


def _signature(
    overlay: Overlay, known: Signature | None, table: Table, keys: Keys
) -> Signature | None:
    """The signature as a table changes it. The settings for it are taken out of the table."""
    is_changed = not table.keys().isdisjoint(_OF_SIGNATURE)
    signature = take_result(table, known or Signature((), model.ANY))
    given, defaults, enum, deprecated, overrides = (
        table.pop(key, None) for key in _OF_SIGNATURE[2:]
    )
    if overrides and isinstance(given, dict):
        given = {name: {"override": True, **each} for name, each in given.items()}
    elif overrides and given:
        given = tuple({"override": True, **p} if isinstance(p, dict) else p for p in given)
    place = (*keys, "params")
    if given is None and not overlay.source.is_sound(place):  # left out as invalid
        return known
    if isinstance(given, tuple):
        params = _listed_params(overlay, known, given, place)
    elif known is not None:
        params = _chosen_params(overlay, known, given or {}, place)
    else:
        if is_changed:
            remedy = "list them in `params`, which is [] for none"
            overlay.report(keys, f"the parameters of {label(keys)} are unknown", remedy)
        return None
    names = [param.name for param in params]
    for index, name in enumerate(names):
        if given and name is not None and name in names[:index]:
            overlay.report((*place, index), f"two parameters are named {name!r}", "rename one")
    if known and given and not overrides and overlay.source.is_sound(place):
        _check_order(overlay, known, params, place)
    for name, default in (defaults or {}).items():
        place = (*keys, "defaults", name)
        if name not in names:
            cause = f"the default for {name!r} matches no parameter"
            overlay.report(place, cause, "name the parameter in `params`, or remove it")
            continue
        index = names.index(name)
        before = known.params[index] if known else None
        params[index] = with_default(overlay, params[index], default, before, place, overrides)
    for key, place in ("tensor", (*keys, "returns")), ("backward", (*keys, "backward")):
        stated, now = getattr(known, key, None), getattr(signature, key)
        if stated and not overrides and not says_the_same(stated, now):
            overlay.report_contradiction(place, f"the source says {stated!r}, not {now!r}")
    signature = _following_renames(signature._replace(params=tuple(params)), known)
    if deprecated is not None:
        signature = signature._replace(deprecated=deprecated)
    returns, place = signature.returns, (*keys, "result_enum")
    if not vocabulary.holds_enum(returns):
        if enum:
            cause = f"the result is {format_type(returns)}, so it has no enum"
            overlay.report(place, cause, "give that only to an int")
        return signature._replace(result_enum=None)
    if enum and integer_enums.is_known(overlay, enum, place):
        if signature.result_enum in overlay.draft.enums and not overrides:
            integer_enums.restate(overlay, signature.result_enum, enum, place)
        signature = signature._replace(result_enum=enum)
    return signature


def _check_order(overlay: Overlay, known: Signature, params: Sequence[Param], keys: Keys) -> None:
    """A new name is no contradiction, but one that the source has in another place is."""
    stated = [param.name for param in known.params]
    for index, (before, param) in enumerate(zip(stated, params, strict=True)):
        if param.name and before not in (None, param.name) and param.name in stated:
            cause = f"{param.name!r} is at position {index} here"
            cause += f", but at {stated.index(param.name)} in the source"
            overlay.report_contradiction(keys, cause)
            return


def _following_renames(signature: Signature, known: Signature | None) -> Signature:
    """The dump's descriptions name parameters as the dump does."""
    pairs = list(zip(known.params, signature.params, strict=True)) if known else []
    names = {a.name: b.name for a, b in pairs if a.name and b.name and a.name != b.name}
    if not (known and names):
        return signature

    def followed(before: str | None, now: str | None) -> str | None:
        return with_names(now, names) if now and now is before else now

    params = tuple(now._replace(tensor=followed(was.tensor, now.tensor)) for was, now in pairs)
    return signature._replace(params=params, tensor=followed(known.tensor, signature.tensor))


def _chosen_params(overlay: Overlay, known: Signature, tables: Table, keys: Keys) -> list[Param]:
    """All the parameters, with changes to those that a table picks by name or position."""
    params = list(known.params)
    positions = {str(index): index for index in range(len(params))}
    positions |= {param.name: index for index, param in enumerate(params) if param.name}
    for name, table in tables.items():
        if (index := positions.get(name)) is None:
            remedy = f"use one of {', '.join(positions)}" if positions else "remove it"
            overlay.report_unmatched((*keys, name), positions, remedy)
        else:
            params[index] = _from_table(overlay, params[index], table, (*keys, name))
    return params


def _listed_params(
    overlay: Overlay, known: Signature | None, texts: Sequence[str | Table], keys: Keys
) -> list[Param]:
    if known is not None and len(texts) != len(known.params):
        cause = f"{label(keys)} lists {len(texts)} parameters, but there are {len(known.params)}"
        overlay.report(keys, cause, "list each once, leaving out a method's receiver")
        return list(known.params)
    params = []
    for index, text in enumerate(texts):
        before, place = known.params[index] if known else None, (*keys, index)
        if isinstance(text, dict):
            param = _from_table(overlay, before, text, place)
        elif text.strip().isidentifier():
            param = before._replace(name=text.strip()) if before else Param(model.ANY)
        else:
            written = read_param(overlay.source, text, place)
            param = retyped(before or written, written.type)._replace(name=written.name)
        is_whole = not (before and isinstance(text, dict))
        if is_whole and param.name is None and overlay.source.is_sound(place):
            cause = f"the parameter {brief(text)} needs both a name and a type"
            overlay.report(place, cause, "write it as 'name: type'")
        params.append(param)
    return params


def _from_table(overlay: Overlay, before: Param | None, table: Table, keys: Keys) -> Param:
    param, table = before or Param(model.ANY), dict(table)  # two overloads may share the table
    if "type" in table:
        param = retyped(param, table.pop("type"))
    return with_settings(overlay, param, table, before, keys)
