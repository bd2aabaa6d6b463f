"""Add two vectors on the first GPU, with a kernel that the driver compiles from PTX.

Needs NumPy and an NVIDIA driver, but no CUDA toolkit.
"""

import sys

import numpy as np

from stubgen.loaders import cuda

PTX = """
.version 6.3
.target sm_50
.address_size 64

.visible .entry vector_add(.param .u64 a, .param .u64 b, .param .u64 sum, .param .u32 length)
{
    .reg .pred %outside;
    .reg .u32 %block, %width, %thread, %i, %length;
    .reg .u64 %offset, %a, %b, %sum;
    .reg .f32 %x, %y;

    mov.u32 %block, %ctaid.x;
    mov.u32 %width, %ntid.x;
    mov.u32 %thread, %tid.x;
    mad.lo.u32 %i, %block, %width, %thread;
    ld.param.u32 %length, [length];
    setp.ge.u32 %outside, %i, %length;
    @%outside ret;

    mul.wide.u32 %offset, %i, 4;
    ld.param.u64 %a, [a];
    ld.param.u64 %b, [b];
    ld.param.u64 %sum, [sum];
    add.u64 %a, %a, %offset;
    add.u64 %b, %b, %offset;
    add.u64 %sum, %sum, %offset;
    ld.f32 %x, [%a];
    ld.f32 %y, [%b];
    add.f32 %x, %x, %y;
    st.f32 [%sum], %x;
    ret;
}
"""


def main() -> None:
    try:
        context = cuda.Context(cuda.Device(0))
    except cuda.CudaUnavailableError as error:
        sys.exit(str(error))
    vector_add = cuda.Module.from_ptx(context, PTX).get_kernel("vector_add")

    length, block = 1000, 256
    a, b = np.arange(length, dtype="float32"), np.full(length, 0.5, dtype="float32")
    left, right, total = context.upload(a), context.upload(b), context.empty(length)
    vector_add.launch(left, right, total, length, grid=-(-length // block), block=block)

    result = np.from_dlpack(context.download(total))
    np.testing.assert_array_equal(result, a + b)
    print(f"{context.device.name}: {result[:4]}")


if __name__ == "__main__":
    main()
