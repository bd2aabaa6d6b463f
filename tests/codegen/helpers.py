"""Generates bindings from declared schemas, and holds generated packages to their standards."""

import re
import sys
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

from stubgen.blocks.reading import parse_document
from stubgen.codegen.guard import find_edit
from stubgen.codegen.pipeline import find_revisions
from stubgen.schema.c.json_form import header_text, read_header
from stubgen.schema.catalog import load_catalog
from stubgen.schema.forms.data_file import DataFile
from tests.project import Project, block
from tests.support import ROOT, run_python, succeed
from tests.type_checkers import assert_mypy_agrees

SECTION = block("import-section") + "\n\n"


def declared(kind, key, *settings):
    """An overlay's table that declares a type or a function of the library `zoo`."""
    return "\n".join([f'[{kind}."{key}"]', "declare = true", 'library = "zoo"', *settings, ""])


def project_with(root, files, overlay=""):
    """The usual project, but with only these files in its package."""
    project = Project(root)
    project.write("zoo/__init__.py", "")
    (root / "zoo/care.py").unlink()
    project.write("schemas/zoo.toml", f"format = 1\n{textwrap.dedent(overlay)}")
    for name, text in files.items():
        project.write(f"zoo/{name}", text)
    return project


def generate(root, files, overlay=""):
    project = project_with(root, files, overlay)
    project.succeed("update")
    project.succeed("check")
    return project


def assert_tools_content(root, package, *scripts):
    """Black, ruff with its defaults and with this project's settings, and mypy."""
    succeed(sys.executable, "-m", "black", "--check", "--diff", "--fast", package, cwd=root)
    for settings in ("--isolated", f"--config={ROOT / 'pyproject.toml'}"):
        succeed(
            sys.executable,
            "-m",
            "ruff",
            "check",
            "--no-cache",
            "--output-format=concise",
            settings,
            package,
            cwd=root,
        )
    assert_mypy_agrees(root, package, *scripts)


TYPE_HINTS = """
import inspect, typing

def resolve(owner):
    for value in [*vars(owner).values()]:
        value = getattr(value, "__func__", value)
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isclass(value) or hasattr(value, "__wrapped__"):
            assert "ForwardRef" not in repr(typing.get_type_hints(value)), value
        if inspect.isclass(value) and owner is module:
            resolve(value)

resolve(module)
"""


def assert_type_hints_resolve(root, package):
    """For each class, method and wrapper, when nothing but its module has been imported."""
    assert_any_module_first(root, package, alone=TYPE_HINTS)


def assert_any_module_first(root, package, then="", alone=""):
    """Import each module first, in a process of its own, and run `alone` on it as `module`.

    Then import the others, and run `then`.
    """
    folder = root / package
    paths = (path.relative_to(root).with_suffix("") for path in sorted(folder.rglob("*.py")))
    modules = [".".join(path.parts).removesuffix(".__init__") for path in paths]
    code = """
        import gc, importlib, os, sys, traceback
        import inspect, typing  # once, rather than in each process
        from stubgen import ffi

        gc.disable()  # a collection would copy every page that a process shares with this one
        sys.pycache_prefix, alone, then, *modules = sys.argv[1:]
        for first in modules:
            if os.fork() == 0:
                try:
                    exec(alone, {"module": importlib.import_module(first)})
                    for name in modules:
                        importlib.import_module(name)
                    exec(then, {})
                except BaseException:
                    traceback.print_exc()
                    os._exit(1)
                os._exit(0)
            assert os.wait()[1] == 0, f"{first} cannot be imported first"
    """
    with tempfile.TemporaryDirectory() as cache:
        run_python(code, cache, alone, textwrap.dedent(then), *modules, cwd=root)


def c_module(header):
    """The source of a module that has just the block for this C header, before formatting."""
    catalog = load_catalog(Path("/none"), pending={Path("/none/demo.json"): header_text(header)})
    document = parse_document(Path("/demo.py"), (SECTION + block("c/demo")).encode())
    (revision,) = find_revisions(catalog, [document], checksums=False)
    return "".join(revision.texts.values())


def c_bindings(header):
    """The names that the block defines, after a trip through the schema file."""
    header = read_header(DataFile(Path("demo.json"), header_text(header)))
    names = {}
    exec(c_module(header), names)  # noqa: S102
    return SimpleNamespace(**names)


def edits_by_shape(path):
    """What the guard would take for typed in a file with no checksums, if all its code changed.

    Only the names stay: those that are imported or listed, and those of undecorated methods.
    """
    document = parse_document(path, re.sub(rb".*# stubgen checksum:.*\n", b"", path.read_bytes()))
    for one in document.blocks if document else ():
        names = re.findall(r"def (__\w+__)\(", one.body)
        if one.kind in ("import-section", "__all__", "export"):
            names = re.findall(r"\w+", one.body)
        if edit := find_edit(document, one, f"{one.indent}{names!r}\n"):
            yield path, edit
