"""The CMake files, on a project whose library is small enough to build many times."""

import shutil
import sys
import sysconfig

import pytest

from tests.install.environments import Environment
from tests.project import Project
from tests.support import compile_library, package_dir, run, run_python, stubgen, succeed

CMAKE = shutil.which("cmake", path=sysconfig.get_path("scripts"))
SOURCE = """\
#include <tvm/ffi/c_api.h>
#define GIVES(name, number) \\
  int __tvm_ffi_##name(void* self, const TVMFFIAny* args, int32_t count, TVMFFIAny* result) { \\
    *result = (TVMFFIAny){.type_index = kTVMFFIInt, .v_int64 = number}; \\
    return 0; \\
  }
GIVES(one, 1)
"""
LISTS = f"""\
cmake_minimum_required(VERSION 3.18)
project(tiny LANGUAGES C)
add_library(tiny SHARED tiny.c)
set_target_properties(tiny PROPERTIES VERSION 1.2)
target_include_directories(tiny PRIVATE "{package_dir('tvm_ffi') / 'include'}")
install(TARGETS tiny LIBRARY DESTINATION lib)
include(src/tiny/_stubgen/bindings.cmake)
"""
PYPROJECT = """\
[build-system]
requires = ["scikit-build-core"]
build-backend = "scikit_build_core.build"

[project]
name = "tiny"
version = "1"
dependencies = ["apache-tvm-ffi"]

[tool.scikit-build]
wheel.packages = ["src/tiny"]
wheel.install-dir = "tiny"
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("cmake")
    (root / "tiny.c").write_text(SOURCE)
    (root / "pyproject.toml").write_text(PYPROJECT)
    (root / "first").mkdir()
    shutil.copy(compile_library(root / "tiny.c", linked=False), root / "first")
    done = stubgen("init", "src/tiny", "--lib", "first/libtiny.so", "--bundle", cwd=root)
    assert done.returncode == 0, done.stderr
    shutil.rmtree(root / "first")
    return root


class Tiny(Project):
    def __init__(self, original, root):
        self.root = shutil.copytree(original, root, dirs_exist_ok=True)
        self.write("CMakeLists.txt", LISTS + "stubgen_bindings(tiny PACKAGE src/tiny)\n")

    def build(self, folder, *options, python=sys.executable):
        where = ("-S", self.root, "-B", self.root.parent / folder)
        done = run(CMAKE, *where, f"-DPython_EXECUTABLE={python}", *options)
        return done if done.returncode else run(CMAKE, "--build", self.root.parent / folder)

    def add_function(self):
        self.write("tiny.c", SOURCE + "GIVES(two, 2)\n")

    def texts(self):
        return {path: data for path, (data, _) in self.snapshot().items() if path.suffix != ".so"}


@pytest.fixture
def tiny(original, tmp_path):
    return Tiny(original, tmp_path / "a project")


def test_a_build_refreshes_the_bindings_alike_from_any_folder(tiny):
    tiny.add_function()
    done = tiny.build("north")
    assert done.returncode == 0, done.stdout + done.stderr
    texts = tiny.texts()
    assert not [path for path, data in texts.items() if b"north" in data or b"first/" in data]
    assert tiny.read("src/tiny/lib/.gitignore") == "/.gitignore\n/libtiny.so\n"
    assert tiny.build("south").returncode == 0
    assert tiny.texts() == texts
    tiny.succeed("check", "--live")
    assert run_python("import tiny; print(tiny.two())", cwd=tiny.root / "src").stdout == "2\n"


def test_a_checking_build_writes_nothing_and_fails_when_the_bindings_are_stale(tiny):
    tiny.edit("CMakeLists.txt", "PACKAGE src/tiny", "PACKAGE src/tiny CHECK")
    before = tiny.snapshot()
    assert tiny.build("out").returncode == 0
    assert tiny.snapshot() == before
    tiny.add_function()
    before = tiny.snapshot()
    done = tiny.build("out")
    assert done.returncode and "two is in the libraries but not in the schema" in done.stdout
    assert tiny.build("out", "-DSTUBGEN_MODE=off").returncode == 0
    assert tiny.snapshot() == before
    assert tiny.build("out", "-DSTUBGEN_MODE=update").returncode == 0
    assert "def two(" in tiny.read("src/tiny/__init__.py")
    assert "use update, check or off" in tiny.build("out", "-DSTUBGEN_MODE=yes").stderr


@pytest.mark.parametrize("mode", ["check", "off"])
def test_only_an_editable_build_renews_the_copy_without_a_refresh(tiny, mode):
    assert tiny.build("out").returncode == 0
    tiny.edit("tiny.c", "GIVES(one, 1)", "GIVES(one, 11)")
    before = tiny.snapshot()
    assert tiny.build("out", f"-DSTUBGEN_MODE={mode}").returncode == 0
    assert tiny.snapshot() == before
    assert tiny.build("out", "-DSKBUILD_STATE=editable").returncode == 0
    assert run_python("import tiny; print(tiny.one())", cwd=tiny.root / "src").stdout == "11\n"


def test_a_build_from_an_sdist_or_without_stubgen_leaves_the_bindings_alone(tiny, tmp_path):
    tiny.add_function()
    before, bare = tiny.snapshot(), Environment(tmp_path).python
    assert tiny.build("bare", python=bare).returncode == 0
    assert "needs ffi-stubgen" in tiny.build("bare", "-DSTUBGEN_MODE=check", python=bare).stderr
    assert tiny.snapshot() == before
    tiny.write("PKG-INFO", "")
    before = tiny.snapshot()
    assert tiny.build("sdist").returncode == 0
    assert tiny.snapshot() == before


def test_a_package_without_a_bundle_finds_the_cmake_file_in_stubgen():
    folder = succeed(sys.executable, "-m", "stubgen", "cmake-dir").stdout.strip()
    with open(f"{folder}/bindings.cmake") as file:
        assert "function(stubgen_bindings)" in file.read()


@pytest.mark.parametrize(
    "package, library, cause",
    [
        ("src", "tiny.c", "src is no package of [tool.stubgen.packages]"),
        ("src/tiny", "libtiny.so", "there is no such library"),
        ("src/tiny", "tiny.c", "no schema of src/tiny is dumped from the library tiny.c"),
    ],
)
def test_refresh_refuses_what_the_configuration_does_not_know(tiny, package, library, cause):
    before, done = tiny.snapshot(), tiny.run("refresh", package, "--lib", library)
    assert done.code == 2 and cause in done.err
    assert tiny.snapshot() == before


@pytest.mark.install
def test_an_editable_install_finds_its_library_and_its_accelerator(tiny, tmp_path):
    tiny.write(
        "CMakeLists.txt",
        tiny.read("CMakeLists.txt") + "include(src/tiny/_stubgen/accelerator.cmake)\n",
    )
    environment = Environment(tmp_path)
    environment.install("--editable", tiny.root)
    code = "import tiny; print(tiny.one(), tiny.ffi.ACCELERATED, tiny.__file__)"
    used = environment.succeed(environment.python, "-c", code)
    assert used.stdout == f"1 True {tiny.root / 'src/tiny/__init__.py'}\n"


def test_exports_are_built_with_their_metadata(tiny):
    tiny.write("tiny.c", SOURCE + '_Static_assert(TVM_FFI_DLL_EXPORT_INCLUDE_METADATA, "");\n')
    done = tiny.build("build", "-DSTUBGEN_MODE=off")
    assert done.returncode == 0, done.stdout + done.stderr
