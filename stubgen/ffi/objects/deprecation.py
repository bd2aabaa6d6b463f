"""Marks a generated `def` whose C++ function is ``[[deprecated]]``. Its wrapper then warns."""

from typing import TYPE_CHECKING

__all__ = ["deprecated"]

if TYPE_CHECKING:  # they know only the standard decorator, and have its stub even if it is absent
    from typing_extensions import deprecated  # pyright: ignore[reportMissingModuleSource]
else:

    def deprecated(message):
        def mark(prototype):
            getattr(prototype, "__func__", prototype).__deprecated__ = message
            return prototype

        return mark
