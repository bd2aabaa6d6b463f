"""The command line: arguments, messages and exit codes."""

from __future__ import annotations

import argparse
import contextlib
import errno
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from stubgen.blocks.walking import BUNDLE_FOLDER
from stubgen.commands import listing, release_notes, sync
from stubgen.config import TENSOR_KINDS, Dump
from stubgen.problems import Problem, StubgenError

DONE, STALE, FAILED = 0, 1, 2

_LIB_HELP = "a library, as a path or PACKAGE:NAME; repeat for several"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. Nothing that goes wrong shows a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A run builds large trees and hardly any cycles, which the collector would walk repeatedly.
    gc.set_threshold(200_000)
    try:
        code = _run(_parser().parse_args(arguments))
        print(end="", flush=True)
        return code
    except StubgenError as error:
        message = str(error)
    except KeyboardInterrupt:
        message = "interrupted; every file is whole"
    except Exception as error:
        if _is_closed_pipe(error):
            message = ""
        elif os.environ.get("STUBGEN_DEBUG"):
            raise
        else:
            message = str(_unexpected(error))
    _flush_or_discard_output()
    if message:
        with contextlib.suppress(OSError):
            print(message, file=sys.stderr)
    return FAILED


def _is_closed_pipe(error: Exception) -> bool:
    if os.name == "nt" and isinstance(error, OSError) and not error.filename:
        return error.errno in (errno.EINVAL, errno.EPIPE)  # Windows mostly gives the first
    return isinstance(error, BrokenPipeError)


def _unexpected(error: Exception) -> Problem:
    if isinstance(error, OSError):
        remedy = "remove the cause and run the command again"
        path = str(error.filename or "ffi-stubgen")
        return Problem(path, 1, error.strerror or str(error), remedy)
    if isinstance(error, MemoryError):
        remedy = "give it more, or name fewer packages in one run"
        return Problem("ffi-stubgen", 1, "the command ran out of memory", remedy)
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    cause = f"internal error ({type(error).__name__}: {error})"
    remedy = "please report it, with the output of a run under STUBGEN_DEBUG=1"
    return Problem(frame.f_code.co_filename, line, cause, remedy)


def _flush_or_discard_output() -> None:
    try:
        print(end="", flush=True)
    except OSError:  # Python would try again at exit, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run(options: argparse.Namespace) -> int:
    if options.command == "update":
        sync.update(options.paths, options.schemas, options.force)
    elif options.command == "check" and not options.live:
        return DONE if sync.check(options.paths, options.schemas, options.diff) else STALE
    elif options.command == "diff":
        return DONE if release_notes.run(options.revision) else STALE
    elif options.command == "list":
        listing.run(options.pattern)
    elif options.command == "cmake-dir":
        print(Path(__file__).resolve().with_name("cmake").as_posix())
    else:
        return _run_with_readers(options)
    return DONE


def _run_with_readers(options: argparse.Namespace) -> int:
    """These commands may load libclang or libcst, which `update` and `check` must do without."""
    from stubgen.commands import dump, init, live, refresh

    if options.command == "check":
        is_fresh = sync.check(options.paths, options.schemas, options.diff, live.stale_schemas)
        return DONE if is_fresh else STALE
    if options.command == "dump":
        dump.run(_dump_options(options), options.output, options.verbose)
    elif options.command == "refresh":
        is_fresh = refresh.run(options.directory, options.libs, options.check, options.force)
        return DONE if is_fresh else STALE
    else:
        package = options.prefix, options.tensors, options.bundle
        request = init.Request(options.directory, _package_dump(options), *package)
        if options.command == "init":
            init.run(request)
        else:
            from stubgen.commands import migrate  # libcst would slow every build's `refresh`

            migrate.run(request, options.diff)
    return DONE


def _package_dump(options: argparse.Namespace) -> Dump:
    if options.command == "init" and not (options.libs or options.sources):
        options.refuse("--lib or --source is needed")
    return Dump(
        libs=tuple(options.libs),
        sources=tuple(options.sources),
        include_dirs=tuple(options.include_dirs),
        defines=tuple(options.defines),
        docs=options.docs,
    )


