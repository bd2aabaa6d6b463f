import shutil

import pytest

from tests.loaders.probes import build_plain, ffi_fixture, scenario


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    return build_plain(tmp_path_factory.mktemp("counter") / "libcounter.so")


def linked_to(dependency):
    return f"-L{dependency.parent}", f"-l:{dependency.name}", f"-Wl,-rpath,{dependency.parent}"


def test_functions_come_by_item_or_attribute_and_need_no_tvm(counter):
    code = """
        import ctypes, stubgen.loaders
        library = SharedLibrary(path)
        assert library["version"]() == library.version() == 1
        library.half.argtypes, library.half.restype = [ctypes.c_double], ctypes.c_double
        assert library.half(3) == 1.5
        assert "bump" in library and "puts" not in library
        assert "libtvm" not in open("/proc/self/maps").read()
        assert not {"stubgen.loaders.cuda", "stubgen.loaders.minrpc"} & set(sys.modules)
        assert stubgen.loaders.cuda.Device and stubgen.loaders.minrpc.connect
    """
    scenario(code, counter)


def test_what_is_not_a_function_of_the_library_is_missing(counter):
    code = """
        import copy
        library = SharedLibrary(path)
        with raises(KeyError, "no function 'bumb'", "did you mean 'bump'"):
            library["bumb"]
        for name in ("puts", "count", "bump\\0"):  # a dependency's, a variable, a bad name
            assert not hasattr(library, name)
        with raises(TypeError, "pass its path"):
            copy.copy(library)
        del library
        assert not mapped(path)
    """
    scenario(code, counter)


def test_every_spelling_shares_one_library_until_the_last_reference_goes(counter, tmp_path):
    code = """
        import pathlib
        os.chdir(paths[1])
        os.symlink(path, "soft.so")
        os.link(path, "hard.so")
        spellings = [path, pathlib.Path(path), os.path.relpath(path), b"soft.so", "./hard.so"]
        libraries = [SharedLibrary(spelling) for spelling in spellings]
        assert [library.bump() for library in libraries] == [1, 2, 3, 4, 5]
        bump = libraries[0].bump
        del libraries
        assert bump() == 6 and mapped(path)
        del bump
        assert not mapped(path)
        assert SharedLibrary(path).bump() == 1
    """
    scenario(code, counter, tmp_path)


def test_leaving_a_with_block_closes_only_that_reference(counter):
    code = """
        other = SharedLibrary(path)
        with SharedLibrary(path) as library:
            bump = library.bump
        with raises(ValueError, "closed"):
            library.bump
        assert (bump(), other.bump()) == (1, 2)
        del bump, other
        assert not mapped(path)
    """
    scenario(code, counter)


def test_code_stays_while_it_runs_and_for_the_finalisers_of_a_cycle(counter):
    code = """
        import ctypes
        held = [SharedLibrary(path).around]
        assert held[0](ctypes.CFUNCTYPE(None)(held.clear)) == 1
        assert not mapped(path)

        class Owner:
            def __del__(self):
                print(self.bump())

        bump = SharedLibrary(path).bump
        owner = Owner()
        owner.bump, owner.cycle = bump, owner
        del bump, owner
        gc.collect()
        assert not mapped(path)
    """
    assert scenario(code, counter) == "1\n"


def test_unloading_leaves_an_exception_on_its_way(counter):
    code = """
        with raises(ZeroDivisionError):
            [SharedLibrary(path), 1 / 0]
        assert not mapped(path)
    """
    scenario(code, counter)


def test_a_rebuilt_file_loads_as_the_new_code(counter, tmp_path):
    builds = [build_plain(tmp_path / f"{n}.so", f"-DVERSION={n}") for n in (2, 3, 4)]
    code = """
        import shutil
        assert SharedLibrary(path).version() == 1
        shutil.copyfile(paths[1], path)  # in place, so with the same inode
        held = [SharedLibrary(path)]
        for build in paths[2:]:  # while the earlier builds are in use
            os.replace(build, path)
            held.append(SharedLibrary(path))
        assert [library.version() for library in held] == [2, 3, 4]
        assert (held[-1].bump(), SharedLibrary(path).bump()) == (1, 2)
        del held
        assert not mapped(path)
    """
    scenario(code, shutil.copy(counter, tmp_path), *builds)


