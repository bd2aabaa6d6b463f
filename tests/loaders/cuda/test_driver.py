"""Finding the driver, its errors, and the generated prototypes."""

import ctypes
import os
import pickle
import re
import sys
import tomllib

import pytest

from stubgen.ffi.native import cdecl, cuda_streams
from stubgen.ffi.native.platform.elf import ElfFile
from stubgen.loaders import cuda
from stubgen.loaders.cuda import abi, driver
from tests.loaders.cuda.double import EXAMPLE, Double
from tests.loaders.isolation import isolated
from tests.support import ROOT, run, run_python, stubgen, succeed

PROTOTYPES = {n: p for n, p in vars(abi.CudaDriver).items() if isinstance(p, cdecl.Prototype)}


def test_the_block_is_up_to_date():
    done = stubgen("check", "stubgen/loaders/cuda", cwd=ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_schema_is_what_the_recorded_dump_gives(tmp_path):
    schema = "schemas/cuda_driver.json"
    dump = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["stubgen"]["dumps"][schema]
    options = ["--header", *dump["headers"], "--only", *dump["only"], "--no-docs"]
    assert stubgen("dump", *options, "-o", schema, cwd=tmp_path).returncode == 0
    assert (tmp_path / schema).read_text() == (ROOT / schema).read_text()


def test_only_the_prototypes_in_use_are_bound():
    sources = [path for path in (ROOT / "stubgen/loaders/cuda").glob("*.py") if path.stem != "abi"]
    used = re.findall(r"\.(cu[A-Z]\w+)", "".join(path.read_text() for path in sources))
    assert set(used) == set(PROTOTYPES)


def test_the_symbols_are_those_that_c_would_call(built_double):
    defined = {name for name in ElfFile(built_double.path).defined_symbols() if name[:2] == "cu"}
    ordering = {name for name in vars(cuda_streams._Driver) if name[:2] == "cu"}
    assert {
        prototype._symbol or name for name, prototype in PROTOTYPES.items()
    } | ordering == defined


def test_importing_opens_nothing(double):
    code = "import stubgen.loaders.cuda; print(open('/proc/self/maps').read())"
    assert not re.search("libcuda|libtvm_ffi", run_python(code).stdout)


@isolated
def test_the_driver_is_started_once(double):
    assert (cuda.Device.count(), cuda.Device.count()) == (2, 2)
    assert double.calls() == ["cuInit", "cuDeviceGetCount", "cuDeviceGetCount"]


@isolated
def test_no_driver_is_an_error_that_is_not_remembered(double, tmp_path):
    os.environ["STUBGEN_LIBRARY_PATH"] = str(tmp_path)
    driver.SONAME = "libcuda.so.absent"  # this machine may have a real one
    with pytest.raises(cuda.CudaUnavailableError, match="no CUDA driver.*install the NVIDIA") as e:
        cuda.Device(0)
    assert f"{tmp_path}/libcuda.so" in str(e.value)
    (tmp_path / "libcuda.so").symlink_to(double.path)
    assert cuda.Device(0).name == "Double 0"


@isolated
def test_a_stub_is_called_a_stub(tmp_path):
    stub = Double.build(tmp_path, "-DSTUB")
    os.environ["STUBGEN_LIBRARY_PATH"] = str(tmp_path)
    with pytest.raises(cuda.CudaUnavailableError, match=f"{stub.path} is a stub") as caught:
        cuda.Context()
    assert (caught.value.code, caught.value.name) == (34, "CUDA_ERROR_STUB_LIBRARY")
    done = run(sys.executable, EXAMPLE)
    assert done.returncode == 1 and "is a stub" in done.stderr and "Traceback" not in done.stderr


@isolated
def test_a_file_that_is_no_driver(double, tmp_path):
    os.environ["STUBGEN_LIBRARY_PATH"] = f"{tmp_path}:{double.path.parent}"
    path = tmp_path / "libcuda.so.1"
    for content, cause in ((b"text", "not a 64-bit ELF"), (double.path.read_bytes()[:5000], "cut")):
        path.write_bytes(content)
        with pytest.raises(cuda.CudaUnavailableError, match=cause):
            cuda.Device(0)
    succeed("cc", "-shared", "-xc", os.devnull, "-o", path)
    with pytest.raises(cuda.CudaUnavailableError, match="is no CUDA driver"):
        cuda.Device(0)


@isolated
def test_the_search_ends_with_the_copy_that_is_loaded(double):
    del os.environ["STUBGEN_LIBRARY_PATH"]
    ctypes.CDLL(double.path)
    assert cuda.Device(1).name == "Double 1"


@isolated
def test_no_device(double):
    double.fail("cuInit", abi.CUDA_ERROR_NO_DEVICE)
    with pytest.raises(cuda.CudaUnavailableError, match="CUDA_ERROR_NO_DEVICE"):
        cuda.Device.count()
    double.fail("", 0)
    assert cuda.Device.count() == 2


@isolated
def test_errors_carry_the_drivers_name(double):
    names = {2: "CUDA_ERROR_OUT_OF_MEMORY", 4242: "CUDA_ERROR_FROM_THE_FUTURE", 77: "CUDA error 77"}
    for code, name in names.items():
        double.fail("cuDevicePrimaryCtxRetain", code)
        with pytest.raises(cuda.CudaError, match=f"cannot retain.*{name}") as caught:
            cuda.Context()
        copy = pickle.loads(pickle.dumps(caught.value))
        assert (copy.code, copy.name, str(copy)) == (code, name, str(caught.value))


@isolated
def test_a_stub_that_cannot_describe_errors_is_still_called_a_stub(tmp_path):
    (tmp_path / "stub.c").write_text("int cuInit(unsigned flags) { return 34; }")
    succeed("cc", "-shared", "-fPIC", tmp_path / "stub.c", "-o", tmp_path / "libcuda.so.1")
    os.environ["STUBGEN_LIBRARY_PATH"] = str(tmp_path)
    with pytest.raises(cuda.CudaUnavailableError, match="is a stub.*CUDA_ERROR_STUB_LIBRARY"):
        cuda.Device(0)