def _dump_options(options: argparse.Namespace) -> Dump:
    lists = {name: tuple(getattr(options, name)) for name in Dump._fields if name != "docs"}
    request = Dump(**lists, docs=options.docs)
    if options.output is None and request != Dump():
        options.refuse("-o FILE is needed, to name the schema to write")
    if options.output and not (request.libs or request.sources or request.headers):
        options.refuse("--lib, --source or --header is needed; with no options, all are refreshed")
    if request.headers and (request.prefixes or request.sources):
        options.refuse("--prefix and --source go with --lib, not with --header")
    if request.only and not request.headers:
        options.refuse("--only goes with --header, not with --lib")
    return request


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ffi-stubgen",
        description="Typed Python bindings for TVM FFI libraries, generated between markers.",
        epilog="example:\n  ffi-stubgen init zoo --lib build/libzoo.so --prefix zoo\n\n"
        "Defaults come from [tool.stubgen] in the nearest pyproject.toml.\n"
        "Exit codes: 0 done or up to date, 1 something is stale or breaks callers, 2 any error.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
        added = commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:" + "".join(f"\n  ffi-stubgen {name} {e}".rstrip() for e in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        added.set_defaults(command=name, refuse=added.error)
        return added

    update = command(
        "update", "regenerate the stale blocks", "", "zoo/__init__.py --schemas schemas"
    )
    _add_paths(update)
    update.add_argument("--force", action="store_true", help="overwrite blocks edited by hand")

    check = command("check", "name the stale blocks, and write nothing", "--diff", "zoo --live")
    _add_paths(check)
    check.add_argument("--diff", action="store_true", help="show what update would change")
    check.add_argument("--live", action="store_true", help="also compare schemas with new dumps")

    dump = command(
        "dump",
        "write the schema of libraries, sources or C headers; with no options, refresh all",
        "--lib build/libzoo.so --source src/zoo.cc -o schemas/zoo.json",
        "--header include/zoo.h -I include -o schemas/zoo_abi.json",
        "",
    )
    what = dump.add_mutually_exclusive_group()
    what.add_argument("--lib", **_many("libs", "LIB", _LIB_HELP))
    what.add_argument("--header", **_many("headers", "FILE", "a C header: a path or PACKAGE:PATH"))
    dump.add_argument("--prefix", **_many("prefixes", "P", "keep only this namespace's keys"))
    _add_sources(dump)
    dump.add_argument("--only", **_many("only", "NAME", "keep only these C declarations"))
    text = "list every callable that got no names from --source, or remains unchecked"
    dump.add_argument("-v", "--verbose", action="store_true", help=text)
    dump.add_argument("-o", "--output", type=Path, metavar="FILE", help="the schema to write")

    init = command(
        "init",
        "make a schema, the configuration and a package of bindings",
        "zoo --lib build/libzoo.so --prefix zoo --source src/zoo.cc",
        "kernels --source csrc/norm.cu -I include",
        "tirx --lib tvm_tirx:tvm_runtime --lib tvm_tirx:tvm_tirx_compiler",
    )
    _add_package_options(init, "the package to make or extend")

    refresh = command(
        "refresh",
        "dump and update one package from libraries that were just built",
        "zoo --lib out/libzoo.so",
        "zoo --lib out/libzoo.so --check",
    )
    refresh.add_argument("directory", type=Path, metavar="DIR", help="a package made by init")
    refresh.add_argument("--lib", required=True, **_many("libs", "FILE", "a built library"))
    mode = refresh.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only report what is stale")
    mode.add_argument("--force", action="store_true", help="overwrite blocks edited by hand")

    diff = command("diff", "list what has changed for callers since a git revision", "", "v1.2")
    text = "a tag, a branch or a commit (default: the last tag)"
    diff.add_argument("revision", nargs="?", metavar="REVISION", help=text)

    command("cmake-dir", "print the folder that holds bindings.cmake", "")

    migrate = command(
        "migrate",
        "move a package from tvm_ffi and tvm-ffi-stubgen to these bindings",
        "python/zoo --lib build/libzoo.so --diff",
        "python/zoo --lib build/libzoo.so --source src --bundle",
    )
    _add_package_options(migrate, "the package to move")
    migrate.add_argument("--diff", action="store_true", help="show the changes, and write nothing")

    listing = command(
        "list", "show each key as bound or not, mirrored or opaque, and why", "", "'ir.*'"
    )
    listing.add_argument("pattern", nargs="?", metavar="PATTERN", help="show only matching keys")
    return parser


def _many(dest: str, metavar: str, text: str) -> dict[str, Any]:
    """An option that may be repeated, and may take several values at once."""
    repeatable = {"action": "extend", "nargs": "+", "default": []}
    return {**repeatable, "dest": dest, "metavar": metavar, "help": text}


def _add_paths(parser: argparse.ArgumentParser) -> None:
    text = "a Python file or a folder (default: the configured paths)"
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=text)
    parser.add_argument("--schemas", type=Path, metavar="DIR", help="the folder of schemas")


def _add_package_options(parser: argparse.ArgumentParser, directory_help: str) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help=directory_help)
    parser.add_argument("--lib", **_many("libs", "LIB", _LIB_HELP))
    text = "bind only P.*, with P stripped from the names"
    parser.add_argument("--prefix", metavar="P", help=text)
    _add_sources(parser)
    text = "what tensors come back as: the caller's kind of array (the default), or one kind"
    parser.add_argument("--tensors", choices=TENSOR_KINDS, help=text)
    text = f"keep a copy of the run time in DIR/{BUNDLE_FOLDER}, so that users need no stubgen"
    parser.add_argument("--bundle", action="store_true", help=text)


def _add_sources(parser: argparse.ArgumentParser) -> None:
    text = "C++, CUDA or Python code to read names from: a file, a folder or compile_commands.json"
    parser.add_argument("--source", **_many("sources", "PATH", text))
    parser.add_argument("-I", **_many("include_dirs", "DIR", "a folder to search for includes"))
    parser.add_argument("-D", **_many("defines", "NAME[=VALUE]", "a macro to define"))
    text = "leave all docs out of the schema"
    parser.add_argument("--no-docs", dest="docs", action="store_false", help=text)
