"""Prints the public names and signatures, a line each. `surface.txt` is its recorded output."""

import argparse
import importlib
import inspect
import pkgutil
import sys
from pathlib import Path

from stubgen import cli, generated

MODULES = ["stubgen.ffi", "stubgen.loaders", "stubgen.loaders.cuda", "stubgen.loaders.minrpc"]
# Generated code reaches these through `Package`, or imports them by this path.
SEAM = {
    "stubgen.ffi.classes.declarations": ["Library", "NativeType"],
    "stubgen.ffi.cdecl": ["Bits", "CLibrary", "MissingSymbolError", "Prototype", "Unsupported"],
}
# Of these classes, only what generated code is written in is promised.
SEAM_MEMBERS = {
    "Field": [],
    "Library": ["export", "function", "load", "type"],
    "NativeType": ["constructor", "entry", "field", "method", "nested"]
    + ["overloaded", "overloaded_constructor", "refused_constructor"],
    "Package": ["__init__", "base", "library"],
    "TensorLike": [],
}
# Private bases that several modules use.
SHARED = ("Container", "LibraryModule", "ModuleBase", "Resource")
PROTOCOLS = "init new call getitem setitem delitem iter len enter exit dlpack dlpack_device chandle"
DUNDERS = {f"__{name}__" for name in PROTOCOLS.split()}


def signature(function):
    """Names, kinds and defaults: what a call depends on."""
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([p.replace(annotation=p.empty) for p in parameters])


def is_ours(value):
    return getattr(value, "__module__", "").startswith("stubgen.")


def describe(path, value):
    if isinstance(value, staticmethod | classmethod):
        value = value.__func__
    if inspect.isclass(value):
        yield from describe_class(path, value)
    elif inspect.isfunction(inspect.unwrap(value)):
        yield f"{path}{signature(value)}"
    else:
        yield path


def describe_class(path, cls):
    bases = [base for base in cls.__mro__[1:] if base.__name__ not in ("object", "Handle")]
    private = [b for b in bases if is_ours(b) and (b.__name__[0] == "_" or b.__name__ in SHARED)]
    yield f"{path} < {' '.join(b.__name__ for b in bases if b not in private)}".rstrip(" <")
    for owner in [cls, *private]:  # a public base has lines of its own
        for name, member in vars(owner).items():
            if name not in SEAM_MEMBERS.get(cls.__name__, [name]):
                continue
            if name == "Obj" or (name == "__call__" and cls.__name__ == "Function"):
                yield f"{path}.{name}"  # the first is a layout, the second is C when accelerated
            elif not name.startswith("_") or name in DUNDERS:
                yield from describe(f"{path}.{name}", member)


def python_surface():
    names = {name: importlib.import_module(name).__all__ for name in MODULES} | SEAM
    children = pkgutil.walk_packages(generated.__path__, "stubgen.generated.")
    for module in (importlib.import_module(child.name) for child in children):
        own = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
        names[module.__name__] = [name for name in own if not name.startswith("_")]
    for module, exported in names.items():
        for name in exported:
            path = f"{module}.{name}".removeprefix("stubgen.").replace(".classes.declarations", "")
            value = getattr(importlib.import_module(module), name)
            yield from [path] if hasattr(value, "_fields_") else describe(path, value)


def command_line_surface():
    (commands,) = (a for a in cli._parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        for action in parser._actions:
            for option in action.option_strings or [action.metavar]:
                yield f"ffi-stubgen {name} {option}"


if __name__ == "__main__":
    lines = {*python_surface(), *command_line_surface()}
    if sys.argv[1:] == ["--record"]:  # lines are only ever added
        record = Path(__file__).with_suffix(".txt")
        lines.update(record.read_text().splitlines())
        record.write_text("".join(f"{line}\n" for line in sorted(lines)))
    else:
        print("\n".join(sorted(lines)))
