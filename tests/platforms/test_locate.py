"""Finding this platform's build of a library, whichever platform's name the bindings have."""

import os
import sys
import types

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.ffi.native.locate import locate, split_package
from stubgen.ffi.native.platform import library_stem
from tests.toolchain import EXTENSION

pytestmark = pytest.mark.portable

OWN_NAME = "zoo.dll" if sys.platform == "win32" else f"libzoo{EXTENSION}"
RECORDED = ["libzoo.so", "libzoo.dylib", "zoo.dll", "Release/zoo.dll", "libzoo.dll"]


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    return str(path)


@pytest.mark.parametrize("recorded", RECORDED)
@pytest.mark.parametrize("folder", ["build", "zoo/lib", "zoo/bin", "zoo"])
def test_any_platform_name_leads_to_the_own_build(tmp_path, recorded, folder):
    (tmp_path / "zoo").mkdir()
    for other in {"libzoo.so", "libzoo.dylib", "zoo.dll"} - {OWN_NAME}:
        touch(tmp_path / folder / other)
    own = touch(tmp_path / folder / OWN_NAME)
    assert locate(f"../build/{recorded}", str(tmp_path / "zoo")) == own


def test_a_build_in_the_folder_of_a_configuration_is_found(tmp_path):
    own = touch(tmp_path / "build/RelWithDebInfo" / OWN_NAME)
    foreign = "libzoo.so" if sys.platform == "win32" else "zoo.dll"
    assert locate(f"build/{foreign}", str(tmp_path)) == own


def test_a_package_may_carry_the_library_in_any_folder(tmp_path):
    own = touch(tmp_path / "zoo/_native" / OWN_NAME)
    with pytest.raises(FileNotFoundError):  # a folder that is no package may be a whole disk
        locate("../build/libzoo.so", str(tmp_path / "zoo"))
    touch(tmp_path / "zoo/__init__.py")
    assert locate("../build/libzoo.so", str(tmp_path / "zoo")) == own


def test_a_callers_own_path_means_that_very_file(tmp_path):
    touch(tmp_path / OWN_NAME)
    with pytest.raises(FileNotFoundError):
        locate(tmp_path / ("libzoo.so" if sys.platform == "win32" else "zoo.dll"))


@pytest.mark.parametrize("below", ["", "inner"])
def test_an_editable_install_has_the_library_in_its_other_folder(tmp_path, monkeypatch, below):
    sources, built = tmp_path / "src/zoo", tmp_path / "site/zoo"
    package = types.ModuleType("zoo")
    package.__path__ = [str(built), str(sources)]
    monkeypatch.setitem(sys.modules, "zoo", package)
    own = touch(built / below / "lib" / OWN_NAME)
    assert locate("../build/libzoo.so", str(sources / below)) == own


@given(
    st.from_regex(r"[a-k_][a-z0-9_-]{0,6}(\.v2)?", fullmatch=True),
    st.sampled_from(["lib{}.so", "{}.so.1.2", "lib{}.dylib", "lib{}.3.dylib", "{}.dll", "{}.DLL"]),
)
def test_a_library_has_one_name_on_all_platforms(name, form):
    assert library_stem(form.format(name)) == name
    assert library_stem(name) is None


def test_a_drive_is_no_package():
    assert split_package("C:/zoo.dll") is split_package("C:\\zoo.dll") is None
    assert split_package("c:zoo") == (None if os.name == "nt" else ("c", "zoo"))
