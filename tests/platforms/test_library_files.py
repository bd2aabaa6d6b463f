"""The readers of PE and Mach-O files, on upstream's wheels. They run on any platform."""

import os
import struct
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.ffi.native.platform.elf import ElfFile
from stubgen.ffi.native.platform.macho import MachOFile
from stubgen.ffi.native.platform.pe import PeFile
from tests.support import succeed

pytestmark = pytest.mark.install

KINDS = {
    "linux": ("manylinux_2_28_aarch64", ElfFile, "lib{}.so"),
    "macos": ("macosx_14_0_arm64", MachOFile, "lib{}.dylib"),
    "windows": ("win_amd64", PeFile, "{}.dll"),
}
EXPORTS = ["testing_dll_schema_id_int", "testing_dll_test_add_with_docstring"]


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    for kind, (tag, _, _) in KINDS.items():
        options = ["--no-deps", "--only-binary=:all:", "--python-version=3.12", f"--platform={tag}"]
        pip = [sys.executable, "-m", "pip", "download", "--dest", folder / kind]
        succeed(*pip, *options, "apache-tvm-ffi==0.1.16")
        with zipfile.ZipFile(next((folder / kind).glob("*.whl"))) as wheel:
            wheel.extractall(folder / kind)
    return folder


def path_of(wheels, kind, name):
    return wheels / kind / "tvm_ffi/lib" / KINDS[kind][2].format(name)


def read(wheels, kind, name):
    return KINDS[kind][1](path_of(wheels, kind, name))


def of_the_c_api(names):
    return {name for name in names if name.startswith("TVMFFI")}


@pytest.mark.parametrize("kind", ["macos", "windows"])
def test_the_libraries_say_what_those_of_linux_say(wheels, kind):
    core, testing = (read(wheels, kind, name) for name in ("tvm_ffi", "tvm_ffi_testing"))
    functions = of_the_c_api(core.defined_symbols() - core.defined_data())
    assert functions == of_the_c_api(read(wheels, "linux", "tvm_ffi").defined_symbols())
    assert core.defined_data(), "it exports virtual tables"
    assert testing.exported_functions() == EXPORTS
    assert "TVMFFITypeRegisterField" in of_the_c_api(testing.undefined_symbols()) <= functions
    assert testing.mentions("TVMFFITypeRegisterField") and not testing.mentions("TVMFFI")
    assert core.soname == KINDS[kind][2].format("tvm_ffi") and core.soname in testing.needed
    assert any(os.path.isfile(f"{folder}/{core.soname}") for folder in testing.search_path)


def test_a_repaired_wheel_gives_its_own_folder_of_dlls_and_no_other(wheels):
    site = wheels / "windows"
    (site / "another.libs").mkdir(exist_ok=True)
    folders = read(wheels, "windows", "tvm_ffi").search_path
    assert folders == [str(site / "tvm_ffi/lib"), str(site / "apache_tvm_ffi.libs")]


@pytest.mark.parametrize(("magic", "form"), [(0xCAFEBABE, ">IIIII"), (0xCAFEBABF, ">IIQQI4x")])
def test_a_universal_file_gives_the_part_for_this_processor(wheels, tmp_path, magic, form):
    thin, path = path_of(wheels, "macos", "tvm_ffi_testing").read_bytes(), tmp_path / "fat.dylib"

    def universal(*processors):
        parts = (struct.pack(form, cpu, 0, 2**14, len(thin), 14) for cpu in processors)
        header = struct.pack(">II", magic, len(processors)) + b"".join(parts)
        path.write_bytes(header.ljust(2**14, b"\0") + thin)
        return MachOFile(path)

    assert universal(18, 0x1000007, 0x100000C).exported_functions() == EXPORTS
    with pytest.raises(OSError, match="no part for this processor"):
        universal(18)


@pytest.mark.parametrize("kind", KINDS)
def test_another_platforms_file_and_a_cut_one_are_refused(wheels, tmp_path, kind):
    reader, cut = KINDS[kind][1], tmp_path / "cut"
    for other in KINDS.keys() - {kind}:
        with pytest.raises(OSError, match="is not a shared library: it is not a"):
            reader(path_of(wheels, other, "tvm_ffi"))
    cut.write_bytes(path_of(wheels, kind, "tvm_ffi").read_bytes()[:50_000])
    with pytest.raises(OSError, match="cut short"):
        reader(cut)


@pytest.mark.parametrize("kind", ["macos", "windows"])
@given(at=st.integers(0, 2500), junk=st.binary(min_size=1, max_size=8))
def test_damaged_headers_give_only_os_errors(wheels, kind, at, junk):
    content = bytearray(path_of(wheels, kind, "tvm_ffi_testing").read_bytes())
    content[at : at + len(junk)] = junk
    (wheels / "damaged").write_bytes(content)
    try:
        assert isinstance(KINDS[kind][1](wheels / "damaged").defined_symbols(), set)
    except OSError as error:
        assert "is not a shared library" in str(error)
