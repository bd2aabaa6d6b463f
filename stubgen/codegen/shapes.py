"""Tells typed statements from generated ones by their shape: generated code only declares.

It knows what every release has written, and what upstream's tool writes. It cannot see an edit
within a declaration, such as a changed default; that takes the block's checksum.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from stubgen.blocks import outline
from stubgen.blocks.document import Block, Document
from stubgen.blocks.normal_form import statements_of

# Such as `_zoo.function(...)` and `ffi.checked(...)`. A name that was taken gets an underscore.
_RUN_TIME = r"(?:_\w+|ffi|cdecl)\.[\w.]+"
_DECLARATION = re.compile(rf"{_RUN_TIME}\(.*\)|(?:\w+\.)?_?ForwardRef\d*\(.*\)")
_ALIAS = re.compile(_RUN_TIME)
_MODIFIER = re.compile(r"(?:\w+\.)?_?(?:overload|final|staticmethod|property)\d*")
# It reads a field, hashes as the base does, or says what is true.
_SPECIAL_BODY = re.compile(
    r"return (?:True|self\.\w+|[\w.]+\(self(?:\.\w+)?\))|raise [\w.]*TypeError\(['\"].*\)"
)
_STRUCTURE = re.compile(r"_?ctypes\d*\.(?:Structure|Union)")
_CLASS_SETTINGS = ("_fields_", "_pack_", "_layout_", "__match_args__", "Obj")
_OUR_MODULES = ("__future__", "builtins", "collections", "ctypes", "enum", "stubgen", "typing")
_UPSTREAM_STATEMENT = re.compile(r"_FFI_INIT_FUNC\(.*\)|__all__\.extend\(\w+\)")


class Shapes:
    """Judges the statements of one block. ``fresh`` is what is to take their place."""

    def __init__(self, document: Document, block: Block, fresh: str) -> None:
        self._kind = block.kind
        self._by_hand = outline.outline_of(document.tree)
        self._is_upstreams = bool(re.search(r"#\s*fmt:\s*(?:off|on)\b", block.body))
        nodes = [node for top in statements_of(block, fresh) or () for node in ast.walk(top)]
        statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self._kept_code = {*map(ast.dump, statements)}
        self._kept_names = {*outline.defined_names(statements)}
        self._kept_names |= {str(node.value) for node in nodes if isinstance(node, ast.Constant)}

    def first_typed_line(self, statements: list[ast.stmt]) -> int | None:
        return next(self._typed_lines(statements, None), None)

    def _typed_lines(self, body: list[ast.stmt], outer: ast.stmt | None) -> Iterator[int]:
        for node in body:
            if _is_filler(node) or ast.dump(node) in self._kept_code:
                continue
            if not self._is_generated(node, outer):
                yield outline.first_line(node)
            elif isinstance(node, ast.ClassDef | ast.If):
                yield from self._typed_lines([*node.body, *getattr(node, "orelse", ())], node)

    def _is_generated(self, node: ast.stmt, outer: ast.stmt | None) -> bool:
        """Of a class or an `if`, only the head is judged."""
        if self._is_upstreams and _is_upstream_stub(node):
            return True
        match node, self._kind:
            case ast.FunctionDef() as function, "object" | "global" | "function" | "module":
                return self._is_wrapper(function)
            case ast.ClassDef() as definition, "object" | "c":
                return self._kind == "c" or _is_binding(definition)
            case ast.ClassDef(bases=[base], decorator_list=[]), "module":
                return _ALIAS.fullmatch(ast.unparse(base)) is not None
            case ast.If(test), "import-section":
                return "TYPE_CHECKING" in ast.unparse(test)
            case ast.Import() | ast.ImportFrom(), "import-section" | "export":
                imports = outline.outline_of(ast.Module([node], [])).imports
                return all(map(self._is_generated_import, imports))
            case _, "__all__" | "export":
                names = outline.listed_names(ast.Module([node], []))
                # Upstream lists the variable that holds its library.
                own = self._by_hand.defined.keys() - self._kept_names - {"LIB"}
                return names is not None and own.isdisjoint(names)
            case ast.Assign() | ast.AnnAssign(), "c":
                return True  # a constant or a typedef may be anything
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value), (
                "object" | "import-section"
            ):
                return _declares(node, ast.unparse(target), value, outer)
        return False

    def _is_wrapper(self, node: ast.FunctionDef) -> bool:
        decorators = [*map(ast.unparse, node.decorator_list)]
        code = "\n".join(ast.unparse(line) for line in node.body if not _is_filler(line))
        if not decorators:  # people write the same, so it has to be one that is still wanted
            return node.name in self._kept_names and bool(_SPECIAL_BODY.fullmatch(code))
        others = [text for text in decorators if not _DECLARATION.fullmatch(text)]
        is_bound = others != decorators or any("overload" in text for text in others)
        is_empty = re.fullmatch(r"(?:\w+\.native\(\))?", code) is not None
        return is_bound and is_empty and all(map(_MODIFIER.fullmatch, others))

    def _is_generated_import(self, item: outline.HandImport) -> bool:
        if item.alias in self._kept_names:
            return True
        is_needed = item.alias in self._by_hand.read - self._by_hand.defined.keys()
        return not is_needed and item.symbol.module.partition(".")[0] in ("", *_OUR_MODULES)


def _is_filler(node: ast.stmt) -> bool:
    """A docstring, `...` or `pass`."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


def _is_binding(node: ast.ClassDef) -> bool:
    """A structure, a reference class or an enum."""
    is_structure = any(_STRUCTURE.fullmatch(ast.unparse(base)) for base in node.bases)
    is_reference = "_type_" in outline.defined_names(node.body)
    decorators = map(ast.unparse, node.decorator_list)
    others = [text for text in decorators if not _DECLARATION.fullmatch(text)]
    return (is_structure or is_reference or _is_enum(node)) and all(map(_MODIFIER.match, others))


def _is_enum(node: ast.stmt | None) -> bool:
    decorators = node.decorator_list if isinstance(node, ast.ClassDef) else []
    return any(_DECLARATION.fullmatch(ast.unparse(decorator)) for decorator in decorators)


def _declares(node: ast.stmt, name: str, value: ast.expr, outer: ast.stmt | None) -> bool:
    """Whether an assignment is one that a class or an import section is given."""
    text = ast.unparse(value)
    if isinstance(node, ast.AnnAssign) and isinstance(outer, ast.If):
        return "TypeAlias" in ast.unparse(node.annotation)
    if name in _CLASS_SETTINGS or (name.startswith("__") and text == "None"):
        return True
    if _is_enum(outer):
        return text.removeprefix("-").isdigit()
    return bool(_DECLARATION.fullmatch(text) or (outer is None and _ALIAS.fullmatch(text)))


def _is_upstream_stub(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef():
            return all(map(_is_filler, node.body))
        case ast.If(test):
            return ast.unparse(test) in ("TYPE_CHECKING", "'__all__' not in globals()")
        case ast.Import() | ast.ImportFrom() | ast.AnnAssign(value=None):
            return True
    return _UPSTREAM_STATEMENT.fullmatch(ast.unparse(node)) is not None
