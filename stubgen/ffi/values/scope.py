"""What decides which Python value a native object becomes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Wrapper = Callable[[int], Any]
"""Takes over one reference to a native object, given by its handle, and returns its Python value."""


class Scope(dict[Any, Wrapper]):
    """A table from type index to `Wrapper`, filled on demand.

    Each package of bindings has a scope, so that its functions return its own classes. An object
    remembers the scope that wrapped it, and passes it on to whatever is read through it.
    """

    def __missing__(self, tag: int) -> Wrapper:
        return self.setdefault(tag, self.wrapper_for(tag))

    def wrapper_for(self, tag: int) -> Wrapper:
        raise NotImplementedError
