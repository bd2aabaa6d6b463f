"""The templates pass: prints what the earlier passes decided."""

from __future__ import annotations

import functools
import importlib

import jinja2

from stubgen.codegen.types.code import View


def fill(view: View) -> str:
    """A block's text: not indented, and with one final line end unless it is empty."""
    text = _environment().get_template(f"{view.template}.py.j2").render(view.values).strip("\n")
    return f"{text}\n" if text else ""


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(importlib.import_module("stubgen.templates").__path__[0]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # folding constants costs more than it saves in one run
    )
