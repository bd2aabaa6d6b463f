"""Works out which native function, method or type a Python expression stands for."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import Literal, NamedTuple

from stubgen.problems import StubgenError
from stubgen.readers.python.namespaces import (
    Binding,
    Import,
    Modules,
    Scope,
    assignments,
    last_name,
    module_at,
)
from stubgen.schema.model import ObjectType, Schema

_LOADERS = ("load_module", "load_lib_module")
_MAX_DEPTH = 60  # of names defined by other names; real packages need under ten


class Native(NamedTuple):
    """Something callable in the library. Only members have an `owner`, which is a type key."""

    kind: Literal["function", "export", "method", "static", "constructor"]
    name: str
    owner: str = ""


class Instance(NamedTuple):
    """A native object of the type `key`. `hidden` are the names that its Python class defines."""

    key: str
    hidden: frozenset[str] = frozenset()


# A `Path` is a module, a `Scope` a class, and a `str` the name of something that is not read,
# such as "get_global_func".
Meaning = Native | Instance | Path | Scope | str | None
_LOADED_LIBRARY = "<loaded library>"


class Resolver:
    """Follows imports and assignments. A name that could mean two things means nothing."""

    def __init__(self, schema: Schema, modules: Modules) -> None:
        self._schema, self._modules = schema, modules
        self._known: dict[tuple[Scope, str], Meaning] = {}
        self._prefixes: dict[Scope, list[tuple[int, str]]] = {}
        self._attached: dict[tuple[Meaning, str], set[Meaning]] = {}
        self._depth = 0
        self._types_by_name: dict[str, list[ObjectType]] = {}  # those with methods, by last name
        for key, item in schema.types.items():
            if item.methods:
                self._types_by_name.setdefault(key.rpartition(".")[2], []).append(item)

    def note_attached_modules(self, module: Scope) -> None:
        """Take note of lines such as ``_core.kernels = _kernels_api``."""
        for node in module.nodes:
            for target, value in assignments(node):
                if isinstance(target, ast.Attribute):
                    place = self.meaning(module, target.value), target.attr
                    self._attached.setdefault(place, set()).add(self.meaning(module, value))

    def meaning(self, scope: Scope, node: ast.AST) -> Meaning:
        if self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        try:
            return self._meaning(scope, node)
        finally:
            self._depth -= 1

    def callee(self, scope: Scope, node: ast.AST) -> Native | None:
        """What a call of this expression reaches, with no Python in between."""
        found = self.meaning(scope, node)
        if isinstance(found, Scope) and not found.bindings.keys() & {"__init__", "__new__"}:
            return Native("constructor", "", key) if (key := self.type_key(found)) else None
        return found if isinstance(found, Native) else None

    def type_key(self, scope: Scope) -> str | None:
        """The key under which a class is registered, if the schema has it."""
        if not (isinstance(scope.node, ast.ClassDef) and scope.parent):
            return None
        for decorator in scope.node.decorator_list:
            match decorator:
                case ast.Call(function, [ast.Constant(str(key)), *_]) if key in self._schema.types:
                    if self.meaning(scope.parent, function) in ("register_object", "c_class"):
                        return key
        return None

    def _meaning(self, scope: Scope, node: ast.AST) -> Meaning:
        match node:
            case ast.Name(name):
                return self._look_up(scope, name)
            case ast.ClassDef():
                return scope.child(node)
            case ast.Attribute(owner, name):
                return self._member(self.meaning(scope, owner), name) or self._held(scope, node)
            case ast.Subscript(owner, ast.Constant(str(name))):
                is_library = self.meaning(scope, owner) == _LOADED_LIBRARY
                return Native("export", name) if is_library else None
            case ast.Call(function, arguments):
                match self.meaning(scope, function), arguments:
                    case "get_global_func", [ast.Constant(str(name)), *_]:
                        return Native("function", name)
                    case Native("export", "get_function"), [ast.Constant(str(name)), *_]:
                        return Native("export", name)
                    case str(name), _ if name in _LOADERS:
                        return _LOADED_LIBRARY
        return None

    def _look_up(self, scope: Scope, name: str) -> Meaning:
        if name == receiver_of(scope) and scope.parent:
            key = self.type_key(scope.parent)
            return Instance(key, frozenset(scope.parent.bindings)) if key else None
        if name in scope.bindings or scope.parent is None:
            return self._bound(scope, name)
        outer = scope.parent
        while isinstance(outer.node, ast.ClassDef) and outer.parent:
            outer = outer.parent  # a method does not see the names of its class
        return self._look_up(outer, name)

    def _bound(self, scope: Scope, name: str) -> Meaning:
        if (scope, name) not in self._known:
            self._known[scope, name] = None  # for names that are defined by each other
            found = self._candidates(scope, name)
            self._known[scope, name] = found.pop() if len(found) == 1 else None
        return self._known[scope, name]

    def _candidates(self, scope: Scope, name: str) -> set[Meaning]:
        bindings = [each for each in scope.bindings.get(name, []) if not _is_none(each)]
        found: set[Meaning] = set()
        if scope.parent is None and name != "tvm_ffi":
            for line, prefix in self._filled_from(scope):
                if f"{prefix}.{name}" in self._schema.functions:
                    found = {Native("function", f"{prefix}.{name}")}
                    bindings = [each for each in bindings if each.line > line]
        for _, value in bindings:
            if isinstance(value, Import):
                found.add(self._imported(scope, value))
            else:
                found.add(None if value is None else self.meaning(scope, value))
        if not found and not name.startswith("_"):
            sources = (self._imported(scope, each) for each in scope.star_imports)
            found = {self._member(s, name) for s in sources if isinstance(s, Path)} - {None}
        return found

    def _filled_from(self, module: Scope) -> list[tuple[int, str]]:
        """The prefixes whose functions ``init_ffi_api`` puts into the module, with their lines."""
        if module not in self._prefixes:
            self._prefixes[module] = found = []
            for node in module.nodes:
                match node:
                    case ast.Expr(ast.Call(function, [ast.Constant(str(prefix)), *rest])):
                        if _calls_init(module, function) and _is_this_module(module, prefix, rest):
                            found.append((node.lineno, prefix.removeprefix("tvm.")))
        return self._prefixes[module]

    def _imported(self, scope: Scope, imported: Import) -> Meaning:
        module: Meaning = self._modules.find(scope.path, imported.level, imported.module)
        module = module or imported.module.rpartition(".")[2]
        if imported.member and module == scope.path:  # a package imports its own submodule
            return module_at(scope.path.parent / imported.member)
        return self._member(module, imported.member) if imported.member else module

    def _member(self, owner: Meaning, name: str) -> Meaning:
        if (owner, name) in self._attached:
            found = self._attached[owner, name]
            return next(iter(found)) if len(found) == 1 else None
        match owner:
            case Path():
                return self._in_module(owner, name)
            case Instance(key, hidden) if name not in hidden:
                is_init = name == "__ffi_init__"
                return Native("constructor", "", key) if is_init else Native("method", name, key)
            case Scope() if name not in owner.bindings and (registered := self.type_key(owner)):
                return Native("static", name, registered)
            case str():
                return Native("export", name) if owner == _LOADED_LIBRARY else name
        return None

    def _in_module(self, path: Path, name: str) -> Meaning:
        if path.suffix != ".py":
            return module_at(path / name)
        try:
            module = self._modules.read(path)
        except StubgenError:
            return None  # it is reported if it is one of the sources
        is_package = path.name == "__init__.py"
        if is_package and name not in module.bindings:
            return module_at(path.parent / name) or self._bound(module, name)
        return self._bound(module, name)

    def _held(self, scope: Scope, node: ast.Attribute) -> Instance | None:
        """The native object behind ``self._handle``, in a Python class that stands in front of it.

        The class must have the name of just one type, and use nothing of the attribute but that
        type's methods and fields.
        """
        front, receiver = scope.parent, receiver_of(scope)
        if not (front and isinstance(node.value, ast.Name) and node.value.id == receiver):
            return None
        types = self._types_by_name.get(getattr(front.node, "name", ""), [])
        if len(types) != 1:
            return None
        members = {method.name for method in types[0].methods} | {f.name for f in types[0].fields}
        for each in (inner for method in front.descendants() for inner in method.nodes):
            match each:
                case ast.Attribute(ast.Attribute(ast.Name(owner), attribute), member):
                    if (owner, attribute) == (receiver, node.attr) and member not in members:
                        return None
        return Instance(types[0].key)


def receiver_of(scope: Scope) -> str | None:
    """The name of ``self``, if the scope is a method that has one."""
    node = scope.node
    is_in_class = scope.parent is not None and isinstance(scope.parent.node, ast.ClassDef)
    if is_in_class and isinstance(node, ast.FunctionDef):
        positional = node.args.posonlyargs + node.args.args
        kinds = {last_name(decorator) for decorator in node.decorator_list}
        if positional and not kinds & {"staticmethod", "classmethod"}:
            return positional[0].arg
    return None


def _is_none(binding: Binding) -> bool:
    """A fallback such as ``_api = None`` is never what gets called."""
    return isinstance(binding.value, ast.Constant) and binding.value.value is None


def _calls_init(module: Scope, function: ast.expr) -> bool:
    name = last_name(function)
    imports = (each.value for each in module.bindings.get(name, []))
    return "init_ffi_api" in {name, *(each.member for each in imports if isinstance(each, Import))}


def _is_this_module(module: Scope, prefix: str, arguments: list[ast.expr]) -> bool:
    """Whether the target of ``init_ffi_api``, which is the prefix unless given, is the module."""
    match arguments:
        case [ast.Name("__name__")]:
            return True
        case [ast.Constant(str(target))]:
            prefix = target
        case [_, *_]:
            return False
    place = module.path.parent if module.path.stem == "__init__" else module.path.with_suffix("")
    parts = tuple(prefix.split("."))
    return place.parts[-len(parts) :] == parts
