"""Prints what the earlier stages decided."""

from __future__ import annotations

import functools
import importlib

import jinja2


def fill(template: str, **values: object) -> str:
    """The text of ``templates/<template>.py.j2``, with one final line end unless it is empty."""
    text = _environment().get_template(f"{template}.py.j2").render(values).strip("\n")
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
