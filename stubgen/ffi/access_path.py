"""Paths from an object to a value inside it."""

from . import _wait_for_package  # noqa: F401
from .builtin.paths import AccessKind, AccessPath, AccessStep

__all__ = ["AccessKind", "AccessPath", "AccessStep"]
