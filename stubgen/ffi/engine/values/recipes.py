"""How to make a function's arguments of tensors that a compiled program passes all in a row.

A recipe is an Array of integers, two for each cell. The first cell holds the number of tensors at
the end of the row into which the results are copied. Each other is an argument, or has a tag below.
"""

from ...native.memory import pack_cell

TENSOR = 0x7FFF0000  # its bits are a position in the row. The accelerator has the same numbers
LIST = 0x7FFF0001  # the same, with the number of tensors where a small string has its length


def list_cell(position: int, count: int) -> bytes:
    return pack_cell(LIST | count << 32, position)
