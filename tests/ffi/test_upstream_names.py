"""The names and call shapes that let a program leave `tvm_ffi` by changing its import."""

import ctypes
import gc
import sys
import types
import weakref

import numpy as np
import pytest

from stubgen import ffi
from tests.support import ROOT, run_python


def test_the_table_has_every_public_name_and_its_counterparts_exist():
    code = r"""
        import functools, importlib, inspect, pkgutil, re, sys, tvm_ffi
        from stubgen import ffi

        text = open(sys.argv[1]).read().partition("## Upstream's public names")[2]
        rows = [line.split("|")[1:3] for line in text.splitlines() if line.startswith("| `")]
        listed = set()
        for theirs, ours in rows:
            names = re.findall(r"`([\w.]+)`", theirs)
            listed.update(names)
            same = names if ours.strip().startswith("The same") else []
            for path in same + re.findall(r"`ffi\.([\w.]+)", ours):
                functools.reduce(getattr, path.split("."), ffi)

        modules = {m.name for m in pkgutil.iter_modules(tvm_ffi.__path__) if m.name[0] != "_"}
        missing = {*tvm_ffi.__all__, *modules} - listed
        for name in tvm_ffi.__all__:
            theirs, ours = getattr(tvm_ffi, name), getattr(ffi, name, None)
            if ours is None or name == "dataclasses":  # which has a page of its own
                continue
            members = dir(theirs) if inspect.isclass(theirs) else getattr(theirs, "__all__", [])
            for member in members:
                if member[0] != "_" and not hasattr(ours, member):
                    if not {f"{name}.{member}", f"Object.{member}"} & listed:
                        missing.add(f"{name}.{member}")
        for name in "container", "module", "registry":
            for member in getattr(tvm_ffi, name).__all__:
                if not hasattr(getattr(ffi, name), member) and member not in listed:
                    missing.add(f"{name}.{member}")
        assert not missing, sorted(missing)
        """
    run_python(code, ROOT / "docs" / "from-upstream.md")


def test_the_package_has_the_names_that_it_lists():
    assert all(hasattr(ffi, name) for name in {*dir(ffi), *ffi.__all__})
    assert not hasattr(ffi, "integer")


@pytest.mark.newest
def test_dtypes_and_devices_agree_with_upstreams(isolated):
    isolated("""
        import tvm_ffi
        names = [name for name, value in vars(tvm_ffi).items() if type(value) is tvm_ffi.dtype]
        members = "type_code bits lanes itemsize is_bool is_integer is_float is_handle".split()
        assert len(names) > 20 and ffi.dtype("handle").is_handle
        for name in names:
            ours, theirs = getattr(ffi, name), getattr(tvm_ffi, name)
            assert ours == theirs and ours.with_lanes(4) == theirs.with_lanes(4)
            assert [getattr(ours, m) for m in members] == [getattr(theirs, m) for m in members]
        assert dict(ffi.DLDeviceType.__members__) == dict(tvm_ffi.DLDeviceType.__members__)
        for args in ("cuda:1",), ("cuda -arch=sm_90", 2), (ffi.DLDeviceType.kDLMetal, 3):
            ours, theirs = ffi.device(*args), tvm_ffi.device(*args)
            assert (str(ours), ours.dlpack_device_type()) == (str(theirs), theirs.dlpack_device_type())
        """)


def test_small_members():
    assert (ffi.cpu(), ffi.cuda(1)) == (ffi.Device("cpu"), ffi.device(device_type="cuda", index=1))
    assert ffi.dtype.from_dlpack_data_type((2, 16, 4)) == "float16x4"
    assert ffi.dtype.is_dtype("int8") and not ffi.dtype.is_dtype("float7")
    with pytest.raises(ValueError, match="65536 lanes"):
        ffi.int8.with_lanes(2**16)
    tensor = ffi.from_dlpack(ext_tensor=np.zeros((2, 3)))
    assert (tensor.numel(), tensor.size(0), tensor.size(-1)) == (6, 2, 3)
    with pytest.raises(IndexError, match="axis 2"):
        tensor.size(2)


def test_from_dlpack_can_require_alignment_and_contiguity():
    array = np.zeros(16, "uint8")
    assert ffi.from_dlpack(array, require_alignment=8, require_contiguous=True).shape == (16,)
    with pytest.raises(RuntimeError, match="not aligned to 8"):
        ffi.from_dlpack(array[1:], require_alignment=8)
    with pytest.raises(RuntimeError, match="not contiguous"):
        ffi.from_dlpack(array[::2], require_contiguous=True)


def test_converting_functions_and_objects(testing):
    seen, array = [], np.zeros(2)
    for cls in None, ffi.Tensor, np.ndarray:
        testing.apply(ffi.convert_func(seen.append, tensor_cls=cls), ffi.from_dlpack(array))
    assert list(map(type, seen)) == [ffi.Tensor, ffi.Tensor, np.ndarray]
    assert np.shares_memory(seen[2], array)
    with pytest.raises(TypeError, match="cannot be made into int"):
        ffi.convert_func(print, int)

    class Pair(ffi.ObjectConvertible):
        def asobject(self):
            return testing.TestIntPair(1, 2)

    assert testing.echo(Pair()).sum() == 3


def test_a_function_from_an_address_keeps_its_owner():
    calls = []
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 2, ctypes.c_int32)
    owner = prototype(lambda handle, args, count: calls.append(count) or 0)
    address, alive = ctypes.cast(owner, ctypes.c_void_p).value, weakref.ref(owner)
    function = ffi.Function.__from_extern_c__(address, keep_alive_object=owner)
    del owner
    gc.collect()
    assert alive() and function(1, 2) is None and calls == [2]
    with pytest.raises(ValueError, match="no address"):
        ffi.Function.__from_extern_c__(0)


def test_the_registry(testing, monkeypatch):
    @ffi.register_global_func
    def tests_bare():
        return 1

    ffi.register_global_func(func_name="names.by_keyword", f=abs)
    ffi.register_global_func("names.inner.hidden", abs)
    ffi.register_global_func("names_other", abs)
    assert ffi.get_global_func("tests_bare")() == testing.add_one(0) == 1
    assert "names.by_keyword" in ffi.registry.list_global_func_names()
    assert "testing.TestIntPair" in ffi.registry.get_registered_type_keys()
    assert ffi.get_global_func_metadata("tests_bare") == {}
    assert "ffi.Function" in ffi.get_global_func_metadata("testing.add_one")["type_schema"]
    with pytest.raises(ffi.NotRegisteredError, match="did you mean"):
        ffi.get_global_func_metadata("testing.add_on")

    api = types.SimpleNamespace()
    monkeypatch.setitem(sys.modules, "names_api", api)
    ffi.init_ffi_api("names", "names_api")
    assert list(vars(api)) == ["by_keyword"] and api.by_keyword(-1) == 1
