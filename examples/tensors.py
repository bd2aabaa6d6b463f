"""Allocate a tensor in the TIRx runtime, view part of it, and write to it through NumPy."""

import numpy as np

from stubgen.generated import runtime

tensor = runtime.empty((2, 4), "float32", mem_scope=runtime.MemoryScope("global"))
np.from_dlpack(tensor)[:] = 0

second_row = runtime.create_view(tensor, (2, 2), relative_byte_offset=16)
np.from_dlpack(second_row)[:] = [[1, 2], [3, 4]]

print(tensor, np.from_dlpack(tensor), sep="\n")
