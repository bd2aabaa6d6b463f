"""A contract as numbers, for accelerator/contract.c, where `struct Slot` names them."""

from __future__ import annotations

import array
import sys

from ...engine.values.scalars import DataType, Device
from .slots import ANY_LENGTH, FREE, SHARED, Contract, Dimension, Slot, names_in

MOST = 64  # parameters, and names of lengths
_NOWHERE, _NO_EXAMPLE = -1, -2
_NUMBER, _NAME, _ANY_LENGTH = range(3)
_LEADING = {None: 0, SHARED: 1, FREE: 2}
_LAYOUTS = {None: 0, "strided_rows": 1, "strided": 2}


def length_names(contract: Contract) -> list[str]:
    slots = *contract.params, *contract.results
    return list(dict.fromkeys(name for slot in slots for name in names_in(*slot.dimensions)))


class Tables:
    """`order` has the names of the parameters as a wrapper takes them."""

    def __init__(self, contract: Contract, order: list[str]) -> None:
        self._contract, self._order, self._names = contract, order, length_names(contract)
        self._positions = {slot.name: at for at, slot in enumerate(contract.params)}
        self._pool: list[int] = []
        rows = [
            number for slot in (*contract.params, *contract.results) for number in self._row(slot)
        ]
        self.slots, self.pool = (array.array("q", each).tobytes() for each in (rows, self._pool))

    def _store(self, numbers: list[int]) -> int:
        self._pool += numbers
        return len(self._pool) - len(numbers)

    def _node(self, one: Dimension) -> list[int]:
        if isinstance(one, tuple):
            return [ord(one[0][0]), *(self._store(self._node(part)) for part in one[1:])]
        if isinstance(one, int):
            return [_NUMBER, one, 0]
        return [_ANY_LENGTH, 0, 0] if one == ANY_LENGTH else [_NAME, self._names.index(one), 0]

    def _example(self, slot: Slot) -> int:
        contract = self._contract
        if slot not in contract.outputs:
            return _NOWHERE
        best = contract.examples_for(slot)[0]
        is_fit = best in contract.given and contract.is_placed(best) == contract.is_placed(slot)
        return self._positions[best.name] if is_fit else _NO_EXAMPLE

    def _row(self, slot: Slot) -> list[int]:
        is_result = slot in self._contract.results
        dtypes = [int.from_bytes(DataType(name)._packed, sys.byteorder) for name in slot.dtypes]
        aliases = sum(1 << self._positions[name] for name in set(slot.aliases))
        return [
            _NOWHERE if is_result else self._order.index(slot.name),
            1 + slot.is_list if slot.is_tensor else 3 * slot.holds_tensors,
            slot.is_optional,
            2 if is_result else slot.use,  # a result has to be apart from the others, too
            self._names.index(slot.name) if slot.name in self._names else _NOWHERE,
            self._example(slot),
            slot.is_described,
            self._positions[slot.like] if slot.like else _NOWHERE,
            self._store(dtypes),
            len(dtypes),
            _LEADING[slot.leading],
            self._store([number for one in slot.dimensions for number in self._node(one)]),
            len(slot.dimensions),
            any(isinstance(one, tuple) for one in slot.dimensions),
            sum(1 << Device(name).__dlpack_device__()[0] for name in slot.devices),
            self._contract.is_placed(slot),
            _LAYOUTS[slot.layout],
            max(slot.alignment - 1, 0),
            aliases - (aliases >> 63 << 64),  # as a signed number
        ]
