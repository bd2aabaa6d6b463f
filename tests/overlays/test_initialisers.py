"""A library that registers its members when one of its exports is called."""

from tests.support import compile_library, run_python, stubgen


def project(folder, export):
    (folder / "schemas").mkdir()
    (folder / "schemas/late.toml").write_text(f'[libraries.late]\ninitialiser = "{export}"\n')
    return stubgen("init", "late", "--lib", compile_library("late.cc"), "--prefix=late", cwd=folder)


def test_the_dump_and_the_bindings_call_it_once(tmp_path):
    done = project(tmp_path, "register_once")
    assert done.returncode == 0, done.stderr
    assert stubgen("check", "--live", cwd=tmp_path).returncode == 0
    code = """
        import importlib, late
        assert late.Clock(3).next() == 4 and late.noon().hour == 12
        assert importlib.reload(late).noon().hour == 12
    """
    run_python(code, cwd=tmp_path)


def test_a_wrong_name_is_refused(tmp_path):
    done = project(tmp_path, "register")
    assert done.returncode == 2 and "no exported function register" in done.stderr
    assert not (tmp_path / "late").exists()
