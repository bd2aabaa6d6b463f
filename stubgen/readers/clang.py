"""libclang as the C and C++ readers use it: its search path, fatal diagnostics and comments."""

from __future__ import annotations

import ctypes
import functools
import importlib.util
import os
import re
import subprocess
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from clang import cindex  # type: ignore[import-untyped]

from stubgen.problems import Problem, StubgenError, raise_any

Cursor: TypeAlias = Any
Type: TypeAlias = Any
Unit: TypeAlias = Any
Location: TypeAlias = Any
Diagnostic: TypeAlias = Any
Locations: TypeAlias = Sequence[str | os.PathLike[str]]  # each a path or PACKAGE:PATH
CursorKind: Any = cindex.CursorKind
TypeKind: Any = cindex.TypeKind
library: Any = cindex.conf.lib  # for the calls that the bindings do not wrap

RECORD_MACROS: int = cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
SKIP_INSTANTIATION: int = cindex.TranslationUnit.PARSE_INCOMPLETE
SKIP_BODIES: int = cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
KEEP_GOING = 0x200  # after a missing include
_RESOURCES = Path(__file__).parent  # clang takes its builtin headers from include/ in this folder
_MAX_PROBLEMS = 10  # later errors mostly follow from these
_IN_PACKAGE = re.compile(r"([A-Za-z_][\w.]*):(.*)")
_NOT_UTF8 = re.compile("[\udc80-\udcff]")

# Every text of libclang's comes through this function, whose binding fails on what is not UTF-8.
library.clang_getCString.restype = ctypes.c_char_p
library.clang_getCString.errcheck = lambda data, *_: (data or b"").decode(errors="surrogateescape")


def _unwrapped(name: str, result: Any, argument: Any = ctypes.c_void_p) -> Any:
    """A function of libclang that its bindings do not declare."""
    return ctypes.CFUNCTYPE(result, argument)((f"clang_{name}", library))


_is_invalid = _unwrapped("isInvalidDeclaration", ctypes.c_uint, cindex.Cursor)
_comment_range = _unwrapped("Cursor_getCommentRange", cindex.SourceRange, cindex.Cursor)
_evaluate = _unwrapped("Cursor_Evaluate", ctypes.c_void_p, cindex.Cursor)
_result_kind = _unwrapped("EvalResult_getKind", ctypes.c_int)
_is_unsigned = _unwrapped("EvalResult_isUnsignedInt", ctypes.c_uint)
_as_unsigned = _unwrapped("EvalResult_getAsUnsigned", ctypes.c_ulonglong)
_as_signed = _unwrapped("EvalResult_getAsLongLong", ctypes.c_longlong)
_as_double = _unwrapped("EvalResult_getAsDouble", ctypes.c_double)
_dispose = _unwrapped("EvalResult_dispose", None)
_availability = ctypes.CFUNCTYPE(ctypes.c_int, cindex.Cursor, *[ctypes.c_void_p] * 5, ctypes.c_int)(
    ("clang_getCursorPlatformAvailability", library)
)
_INTEGER_RESULT, _FLOAT_RESULT = 1, 2


def resolve_path(location: str | os.PathLike[str]) -> Path:
    """A path, or ``PACKAGE:PATH`` for one inside an installed package."""
    text = os.fspath(location)
    match = _IN_PACKAGE.fullmatch(text)
    if match is None or os.path.splitdrive(text)[0] or Path(text).exists():
        return Path(text).absolute()
    package, *children = match[1].split(".")  # find_spec would import the parent of a dotted name
    spec = importlib.util.find_spec(package)
    folders = spec and spec.submodule_search_locations
    if not folders:
        cause = f"the package {package!r} is not installed"
        raise StubgenError(Problem(text, 1, cause, "install it, or give a plain path"))
    candidates = [Path(folder, *children, match[2]) for folder in folders]
    return next(filter(Path.exists, candidates), candidates[0])


def existing_files(locations: Locations) -> list[Path]:
    paths = list(dict.fromkeys(map(resolve_path, locations)))
    raise_any(Problem(p, 1, "no such file", "correct the path") for p in paths if not p.is_file())
    return paths


def include_folders(include_dirs: Locations) -> list[Path]:
    folders = [resolve_path(folder).resolve() for folder in include_dirs]
    raise_any(Problem(p, 1, "no such folder", "correct the -I") for p in folders if not p.is_dir())
    return folders


def include_options(include_dirs: Locations) -> list[str]:
    """The given folders, then TVM FFI's as a system folder."""
    folders = include_folders(include_dirs)
    ffi = resolve_path("tvm_ffi:include").resolve()
    return [f"-I{folder}" for folder in folders] + ([] if ffi in folders else [f"-isystem{ffi}"])


def force_include(path: Path) -> list[str]:
    """Options like ``-include``, which would prefer another compiler's precompiled header."""
    return ["-Xclang", "-include", "-Xclang", str(path)]


