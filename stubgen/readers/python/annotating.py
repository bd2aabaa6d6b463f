"""Add what a library's Python wrappers know to a schema: parameter names, defaults and docs."""

from __future__ import annotations

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from stubgen.problems import Problem, gathering, raise_any
from stubgen.readers.python.field_names import field_names
from stubgen.readers.python.meanings import Native, Resolver
from stubgen.readers.python.namespaces import Modules, Scope
from stubgen.readers.python.wrappers import RECEIVER, Wrapper, wrappers_in
from stubgen.schema import model

_Callable = TypeVar("_Callable", model.Function, model.Method, model.Constructor, model.Overload)
_Overloadable = TypeVar("_Overloadable", model.Method, model.Constructor)
_Value = TypeVar("_Value")
_SURROGATE = re.compile("[\ud800-\udfff]")  # an escape can spell one, but no schema can hold it
_LITERALS = {"bool": (bool,), "int": (int,), "float": (int, float), "ffi.String": (str,)}
_LITERALS |= {"DataType": (str,), "std::string": (str,)}


def annotate(
    schema: model.Schema, files: Sequence[Path], unread: list[Problem] | None = None
) -> model.Schema:
    """The schema with what the files add to it. What it says already is kept.

    A file that cannot be parsed is an error, unless `unread` is there to take note of it.
    """
    modules, problems = Modules(files), list[Problem]()
    scopes: list[Scope] = []
    for path in modules.files:
        with gathering(problems if unread is None else unread):
            scopes.append(modules.read(path))
    raise_any(problems)
    resolver = Resolver(schema, modules)
    for scope in scopes:
        resolver.note_attached_modules(scope)
    wrappers: defaultdict[Native, list[Wrapper]] = defaultdict(list)
    class_docs: defaultdict[str | None, list[str]] = defaultdict(list)
    for scope in (inner for module in scopes for inner in module.descendants()):
        for wrapper in wrappers_in(scope, resolver):
            wrappers[wrapper.native].append(wrapper)
        if isinstance(scope.node, ast.ClassDef):
            class_docs[resolver.type_key(scope)].append(ast.get_docstring(scope.node) or "")
    return _Annotator(schema, wrappers, class_docs).annotated()


