"""What a bundle holds. The run time is read as bytes, and never imported."""

from __future__ import annotations

from importlib.metadata import distribution
from pathlib import Path

_STUBGEN = Path(__file__).parent.parent
_INIT = '''"""The run time of ffi-stubgen, which this package's bindings use.

Import it with `from ._stubgen import ffi`. `ffi-stubgen update` writes this folder, so
do not edit it. Its licence is in LICENSE.
"""
'''
# The tools that read settings from the folder itself are told to pass over it.
_SETTINGS = {
    ".clang-format": "DisableFormat: true\nSortIncludes: false\n",
    ".gitattributes": "* linguist-generated\n",
    "ruff.toml": 'lint.exclude = ["*"]\nformat.exclude = ["*"]\nforce-exclude = true\n',
}


def files() -> dict[str, bytes]:
    """Each file of a bundle, by its path in it."""
    texts = {"__init__.py": _INIT, "LICENSE": _licence(), **_SETTINGS}
    found = {name: text.encode() for name, text in texts.items()}
    for path in (_STUBGEN / "cmake").glob("*.cmake"):
        found[path.name] = path.read_bytes()
    for path in (_STUBGEN / "ffi").rglob("*"):
        if path.suffix in (".py", ".c", ".h") and path.is_file():
            found[path.relative_to(_STUBGEN).as_posix()] = path.read_bytes()
    return dict(sorted(found.items()))


def _licence() -> str:
    if (_STUBGEN.parent / "templates").is_dir() and (_STUBGEN.parent / "setup.py").is_file():
        return (_STUBGEN.parent / "LICENSE").read_text("utf-8")  # in a checkout
    text = distribution("ffi-stubgen").read_text("licenses/LICENSE")
    if text is None:
        raise FileNotFoundError("the installed ffi-stubgen has lost its licence")
    return text
