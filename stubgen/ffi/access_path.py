"""Paths from an object to a value inside it."""

from .builtin.paths import AccessKind, AccessPath, AccessStep

__all__ = ["AccessKind", "AccessPath", "AccessStep"]
