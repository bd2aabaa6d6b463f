"""Paths from an object to a value inside it."""

from .structural.paths import AccessKind, AccessPath, AccessStep

__all__ = ["AccessKind", "AccessPath", "AccessStep"]
