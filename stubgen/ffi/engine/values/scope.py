"""What decides which Python value a native object becomes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Wrapper = Callable[[int], Any]
"""Takes over one reference to a native object, given by its handle, and returns its Python value."""

_MOST_ENTRIES = 4096  # streams come and go


class Scope(dict[Any, Any]):
    """A table from type index to `Wrapper`, filled on demand.

    Each package of bindings has a scope, so that its functions return its own classes. An object
    remembers the scope that wrapped it, and passes it on to whatever is read through it.

    A call that is given tensors looks up their *origin* in its scope, and gets the scope for its
    results. The origin is the `Producer` of the first tensor, or a pair of that and a `Stream`.
    """

    module: str | None = None
    """That of the package whose classes these are, if there is one."""
    stream: tuple[int, int, int] | None = None
    """The stream on which the tensors that this scope wraps were made, if that is known."""

    def __missing__(self, key: Any) -> Any:
        if len(self) > _MOST_ENTRIES:
            self.clear()
        found = self.wrapper_for(key) if isinstance(key, int) else self.scope_for(key)
        return self.setdefault(key, found)

    def wrapper_for(self, tag: int) -> Wrapper:
        raise NotImplementedError

    def scope_for(self, origin: Any) -> Scope:
        return self
