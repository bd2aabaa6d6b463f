"""The placement pass: which blocks each file should have, and whether they can work there."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from stubgen.blocks import outline
from stubgen.blocks.document import TOOL, Block, Document
from stubgen.codegen.identifiers import last_part, namespace_of
from stubgen.codegen.inventory import Inventory
from stubgen.codegen.placement.arrangement import Arrangement
from stubgen.problems import Problem, did_you_mean

_SCOPES = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_ENUM = re.compile(r"\s*@\w+\.enum\(")


def place_blocks(
    inventory: Inventory, documents: Sequence[Document], problems: list[Problem]
) -> list[Document]:
    """The documents with a block for each type under their ``prefix`` directives.

    An enum of the sources that no prefix covers goes into the first file that uses it.
    An added block is empty and has the line 0. The block of a type that is gone is removed.
    """
    bound = {b.argument for document in documents for b in document.blocks if b.kind == "object"}
    skipped = {key for document in documents for key in document.directives.skipped}
    owners: dict[str, Document] = {}
    claimed = {prefix for document in documents for prefix in document.directives.prefixes}
    result = []
    for document in documents:
        wanted: list[str] = []
        prefixes = set()
        for prefix, line in document.directives.prefixes.items():
            if prefix not in inventory.types_in:
                remedy = did_you_mean(prefix, inventory.types_in)
                remedy += "dump the library that has them, or remove the directive"
                cause = f"the prefix {prefix!r} matches no type in the schemas"
                problems.append(Problem(document.path, line, cause, remedy))
            elif (owner := owners.setdefault(prefix, document)) is not document:
                cause = f"the prefix {prefix!r} is also claimed by {owner.path.name}"
                problems.append(Problem(document.path, line, cause, "keep it in one file"))
            else:
                prefixes.add(prefix)
                wanted += inventory.types_in[prefix]
        arrangement = Arrangement(document)
        for block in document.blocks:
            key = block.argument
            is_managed = block.kind == "object" and not block.scope
            is_gone = key in skipped or not inventory.has_type(key)
            is_lost_enum = is_managed and key not in inventory.types and _ENUM.match(block.body)
            if is_lost_enum or (is_managed and is_gone and namespace_of(key) in prefixes):
                arrangement.remove(block)
        users = [(b.kind, b.argument) for b in document.blocks] + [("object", k) for k in wanted]
        used = (key for user in users for key in inventory.source_enums_in(*user))
        wanted += dict.fromkeys(key for key in used if namespace_of(key) not in claimed)
        wanted = [key for key in wanted if key not in bound and key not in skipped]
        bound.update(wanted)
        arrangement.add_types(inventory, [key for key in wanted if inventory.needs_binding(key)])
        result.append(arrangement.result())
        problems += _misplaced_blocks(result[-1])
    return result


def _misplaced_blocks(document: Document) -> Iterator[Problem]:
    section = next((b for b in document.blocks if b.kind == "import-section"), None)
    owners: dict[ast.ClassDef, Block] = {}
    for block in document.blocks:
        scopes = [node for node in block.scope if isinstance(node, _SCOPES)]
        if block.kind == "object" and block.owner and scopes == [block.owner]:
            first = owners.setdefault(block.owner, block)
            if first is not block:
                cause = f"the class {block.owner.name} already holds {first.name}"
                yield Problem(document.path, block.line, cause, "give each type its own class")
            written = outline.defined_names(block.owner.body)
            for name in sorted({"Obj", "_type_"} & written.keys()):
                cause = f"{name} is defined by hand and by {block.name}"
                yield Problem(document.path, written[name], cause, "rename or remove yours")
        elif scopes or (block.scope and block is section):
            remedy = "move it to module level"
            if block.kind == "object":
                remedy += ", or directly into the body of a module-level class"
            cause = f"the {block.name} block is nested where its code cannot work"
            yield Problem(document.path, block.line, cause, remedy)
        elif any(_is_under_type_checking(node, block) for node in block.scope):
            cause = f"the {block.name} block is under TYPE_CHECKING, so its code would never run"
            yield Problem(document.path, block.line, cause, "move it out of the `if`")

    users = [b for b in document.blocks if b.kind not in ("import-section", "__all__", "export")]
    lines = [*(block.line for block in users), *(i.line for i in document.directives.imports)]
    if section is None and lines:
        remedy = f"add '# {TOOL}(begin): import-section' and '# {TOOL}(end)' below the imports"
        yield Problem(document.path, lines[0], "the file has no import-section block", remedy)
    elif section and users and document.blocks.index(users[0]) < document.blocks.index(section):
        cause = f"the import-section is below {users[0].name}, which needs its imports"
        yield Problem(document.path, section.line, cause, "move it above the other blocks")


def _is_under_type_checking(node: ast.AST, block: Block) -> bool:
    """Whether the statement is an ``if TYPE_CHECKING:`` with the block in its first branch."""
    if not isinstance(node, ast.If) or last_part(ast.unparse(node.test)) != "TYPE_CHECKING":
        return False
    return block.line <= node.body[-1].lineno
