"""Plug-ins: libraries that are loaded after another one, or at a function's first call."""

import os

import pytest

from stubgen.schema.catalog import Plugin
from tests.codegen.helpers import SECTION, assert_tools_content, generate
from tests.project import block
from tests.schema.helpers import catalog_of, plugin, problems_of
from tests.support import run_python

OVERLAY = """
[libraries]
base.location = "{base}"
host = {{ location = "{host}", needs = ["base"], plugins = ["guest", "absent"] }}
guest = {{ location = "{guest}", needs = ["host"] }}
absent = {{ location = "nowhere:absent", optional = true }}
lost.location = "nowhere:lost"

[functions]
"base.f" = {{ declare = true, library = "base", params = [] }}
"base.f_extra" = {{ declare = true, library = "base", params = [], plugins = ["guest"] }}
"host.f" = {{ declare = true, library = "host", params = [] }}
"guest.f" = {{ declare = true, library = "guest", params = [], plugins = ["lost"] }}
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("plugins")
    paths = {
        "base": plugin("base", welcomes="ffi.Array"),
        "host": plugin("host", requires="base.f"),
        "guest": plugin("guest", requires="host.f"),
    }
    paths = {name: os.path.relpath(path, root / "schemas") for name, path in paths.items()}
    files = {f"{name}.py": SECTION + block(f"global/{name}") for name in paths}
    return generate(root, files, OVERLAY.format(**paths))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("base.f()", ["base"]),
        ("host.f(); host.f()", ["base", "host", "guest"]),
        ("base.f(); base.f_extra()", ["base", "host", "guest"]),
    ],
)
def test_a_call_loads_what_it_has_to_and_no_more(project, call, expected):
    done = run_python(f"from zoo import base, host, guest; {call}", cwd=project.root)
    assert done.stdout.splitlines() == [f'{{"loading": "{name}.f"' for name in expected]


def test_a_missing_plugin_is_an_error_unless_it_is_optional(project):
    code = """
        import pytest
        from zoo import guest, host
        for _ in range(2):
            with pytest.raises(FileNotFoundError, match="cannot find the library nowhere:lost"):
                guest.f()
        host.f()
    """
    run_python(code, cwd=project.root)


def test_the_bindings_are_clean_and_list_tells(project):
    assert_tools_content(project.root, "zoo")
    assert "its first call also loads guest" in project.succeed("list", "base.f_extra").out


def test_plugins_of_plugins_and_of_each_other(tmp_path):
    overlay = """
        [libraries]
        a = { location = "p:a", plugins = ["b", "a"] }
        b = { location = "p:b", plugins = ["a", "c"] }
        c = { location = "p:c", plugins = ["d", "c"], optional = true }
        d = { location = "p:d", plugins = ["c"], needs = ["a"] }
    """
    catalog = catalog_of(tmp_path, all_toml=overlay)
    expected = [Plugin(("b",), False), Plugin(("c",), True), Plugin(("c", "d"), True)]
    assert catalog.plugins("a") == expected
    assert catalog.plugins("c") == [Plugin(("a", "d"), False), Plugin(("b",), False)]


def test_an_unknown_plugin_is_reported(tmp_path):
    overlay = '[libraries.host]\nlocation = "p:a"\nplugins = ["hosts"]'
    [problem] = problems_of(tmp_path, all_toml=overlay)
    assert problem.startswith("all.toml:3: unknown library 'hosts'; did you mean 'host'?")