def test_threads_load_call_and_drop_at_once(counter):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        sys.setswitchinterval(1e-5)

        def work(_):
            return sum(SharedLibrary(path).version() for _ in range(200))

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(work, range(8))) == [200] * 8
        assert not mapped(path)
    """
    scenario(code, counter)


@pytest.mark.unsanitized
def test_20000_rounds_leave_mappings_and_memory_flat(counter):
    code = """
        def rounds(count):
            for _ in range(count):
                assert SharedLibrary(path).bump() == 1  # so it was really loaded afresh
            return footprint()

        mappings, memory = rounds(500)
        mappings_after, memory_after = rounds(20_000)
        assert mappings_after == mappings and memory_after - memory < 256 * 1024
    """
    scenario(code, counter)


def test_exit_is_quiet_with_libraries_still_in_use(counter):
    code = """
        import atexit, threading
        library = SharedLibrary(path)
        library.cycle = [library]
        atexit.register(lambda: print(SharedLibrary(path).version()))
        threading.Thread(target=lambda: all(iter(library.version, 0)), daemon=True).start()
    """
    assert scenario(code, counter) == "1\n"


@pytest.mark.parametrize("loader", ["SharedLibrary", "DsoModule"])
def test_bad_files_raise_clear_errors(loader, counter, tmp_path):
    (tmp_path / "text.so").write_text("no library")
    (tmp_path / "cut.so").write_bytes(counter.read_bytes()[:5000])
    gone = build_plain(tmp_path / "libgone.so", "-DDEFINES=far")
    build_plain(tmp_path / "needy.so", "-DCALLS=far", *linked_to(gone))
    build_plain(tmp_path / "unresolved.so", "-DCALLS=far")
    gone.unlink()
    code = f"""
        os.chdir(path)
        for name, kind, cause in [
            ("absent.so", FileNotFoundError, "cannot find"),
            ("text.so", OSError, "not a shared library"),
            ("cut.so", OSError, "cut short"),
            ("needy.so", OSError, "libgone.so"),
            ("unresolved.so", OSError, "undefined symbol: far"),
        ]:
            with raises(kind, name, cause):
                {loader}(name)
            assert not mapped(name)
    """
    scenario(code, tmp_path)


@pytest.mark.parametrize("loader", ["SharedLibrary", "DsoModule"])
@pytest.mark.parametrize("what", ["FUNCTION", "TYPE"])
def test_a_library_that_registers_stays(loader, what):
    code = f"""
        for _ in range(2):
            {loader}(path)
            assert mapped(path)
        assert {what == "TYPE"} or ffi.get_global_func("tasks.add_one")(1) == 2
    """
    scenario(code, ffi_fixture("tasks.c", f"-DREGISTERS_{what}"))


def test_a_library_that_registers_is_not_loaded_twice(tmp_path):
    code = """
        import shutil
        os.chdir(paths[1])
        first = SharedLibrary(shutil.copy(path, "first.so"))
        SharedLibrary(shutil.copy(path, "copy.so"))
        assert not mapped("copy.so")
        os.replace("copy.so", "first.so")
        with raises(OSError, "rebuilt", "restart"):
            SharedLibrary("first.so")
    """
    scenario(code, ffi_fixture("tasks.c", "-DREGISTERS_FUNCTION"), tmp_path)


def test_a_dependency_goes_too_unless_it_registers_or_has_threads(tmp_path):
    plain = build_plain(tmp_path / "libplain.so", "-DDEFINES=far")
    busy = build_plain(tmp_path / "libbusy.so", "-DTHREAD=far", "-Wl,-Bsymbolic")
    registrar = ffi_fixture("tasks.c", "-DREGISTERS_FUNCTION")
    paths = []
    for n, dependency in enumerate((plain, busy, registrar)):
        flags = ("-DCALLS=far",) if dependency != registrar else ("-Wl,--no-as-needed",)
        paths += [build_plain(tmp_path / f"{n}.so", *flags, *linked_to(dependency)), dependency]
    code = """
        assert [SharedLibrary(user).forward() for user in paths[0:4:2]] == [42, 0]
        SharedLibrary(paths[4])
        print(*map(mapped, paths))
    """
    assert scenario(code, *paths) == "False False False True True True\n"
