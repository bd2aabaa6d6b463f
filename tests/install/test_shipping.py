"""Wheels that a tool has repaired, and programs that a tool has frozen."""

import shutil

import pytest

from tests.install.environments import Environment, copy_checkout
from tests.support import compile_library, package_dir, run_python, succeed


def test_a_library_with_a_libtvm_ffi_of_its_own_is_refused(tmp_path):
    """auditwheel gives the copy, and the library's reference to it, a name with a hash."""
    name, own = "libtvm_ffi-0a1b2c3d.so", tmp_path / "orchard.libs"
    own.mkdir()
    shutil.copy(package_dir("tvm_ffi") / "lib/libtvm_ffi.so", own / name)
    (tmp_path / "empty.c").write_text("")
    stand_in = "cc", "-shared", "empty.c", f"-Wl,-soname,{name}", "-olibname.so"
    succeed(*stand_in, cwd=tmp_path)
    linking = "-Wl,--no-as-needed", "-L.", "-lname", "-Wl,-rpath,$ORIGIN/orchard.libs"
    succeed("cc", "-shared", "empty.c", *linking, "-oliborchard.so", cwd=tmp_path)
    code = """
        import pytest
        from stubgen import ffi
        for load in ffi.load_library, ffi.load_module:
            with pytest.raises(OSError, match="second copy .* `--exclude libtvm_ffi.so`"):
                load("./liborchard.so")
    """
    run_python(code, cwd=tmp_path)


@pytest.mark.install
@pytest.mark.release
@pytest.mark.parametrize("is_bundled", [False, True])
def test_a_frozen_program_runs(tmp_path, is_bundled):
    place = Environment(tmp_path)
    place.install(copy_checkout(tmp_path / "checkout"), "pyinstaller")
    folder = place.project / ("orchard/lib" if is_bundled else "build")
    folder.mkdir(parents=True)
    library = shutil.copy(compile_library("orchard.cc"), folder)
    init = "init", "orchard", "--lib", library, "--prefix=orchard", *["--bundle"] * is_bundled
    place.succeed(place.script, *init)
    program = "import orchard\nprint(type(orchard.plant()).__module__, orchard.ffi.ACCELERATED)\n"
    (place.project / "main.py").write_text(program)
    options = ["--collect-all=orchard", "--collect-binaries=tvm_ffi"] * is_bundled
    place.succeed(place.python, "-m", "PyInstaller", *options, "main.py")
    moved = shutil.move(place.project / "dist/main", tmp_path / "elsewhere")
    shutil.rmtree(place.project)
    shutil.rmtree(place.site_packages)
    assert succeed(moved / "main").stdout == f"orchard.fruit {not is_bundled}\n"
