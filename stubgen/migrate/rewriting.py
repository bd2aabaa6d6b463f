"""Points a file's imports of upstream's package at our run time.

libcst is slow, so it is given only the statements that change.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from stubgen.blocks.outline import HandImport
from stubgen.migrate import origins
from stubgen.migrate.editing import EditedFile, Replacement
from stubgen.problems import Problem, StubgenError

try:
    import libcst as cst
except ModuleNotFoundError:  # it is not installed with us where it would have to be compiled
    _REMEDY = "run `pip install --prefer-binary libcst`"
    raise StubgenError(Problem("ffi-stubgen", 1, "`migrate` needs libcst", _REMEDY)) from None

_KEPT = "upstream_"  # before a second name of upstream's module, for what we do not have
_REWRITTEN = ""  # as an item's module: it gets statements of its own


def move_imports(file: EditedFile, run_time: str) -> Iterator[Replacement]:
    """``run_time`` is how an import in the file spells ``stubgen.ffi``."""
    renamed: dict[ast.Name, Replacement] = {}
    for node, items in origins.import_statements(file.document):
        homes: list[str | None] = []  # the module to take each item from; None leaves it as it is
        added: list[str] = []
        for item in items:
            target = origins.counterpart(origins.joined(item.runs))
            having, lacking = origins.uses_of_module(file.document, item)
            if not having and (lacking or target is None):
                homes.append(None)
            elif target and not lacking and target.rpartition(".")[2] == item.symbol.name:
                homes.append(origins.below(run_time, target.rpartition(".")[0]))
            else:
                homes.append(_REWRITTEN)
                added += _imports_for(item, run_time, needs_both=bool(lacking))
                renamed |= {use: Replacement(use, _KEPT + item.alias) for use in lacking}
        if any(home is not None for home in homes):
            statements = [*_split(file, node, homes), *added]
            yield Replacement(node, file.separator(node).join(statements))
    yield from renamed.values()


def _imports_for(item: HandImport, run_time: str, needs_both: bool) -> Iterator[str]:
    """Statements that bind the item's name to our module."""
    bound, run = origins.joined(item.symbol), origins.joined(item.runs)
    if needs_both:
        yield _import_of(bound, _KEPT + item.alias)
    yield _import_of(origins.below(run_time, origins.counterpart(bound) or ""), item.alias)
    if run != bound:  # `import a.b` binds `a`, and runs `a.b`
        alias, target = "_" + run.replace(".", "_"), origins.counterpart(run)
        if target is None or needs_both:
            yield _import_of(run, alias)
        elif target not in origins.run_time_names(""):
            yield _import_of(origins.below(run_time, target), alias)


def _import_of(dotted: str, alias: str) -> str:
    module, _, name = dotted.rpartition(".")
    return f"from {module} " * bool(module) + f"import {name}" + f" as {alias}" * (alias != name)


def _split(
    file: EditedFile, node: origins.ImportStatement, homes: Sequence[str | None]
) -> Iterator[str]:
    """The statement once for each module that its items come from, with their comments."""
    module = cst.parse_module(file.code_of(node))
    (old,) = cst.ensure_type(module.body[0], cst.SimpleStatementLine).body
    assert isinstance(old, cst.Import | cst.ImportFrom)
    for home in dict.fromkeys(each for each in homes if each != _REWRITTEN):
        new = _with_only(old, [each == home for each in homes])
        if home:
            dots = [cst.Dot()] * (len(home) - len(home.lstrip(".")))
            new = new.with_changes(module=cst.parse_expression(home.lstrip(".")), relative=dots)
        yield module.code_for_node(new)


def _with_only(old: cst.Import | cst.ImportFrom, kept: Sequence[bool]) -> cst.CSTNode:
    if isinstance(old.names, cst.ImportStar) or all(kept):
        return old
    names = [name for name, is_kept in zip(old.names, kept, strict=True) if is_kept]
    if not getattr(old, "lpar", None):
        names[-1] = names[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)
    return old.with_changes(names=names)
