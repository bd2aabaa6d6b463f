"""NumPy."""

from __future__ import annotations

from typing import Any

from ..engine.values.producers import Producer


class NumpyArrays(Producer):
    packages = ("numpy",)
    has_no_streams = True

    def empty_in_place(self, array: Any) -> None:
        array.__setstate__((1, (0,), array.dtype, False, b""))
