"""How to make a function's arguments of tensors that a compiled program passes all in a row.

A recipe is a row of cells. The first holds the number of tensors at the end of the row into which
the function's results are copied. Each other is an argument, unless it has one of these tags.
"""

from ...native.memory import pack_cell

TENSOR = 0x7FFF0000  # its bits are a position in the row. The accelerator has the same numbers
LIST = 0x7FFF0001  # the same, with the number of tensors where a small string has its length


def list_cell(position: int, count: int) -> bytes:
    return pack_cell(LIST | count << 32, position)
