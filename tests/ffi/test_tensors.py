import ctypes
import gc
import sys
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays

from stubgen import ffi
from stubgen.ffi.native import abi

pytestmark = [pytest.mark.portable, pytest.mark.processor]

DTYPES = ["bool", "int8", "uint16", "int64", "float16", "float64", "complex64"]
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def ours(testing):
    testing.nop()  # which loads the library
    return ffi.get_global_func("testing.echo", tensors="ffi")


class OldProducer:
    """From before DLPack 1.0: it takes no `max_version`. It states its start as a byte offset."""

    def __init__(self, array, skip):
        self.array, self.skip = array, skip

    def __dlpack__(self, stream=None):
        capsule = self.array.__dlpack__()
        tensor = abi.DLTensor.from_address(capsule_pointer(capsule, b"dltensor"))
        tensor.byte_offset = self.skip * self.array.itemsize
        tensor.shape[0] -= self.skip
        return capsule


@pytest.mark.parametrize("dtype", DTYPES)
def test_memory_is_shared_both_ways(dtype):
    array = np.zeros((2, 3), dtype)
    tensor = ffi.from_dlpack(array)
    assert (tensor.shape, tensor.strides, tensor.ndim) == ((2, 3), (3, 1), 2)
    assert (tensor.dtype, tensor.device, tensor.nbytes) == (dtype, ffi.Device("cpu"), array.nbytes)
    np.from_dlpack(tensor)[1, 2] = 1
    assert array[1, 2] == 1 and np.shares_memory(np.asarray(tensor), array)
    assert not np.shares_memory(np.array(tensor), array)


@given(arrays.basic_indices((3, 4, 5), allow_ellipsis=False))
def test_any_view_survives_a_call(testing, index):
    echo = ours(testing)
    view = np.asarray(np.arange(60.0).reshape(3, 4, 5)[index])
    for tensor in echo(view), echo([view])[0]:
        assert np.array_equal(np.from_dlpack(tensor), view)
        assert tensor.is_contiguous() == view.flags.c_contiguous


def test_an_old_producer_with_a_byte_offset(testing):
    array = np.arange(5.0)
    tensor = testing.echo(OldProducer(array, 2))
    assert list(np.from_dlpack(tensor)) == [2, 3, 4]
    assert tensor.data_ptr() == array[2:].ctypes.data


def test_read_only_memory_stays_read_only(testing):
    array = np.arange(4.0)
    frozen = array[:]
    frozen.flags.writeable = False
    given = ffi.as_input(frozen)
    tensors = [ffi.from_dlpack(frozen), ours(testing)(given), ours(testing)([given])[0]]
    assert [np.from_dlpack(t).flags.writeable for t in tensors] == [False] * 3
    assert np.from_dlpack(testing.echo(array)).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        tensors[0].__dlpack__()


def test_padded_elements_are_refused(kernels):
    class Padded:
        def __dlpack__(self, **options):
            capsule = array.__dlpack__(**options)
            address = capsule_pointer(capsule, b"dltensor_versioned")
            managed = abi.DLManagedTensorVersioned.from_address(address)
            managed.dl_tensor.dtype.bits = 4
            managed.flags = abi.DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED
            return capsule

    array = np.zeros(4, "int8")
    references = sys.getrefcount(array)
    for call in kernels.stream_of, ffi.from_dlpack:
        with pytest.raises(RuntimeError, match="padded"):
            call(Padded())
    gc.collect()
    assert sys.getrefcount(array) == references


def test_each_side_keeps_the_other_alive():
    array = np.arange(3.0)
    source = weakref.ref(array)
    view = np.from_dlpack(ffi.from_dlpack(array))
    del array
    assert source() is not None and view[2] == 2
    del view
    if not ffi.ACCELERATED:
        gc.collect()  # the ctypes engine is not told when NumPy lets go
    assert source() is None


def test_a_capsule_is_used_once():
    capsule = ffi.from_dlpack(np.zeros(2)).__dlpack__()
    assert ffi.from_dlpack(capsule).shape == (2,)
    for value in capsule, [1, 2]:
        with pytest.raises(TypeError, match="__dlpack__"):
            ffi.from_dlpack(value)


def test_what_cannot_be_shared_is_refused(testing):
    with pytest.raises(BufferError):
        testing.echo(np.array(["text"]))
    with pytest.raises(BufferError):
        ffi.from_dlpack(np.zeros(2)).__dlpack__(dl_device=(2, 0))


@pytest.mark.newest
def test_a_read_only_alias_does_not_make_a_native_tensor_read_only(isolated):
    isolated("""
        import numpy as np
        from stubgen.generated import runtime
        tensor = runtime.empty((3,))
        alias = np.from_dlpack(tensor)
        alias.flags.writeable = False
        kept = ffi.from_dlpack(alias)
        for same in tensor, testing.echo(tensor), runtime.create_view(tensor, (3,)):
            np.from_dlpack(same)[0] = 1
        assert kept.read_only and alias[0] == 1

        view = runtime.create_view(np.frombuffer(bytes(24)), (2,))
        assert view.read_only and runtime.create_view(view, (1,)).read_only
        """)


def test_asarray_does_not_copy_when_told_not_to():
    tensor = ffi.from_dlpack(np.zeros(2, "float32"))
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(tensor, dtype="float64", copy=False)
    assert np.asarray(tensor, dtype="float32", copy=False).ctypes.data == tensor.data_ptr()
    assert np.asarray(tensor, dtype="float64").dtype == "float64"