@functools.cache
def macos_sdk() -> str:
    """Where macOS keeps its headers. Apple's compiler is told that; libclang is not."""
    if os.path.isdir(given := os.environ.get("SDKROOT", "")):
        return given
    try:  # SDKROOT may also be a name, such as `macosx`, which xcrun understands
        asked = subprocess.run(["xcrun", "--show-sdk-path"], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(asked.stdout.strip())


def _sdk_options(options: Sequence[str]) -> list[str]:
    is_wanted = sys.platform == "darwin" and not {"-isysroot", "--sysroot"} & {*options}
    return ["-isysroot", macos_sdk()] if is_wanted and macos_sdk() else []


def parse(path: Path, options: Sequence[str], text: str | None = None, flags: int = 0) -> Unit:
    """Parse a file, or ``text`` in its place. The caller looks at the errors."""
    unsaved = [] if text is None else [(str(path), text)]
    arguments = ["-w", f"-resource-dir={_RESOURCES}", *_sdk_options(options), *options]
    try:
        return cindex.Index.create().parse(str(path), arguments, unsaved, flags)
    except cindex.TranslationUnitLoadError:
        cause = f"libclang cannot read it with the options {' '.join(options)}"
        raise StubgenError(Problem(path, 1, cause, "check the file and the options")) from None


def errors(unit: Unit) -> list[Any]:
    return [found for found in unit.diagnostics if found.severity >= cindex.Diagnostic.Error]


def problems_in(unit: Unit, path: Path) -> list[Problem]:
    """libclang goes on after an error, with wrong types and sizes, so every error is fatal."""
    problems = []
    for error in errors(unit)[:_MAX_PROBLEMS]:
        place = error.location
        remedy = "correct the code, or include what it depends on"
        if error.spelling.endswith("file not found"):
            remedy = "name its folder with -I"
        if place.file is not None and os.path.exists(place.file.name):
            problems.append(Problem(place.file.name, place.line, error.spelling, remedy))
        else:
            problems.append(Problem(path, 1, error.spelling, remedy))
    return problems


def kind(node: Cursor | Type) -> Any:
    """The kind of a cursor or a type, or None for one that the bindings do not know."""
    try:
        return node.kind
    except ValueError:
        return None


def is_invalid(declaration: Cursor) -> bool:
    """Whether an error has spoilt it. Its type is then made up, and is often `int`."""
    return bool(_is_invalid(declaration))


def number_of(expression: Cursor) -> int | float | None:
    """The value of a constant expression."""
    result = _evaluate(expression)
    if not result:
        return None
    try:
        number: int | float | None = None
        if _result_kind(result) == _INTEGER_RESULT:
            number = (_as_unsigned if _is_unsigned(result) else _as_signed)(result)
        elif _result_kind(result) == _FLOAT_RESULT:
            number = _as_double(result)
        return number
    finally:
        _dispose(result)


def template_number(function: Cursor, index: int) -> int | None:
    """The argument of a function template's instance, if that is an integer."""
    try:
        kind = function.get_template_argument_kind(index)
    except ValueError:  # a kind that the bindings do not know
        return None
    is_integer = kind == cindex.TemplateArgumentKind.INTEGRAL
    return int(function.get_template_argument_value(index)) if is_integer else None


def deprecation_of(declaration: Cursor) -> str | None:
    """The message of its `[[deprecated]]`, which may be empty."""
    is_deprecated, message = ctypes.c_int(), cindex._CXString()
    _availability(
        declaration, ctypes.byref(is_deprecated), ctypes.byref(message), None, None, None, 0
    )
    text: str = library.clang_getCString(message)
    return checked_text(text, declaration.location, "its message") if is_deprecated else None


def find_all(unit: Unit, kinds: Collection[Any], within: Collection[Any] = ()) -> list[Cursor]:
    """The cursors of some kinds outside system headers, in order, in one native traversal.

    With ``within``, only cursors of those kinds are entered.
    """
    wanted, entered = ({kind.value for kind in each} for each in (kinds, within))
    top = CursorKind.TRANSLATION_UNIT.value
    skip_children, enter = 1, 2
    found = []

    def visit(cursor: Cursor, parent: Cursor, _: object) -> int:
        if parent._kind_id == top and cursor.location.is_in_system_header:
            return skip_children
        if cursor._kind_id in wanted:
            cursor._tu = unit  # as the bindings' own traversal does
            found.append(cursor)
        return enter if not entered or cursor._kind_id in entered else skip_children

    library.clang_visitChildren(unit.cursor, cindex.callbacks["cursor_visit"](visit), None)
    return found


def comments_between(unit: Unit, start: Any, end: Any) -> list[str]:
    """The comments between two source locations."""
    if start.file is None or end.file is None or start.file.name != end.file.name:
        return []
    ends = (cindex.SourceLocation.from_offset(unit, at.file, at.offset) for at in (start, end))
    tokens = unit.get_tokens(extent=cindex.SourceRange.from_locations(*ends))
    comments = (token for token in tokens if token.kind == cindex.TokenKind.COMMENT)
    return [token.spelling for token in comments if token.location.offset < end.offset]


def comment_start(declaration: Cursor) -> Location:
    return _comment_range(declaration).start


def checked_comment(comment: str, place: Location, other_remedy: str = "") -> str:
    return checked_text(comment, place, "its doc comment", other_remedy)


def checked_text(text: str, place: Location, subject: str, other_remedy: str = "") -> str:
    """Text that is to go into a schema. Any guess at its encoding could garble it."""
    if _NOT_UTF8.search(text):
        remedy = f"save the file as UTF-8{other_remedy}"
        raise StubgenError(Problem(place.file.name, place.line, f"{subject} is not UTF-8", remedy))
    return text


def first_sentence(cursor: Cursor) -> str:
    """The start of a declaration's doc comment."""
    brief = checked_comment(cursor.brief_comment, cursor.location, ", or give --no-docs")
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", " ".join(brief.split()), maxsplit=1)[0]
