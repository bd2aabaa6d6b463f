"""Read C headers into a schema with libclang."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from stubgen.problems import Problem, did_you_mean, raise_any
from stubgen.readers import clang
from stubgen.readers.c import macros
from stubgen.readers.c.ownership import Ownership
from stubgen.readers.c.translating import Declarations
from stubgen.readers.clang import CursorKind, Unit
from stubgen.schema.c import model as c

_TYPES = (c.Enum, c.Typedef, c.Record)


def read_headers(
    files: clang.Locations,
    include_dirs: clang.Locations = (),
    only: Sequence[str] = (),
    docs: bool = True,
    defines: Sequence[str] = (),
) -> c.Header:
    """All that ``files`` and their own includes declare, with what it needs.

    A location is a path or ``PACKAGE:PATH``. With ``only``, just those names and what they need.
    Each of ``defines`` is ``NAME`` or ``NAME=VALUE``.
    """
    paths = clang.existing_files(files)
    # clang gives its built-in functions, such as memcmp, this platform's type in place of size_t.
    options = ["-xc", "-std=gnu17", "-fno-builtin", "-ferror-limit=0"]
    options += clang.include_options(include_dirs)
    options += [word for define in defines for word in ("-D", define)]
    options += [word for path in paths for word in clang.force_include(path)]

    def parse_after(text: str, flags: int = 0) -> Unit:
        return clang.parse(Path("stubgen-headers.c").absolute(), options, text, flags)

    unit = parse_after("", clang.RECORD_MACROS)
    raise_any(clang.problems_in(unit, paths[0]))

    top_level = list(unit.cursor.get_children())
    is_own = Ownership(paths, top_level).is_own
    defined = {m.spelling: m for m in top_level if clang.kind(m) == CursorKind.MACRO_DEFINITION}
    own_macros = [name for name, cursor in defined.items() if is_own(cursor)]
    own_macros = [name for name in own_macros if name not in (c.VOID, *c.SCALARS)]
    evaluated = macros.evaluate(own_macros, defined, parse_after)
    if evaluated.addresses:  # their types must come from the same parse as all the others
        unit = parse_after(macros.variables_for(evaluated.addresses), clang.RECORD_MACROS)
        top_level = list(unit.cursor.get_children())

    reader = Declarations(top_level, is_own, clang.first_sentence if docs else lambda _: "")
    functions: dict[str, c.Function] = {}
    for cursor in filter(is_own, top_level):
        if clang.kind(cursor) != CursorKind.FUNCTION_DECL:
            reader.add(cursor)
        elif cursor.linkage.name == "EXTERNAL":  # a static function is in no library
            functions[cursor.spelling] = reader.function(cursor)

    types = macros.types_in(top_level)
    addresses = [reader.address(n, value, types[n]) for n, value in evaluated.addresses.items()]
    header = _with_macros(reader.finish(), functions, evaluated, addresses)
    return _select(header, only, paths[0]) if only else header


def empty_notice(header: c.Header) -> str | None:
    """What to tell whoever has dumped nothing."""
    if header.declarations or header.functions:
        return None
    return (
        "the headers declare no function, type or constant; name the header that has the "
        "declarations, or define with -D the macro that enables them"
    )


def _with_macros(
    declarations: Mapping[str, c.Declaration],
    functions: Mapping[str, c.Function],
    evaluated: macros.Macros,
    addresses: Sequence[c.Address],
) -> c.Header:
    """Add the macros. As in C, one hides a constant or a function of the same name."""
    renamed = dict(functions)
    aliases = []
    for name, target in evaluated.renames.items():
        if function := functions.get(target):
            renamed[name] = function._replace(name=name, symbol=function.symbol or target)
        elif name not in declarations and isinstance(declarations.get(target), _TYPES):
            aliases.append(c.Typedef(name, target))

    integers = dict(evaluated.integers)

    def settled(constant: c.Constant) -> c.Constant:
        return constant._replace(value=integers.pop(constant.name, constant.value))

    kept: list[c.Declaration] = []
    for declaration in declarations.values():
        if isinstance(declaration, c.Constant):
            declaration = settled(declaration)
        elif isinstance(declaration, c.Enum):
            declaration = declaration._replace(constants=tuple(map(settled, declaration.constants)))
        kept.append(declaration)
    constants = [c.Constant(*item) for item in integers.items() if item[0] not in declarations]
    taken = {*declarations, *(each.name for each in constants)}
    taken |= {one.name for item in kept if isinstance(item, c.Enum) for one in item.constants}
    literals = [each for each in evaluated.literals if each.name not in taken]
    addresses = [each for each in addresses if each.name not in taken]  # last: they need types
    return c.Header((*constants, *literals, *kept, *aliases, *addresses), tuple(renamed.values()))


def _select(header: c.Header, only: Sequence[str], path: Path) -> c.Header:
    everything: list[c.Declaration | c.Function] = [*header.declarations, *header.functions]
    known = {item.name for item in everything}
    known |= {one.name for item in everything if isinstance(item, c.Enum) for one in item.constants}
    cause, remedy = "no function, type or constant is named", "take it out of the selection"
    unknown = (name for name in only if name not in known)
    raise_any(Problem(path, 1, f"{cause} {n!r}", did_you_mean(n, known) + remedy) for n in unknown)

    wanted = set(only)
    by_name = {declaration.name: declaration for declaration in header.declarations}
    functions = tuple(function for function in header.functions if function.name in wanted)
    pending = [*functions, *(by_name[name] for name in only if name in by_name)]
    while pending:
        used = {name for ctype in c.types_of(pending.pop()) for name in c.names_in(ctype)}
        for name in used - wanted:
            wanted.add(name)
            pending.append(by_name[name])

    kept: list[c.Declaration] = []
    for item in header.declarations:
        offered = item.constants if isinstance(item, c.Enum) and item.name not in wanted else [item]
        kept += (one for one in offered if one.name in wanted)
    return c.Header(tuple(kept), functions)
