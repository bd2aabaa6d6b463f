"""Reads parameter names, defaults and docs from the Python wrappers that a library ships."""
