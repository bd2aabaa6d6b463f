"""What is known about one tensor, and whether two may share memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple


class Facts(NamedTuple):
    """A tracer's lengths may be symbols. What a framework cannot tell is None."""

    dtype: str
    shape: Sequence[Any]
    strides: Sequence[int] | None = None  # in elements
    device: str | None = None  # such as "cuda:0"
    address: int | None = None
    item_size: int = 0
    is_read_only: bool = False

    def _axes(self) -> list[tuple[int, int]]:
        """The length, and the step in bytes, of each axis that has more than one element."""
        pairs = zip(self.shape, self.strides or (), strict=True)
        return [(length, stride * self.item_size) for length, stride in pairs if length > 1]

    def _extent(self, period: int = 0) -> tuple[int, int]:
        """The start and size of its memory, without the axes that step by multiples of a period."""
        reaches = [(n - 1) * step for n, step in self._axes() if not period or step % period]
        start = (self.address or 0) + sum(reach for reach in reaches if reach < 0)
        return start, sum(map(abs, reaches)) + self.item_size

    def _has_memory(self) -> bool:
        return self.address is not None and 0 not in self.shape

    def is_packed(self) -> bool:
        packed = 1
        for length, stride in zip(self.shape[::-1], (self.strides or ())[::-1], strict=False):
            if length != 1 and stride != packed:
                return 0 in self.shape
            packed *= length
        return True

    def has_packed_rows(self) -> bool:
        return not self.strides or self.strides[-1] == 1 or self.shape[-1] == 1 or 0 in self.shape

    def is_same_view(self, other: Facts) -> bool:
        ours, theirs = ((f.address, [*f.shape], f.item_size, f._axes()) for f in (self, other))
        return ours == theirs

    def may_overlap(self, other: Facts) -> bool:
        if not (self._has_memory() and other._has_memory() and self.device == other.device):
            return False
        (start, size), (other_start, other_size) = self._extent(), other._extent()
        if start + size <= other_start or other_start + other_size <= start:
            return False
        # Slices of one tensor, such as q and k of a fused qkv, take turns within each of its rows.
        for period in filter(None, (abs(n) * self.item_size for n in self.strides or ())):
            (start, size), (other_start, other_size) = self._extent(period), other._extent(period)
            if size <= (other_start - start) % period <= period - other_size:
                return False
        return True

    def may_overlap_itself(self) -> bool:
        reach = 0
        for step, length in sorted((abs(s), n) for n, s in self._axes() if self._has_memory()):
            if step <= reach:
                return True
            reach += (length - 1) * step
        return False