class _Annotator:
    def __init__(
        self,
        schema: model.Schema,
        wrappers: Mapping[Native, Sequence[Wrapper]],
        class_docs: Mapping[str | None, Sequence[str]],
    ) -> None:
        self._schema, self._wrappers, self._class_docs = schema, wrappers, class_docs
        self._exported = Counter(f.name for each in schema.libraries.values() for f in each.exports)

    def annotated(self) -> model.Schema:
        schema = self._schema
        return schema._replace(
            libraries={
                name: library._replace(exports=tuple(map(self._export, library.exports)))
                for name, library in schema.libraries.items()
            },
            types={key: self._type(item) for key, item in schema.types.items()},
            functions={name: self._function(item) for name, item in schema.functions.items()},
        )

    def _export(self, item: model.Function) -> model.Function:
        """The text does not say which library a wrapper loads, so only one may have the name."""
        is_unique = self._exported[item.name] == 1
        return self._described(item, Native("export", item.name)) if is_unique else item

    def _function(self, item: model.Function) -> model.Function:
        item = self._described(item, Native("function", item.name))
        made = self._schema.types.get(item.name)
        return self._named_after_fields(item, made) if made else item

    def _type(self, item: model.ObjectType) -> model.ObjectType:
        constructor = item.constructor
        if constructor and constructor.kind == "explicit":
            constructor = self._member(constructor, Native("constructor", "", item.key))
            constructor = self._named_after_fields(constructor, item)
        methods = (
            self._member(m, Native("static" if m.static else "method", m.name, item.key))
            for m in item.methods
        )
        doc = item.doc or _agreed_doc(self._class_docs.get(item.key, ()))
        return item._replace(doc=doc, methods=tuple(methods), constructor=constructor)

    def _member(self, item: _Overloadable, native: Native) -> _Overloadable:
        """A call belongs to an overload only if no other takes as many arguments."""
        counts = Counter(len(each.signature.params) for each in item.overloads)
        overloads = tuple(
            self._described(each, native) if counts[len(each.signature.params)] == 1 else each
            for each in item.overloads
        )
        return self._described(item._replace(overloads=overloads), native)

    def _described(self, item: _Callable, native: Native) -> _Callable:
        signature = item.signature
        if signature is None:
            return item  # it may take other arguments than those that a wrapper happens to pass
        params = signature.params
        wrappers = [w for w in self._wrappers.get(native, ()) if len(w.names) == len(params)]
        if not wrappers:
            return item
        said = [{w.names[index] for w in wrappers} - {None} for index in range(len(params))]
        names = [_only(each) for each in said]
        names = [
            self._receiver_name(param.type) if name == RECEIVER else name
            for param, name in zip(params, names, strict=True)
        ]
        params = _with_defaults(_with_names(params, names), wrappers)
        # A doc speaks of its wrapper's parameters, so those must be the ones that are kept.
        is_kept = [param.name for param in params] == names and all(names)
        doc = item.doc or (_agreed_doc(w.doc for w in wrappers) if is_kept else "")
        return item._replace(signature=signature._replace(params=params), doc=doc)

    def _receiver_name(self, ref: model.TypeRef) -> str | None:
        """A method's ``self`` is called after its type: ``pass_context`` for ``PassContext``."""
        while ref.name in ("Optional", "ObjectRValueRef") and ref.args:
            ref = ref.args[0]
        if ref.name not in self._schema.types:
            return None
        words = re.findall("[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", ref.name.rpartition(".")[2])
        name = "_".join(words).lower()
        return name if name.isidentifier() else None

    def _named_after_fields(self, item: _Callable, made: model.ObjectType) -> _Callable:
        if item.signature is None:
            return item
        names = field_names(made, item.signature, self._schema.types)
        params = _with_names(item.signature.params, names)
        return item._replace(signature=item.signature._replace(params=params))


def _with_names(
    params: Sequence[model.Param], names: Sequence[str | None]
) -> tuple[model.Param, ...]:
    """Fills in the names that are missing, short of one that two parameters would then have."""
    wanted = [param.name or name for param, name in zip(params, names, strict=True)]
    return tuple(
        param._replace(name=name) if wanted.count(name) == 1 else param
        for param, name in zip(params, wanted, strict=True)
    )


def _with_defaults(
    params: Sequence[model.Param], wrappers: Sequence[Wrapper]
) -> tuple[model.Param, ...]:
    """Adds defaults from the last parameter backwards, for as long as all wrappers agree."""
    changed = list(params)
    for index, param in reversed(list(enumerate(params))):
        if param.default:
            continue
        # By their text, because 1, 1.0 and True are equal.
        said = {repr(w.defaults[index]): w.defaults[index] for w in wrappers}
        default = _only(said.values())
        if not (param.name and default and _fits(default.value, param.type)):
            break
        changed[index] = param._replace(default=default)
    return tuple(changed)


def _fits(value: object, ref: model.TypeRef) -> bool:
    if isinstance(value, str) and _SURROGATE.search(value):
        return False
    if isinstance(value, int) and value.bit_length() > 63:
        return False
    if ref.name in ("Optional", "std::optional", "Variant", "std::variant"):
        is_absent = value is None and ref.name in ("Optional", "std::optional")
        return is_absent or any(_fits(value, choice) for choice in ref.args)
    return ref == model.ANY or type(value) in _LITERALS.get(ref.name, ())


def _agreed_doc(docs: Iterable[str]) -> str:
    doc = _only({*filter(None, docs)}) or ""
    return "" if _SURROGATE.search(doc) else doc


def _only(values: Iterable[_Value]) -> _Value | None:
    found = list(values)
    return found[0] if len(found) == 1 else None
