# ruff: noqa: N999
"""PyInstaller runs this for a program that imports the run time."""

from stubgen.freezing.contents import hook

__all__ = ["hook"]
