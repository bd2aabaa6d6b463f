"""What a bundle holds. The run time is read as text, and never imported."""

from __future__ import annotations

import functools
from pathlib import Path

_STUBGEN = Path(__file__).parent.parent
_RUN_TIME = _STUBGEN / "ffi"
_CMAKE = _STUBGEN / "cmake"
# Only the loaders, and pickles that name the installed run time, need these.
_LEFT_OUT = ("calling", "internal.py")
# A project's formatters, linters and type checker are to pass over these files.
_PYTHON_HEADER = "# fmt: off\n# flake8: noqa\n# isort: skip_file\n# mypy: ignore-errors\n"
_C_HEADER = "// clang-format off\n"
_INIT = '''"""The run time of ffi-stubgen, which this package's bindings use: `from ._stubgen import ffi`.

`ffi-stubgen update` writes this folder, so do not edit it. To keep wheels small, it lacks the
comments and most docstrings of the original. Its licence is in LICENSE.
"""
'''


@functools.cache
def _originals() -> dict[str, str]:
    """By their paths in the bundle."""
    files = {path.name: path for path in _CMAKE.glob("*.cmake")}
    for path in _RUN_TIME.rglob("*.*"):
        parts = path.relative_to(_RUN_TIME).parts
        if path.suffix in (".py", ".c", ".h") and parts[0] not in _LEFT_OUT:
            files["/".join(("ffi", *parts))] = path
    return {name: files[name].read_text("utf-8") for name in sorted(files)}


@functools.cache
def origin() -> str:
    """A digest of all that decides a bundle's contents, which is much quicker than making them."""
    import hashlib  # only projects with a bundle pay for it

    recipe = [Path(__file__), Path(__file__).with_name("shrinking.py")]
    texts = [*_originals().items(), *(path.read_text("utf-8") for path in recipe)]
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:16]


@functools.cache
def files() -> dict[str, bytes]:
    """Each file of a bundle, by its path in it."""
    from stubgen.bundle.shrinking import shrink_c, shrink_python  # only a stale bundle pays

    texts = _originals() | {
        "__init__.py": _INIT,
        "LICENSE": _licence(),
        ".gitattributes": "* linguist-generated\n",
    }
    python = {
        name.removeprefix("ffi/"): text
        for name, text in _originals().items()
        if name.endswith(".py")
    }
    texts |= {f"ffi/{n}": _PYTHON_HEADER + text for n, text in shrink_python(python).items()}
    texts |= {n: _C_HEADER + shrink_c(t) for n, t in texts.items() if n.endswith((".c", ".h"))}
    return {name: texts[name].encode() for name in sorted(texts)}


def _licence() -> str:
    if (_STUBGEN.parent / "templates").is_dir() and (_STUBGEN.parent / "setup.py").is_file():
        return (_STUBGEN.parent / "LICENSE").read_text("utf-8")  # in a checkout
    from importlib.metadata import distribution

    text = distribution("ffi-stubgen").read_text("licenses/LICENSE")
    if text is None:
        raise FileNotFoundError("the installed ffi-stubgen has lost its licence")
    return text
