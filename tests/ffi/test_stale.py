"""Bindings of version 1 of a library, run against version 2."""

import shutil
import textwrap

import pytest

from tests.support import compile_library, init_package, run_python, stubgen


@pytest.fixture(scope="module")
def stale_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stale")
    shutil.copy(compile_library("evolving.cc", "-DVERSION=1"), folder)
    init_package(folder, "evolving", "libevolving.so", prefix="evolving")
    assert stubgen("check", "--live", cwd=folder).returncode == 0
    shutil.copy(compile_library("evolving.cc", "-DVERSION=2"), folder)
    return folder


@pytest.fixture
def warnings_of(stale_project):
    def run(code):
        prelude = textwrap.dedent("""
            import warnings, pytest, evolving
            warnings.simplefilter("always")
            warnings.showwarning = lambda message, cls, file, *rest: print(cls.__name__, file, message)
            """)
        return run_python(prelude + textwrap.dedent(code), cwd=stale_project).stdout.splitlines()

    return run


def test_moved_fields_are_read_and_written_through_the_getters(warnings_of):
    (warning,) = warnings_of("""
        for _ in range(2):
            moved = evolving.moved()
            assert (moved.x, moved.y, moved.fresh) == (2, 4, 99)
            moved.x = 7
            assert (moved.x, moved.fresh) == (7, 99)
        """)
    assert warning.startswith("StaleBindingsWarning <string> ")
    assert "evolving.Moved" in warning and "stubgen update" in warning


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("evolving.Retyped().value", "5.0"),
        ("evolving.Resigned().value", "200"),
        ("evolving.Swapped(1, 2).a", "1"),
        ("evolving.Slimmed(8).kept", "8"),
        ("evolving.orphan().own", "6"),
    ],
)
def test_each_kind_of_change_is_seen(warnings_of, expression, expected):
    assert len(warnings_of(f"assert repr({expression}) == {expected!r}")) == 1


def test_an_unchanged_type_gives_no_warning(warnings_of):
    assert warnings_of("assert evolving.Steady(3).steady == 3") == []


def test_what_is_gone_is_named(warnings_of):
    warnings_of("""
        evolving.Steady(1)
        for name, use in {
            "doomed": lambda: evolving.moved().doomed,
            "no field 'dropped'": lambda: evolving.Slimmed(1, 2),
            "old_method": lambda: evolving.moved().old_method(),
            "evolving.old_function": evolving.old_function,
            "evolving.Extinct": evolving.Extinct,
            "steady": lambda: evolving.orphan().steady,
        }.items():
            with pytest.raises((AttributeError, LookupError, TypeError), match=name):
                use()
        """)


def test_only_the_live_check_sees_it(stale_project):
    assert stubgen("check", cwd=stale_project).returncode == 0
    live = stubgen("check", "--live", cwd=stale_project)
    assert live.returncode == 1 and "evolving.Moved" in live.stdout + live.stderr
