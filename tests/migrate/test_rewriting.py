"""Imports move to our run time, and no other code and no comment is lost."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.migrate.editing import EditedFile
from stubgen.migrate.rewriting import move_imports

OURS = "from stubgen import ffi as tvm_ffi"


def moved(text, run_time="stubgen.ffi"):
    file = EditedFile(Path("/absent/module.py"), text.encode())
    file.replace(move_imports(file, run_time))
    return file.document.source.decode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import tvm_ffi  # noqa", f"{OURS}  # noqa"),
        ("import tvm_ffi.core\ntvm_ffi.core.Object", f"{OURS}\ntvm_ffi.core.Object"),
        ("import tvm_ffi._ffi_api as api", "from stubgen.ffi import core as api"),
        ("import tvm_ffi.testing", f"{OURS}\nfrom stubgen.ffi import testing as _tvm_ffi_testing"),
        ("import tvm_ffi_orcjit as _jit", "from stubgen.ffi import orcjit as _jit"),
        ("if a:\n\timport os, tvm_ffi", f"if a:\n\timport os\n\t{OURS}"),
        ("if 'é': import tvm_ffi, os", f"if 'é': import os; {OURS}"),
        ("from tvm_ffi import _ffi_api", "from stubgen.ffi import core as _ffi_api"),
        ("from tvm_ffi import *", "from stubgen.ffi import *"),
        (
            "from tvm_ffi.core import (\n  String,  # why\n)",
            "from stubgen.ffi.core import (\n  String,  # why\n)",
        ),
        ("from tvm_ffi import cpp, int8", "from tvm_ffi import cpp\nfrom stubgen.ffi import int8"),
        ("from tvm_ffi.cpp import load", "from tvm_ffi.cpp import load"),
        ("from .tvm_ffi import Array", "from .tvm_ffi import Array"),
        (
            "import tvm_ffi\ntvm_ffi.cpp.load(tvm_ffi.Array)",
            f"import tvm_ffi as upstream_tvm_ffi\n{OURS}\nupstream_tvm_ffi.cpp.load(tvm_ffi.Array)",
        ),
        (
            "import tvm_ffi.cpp\ntvm_ffi.cpp.load(tvm_ffi.Array)",
            (
                f"import tvm_ffi as upstream_tvm_ffi\n{OURS}\nfrom tvm_ffi import cpp as _tvm_ffi_cpp\n"
                "upstream_tvm_ffi.cpp.load(tvm_ffi.Array)"
            ),
        ),
        (
            "import tvm_ffi.testing as t\nt.TestIntPair",
            "import tvm_ffi.testing as t\nt.TestIntPair",
        ),
        (
            "from tvm_ffi import libinfo\nlibinfo.include_paths()",
            "from tvm_ffi import libinfo\nlibinfo.include_paths()",
        ),
        (
            "import tvm_ffi\ntry: pass\nexcept OSError : pass",
            f"{OURS}\ntry: pass\nexcept OSError : pass",
        ),
    ],
)
def test_each_form_of_import(before, after, line_end):
    before, after = (f"x = 1\n{text}".replace("\n", line_end) for text in (before, after))
    assert moved(before) == after == moved(after)


def test_a_bundle_is_imported_by_relative_names():
    text = "import tvm_ffi\nfrom tvm_ffi.core import Object\n"
    expected = "from .._stubgen import ffi as tvm_ffi\nfrom .._stubgen.ffi.core import Object\n"
    assert moved(text, ".._stubgen.ffi") == expected


@given(
    st.lists(st.sampled_from([", ", ",\n  ", ",  # a\n  ", ",\n  # a\n  ", " # a\n, "])),
    st.sampled_from(["", ",", "\n", ",\n", "  # a\n", ",  # a\n"]),
    st.data(),
)
def test_splitting_an_import_keeps_its_names_and_comments(gaps, closing, data):
    names = [data.draw(st.sampled_from(["Array", "cpp"])) for _ in ["", *gaps]]
    items = "".join(gap + name for gap, name in zip(["", *gaps], names, strict=True))
    after = moved(text := f"from tvm_ffi import ({items}{closing})\n")
    found = [(name.name, each.module) for each in ast.parse(after).body for name in each.names]
    homes = {"Array": "stubgen.ffi", "cpp": "tvm_ffi"}
    assert sorted(found) == sorted((name, homes[name]) for name in names)
    assert after.count("# a") >= text.count("# a")
