"""Reading C headers."""

import pytest

from stubgen.problems import StubgenError
from stubgen.readers import clang
from stubgen.readers.c.header import read_headers
from stubgen.schema.c import json_form as c_json
from stubgen.schema.c.model import Constant, Enum, Pointer, Typedef
from tests.support import FIXTURES, ROOT, run_python

EVERYTHING = FIXTURES / "c_headers" / "everything.h"
ABI = ("dlpack/dlpack.h", "tvm/ffi/c_api.h", "tvm/ffi/extra/c_env_api.h")


def by_name(header):
    return {item.name: item for item in (*header.declarations, *header.functions)}


def failure(*args, **options):
    with pytest.raises(StubgenError) as caught:
        read_headers(*args, **options)
    return str(caught.value)


def test_committed_abi_schema_is_current():
    header = read_headers([f"tvm_ffi:include/{name}" for name in ABI], docs=False)
    assert c_json.header_text(header) == (ROOT / "schemas" / "tvm_ffi_abi.json").read_text()


def test_integer_macros_become_constants():
    found = read_headers([EVERYTHING]).declarations
    assert {item.name: item.value for item in found if isinstance(item, Constant)} == {
        "ANSWER": 42,
        "NEGATIVE": -42,
        "HIGH_BIT": 2**63,
        "LOWEST": -(2**63),
        "ALL_ONES": 2**32 - 1,
        "LETTER": 97,
        "PAIR_SIZE": 16,
        "None": 0,
        "__RESERVED": 5,
        "AFTER_THE_ODD_ONES": 8,
        "FIRST": 0,
        "SECOND": 1,
        "MINUS": -3,
        "INNER": 7,
    }


def test_docs_are_the_first_sentence_or_left_out():
    assert by_name(read_headers([EVERYTHING]))["pair"].doc == r'Two "numbers" \ a backslash.'
    assert '"doc"' not in c_json.header_text(read_headers([EVERYTHING], docs=False))


def test_freestanding_headers_need_neither_a_compiler_nor_a_c_library(tmp_path, monkeypatch):
    others = tmp_path / "others.h"
    others.write_text(
        "#include <float.h>\n#include <iso646.h>\n#include <stdnoreturn.h>\n"
        "#define DIGITS (DBL_MANT_DIG bitor 0)\n#define TOP (UINT64_C(1) << 63)\n"
        "#define BYTE UCHAR_MAX\n#define WORD UINT_MAX\n#define SIZE SIZE_MAX\n"
        "struct sizes { intptr_t a; uint_least16_t b; uintmax_t c; ptrdiff_t d; };\n"
    )
    hosted = read_headers([EVERYTHING, others])
    parse = clang.parse

    def parse_bare(path, options, *rest):
        return parse(path, [*options, "-nostdlibinc"], *rest)

    monkeypatch.setattr(clang, "parse", parse_bare)
    assert read_headers([EVERYTHING, others]) == hosted
    assert by_name(hosted)["TOP"].value == 2**63


def test_includes_count_unless_they_are_system_headers(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "part.h").write_text("int part(void);")
    (tmp_path / "all.h").write_text(
        "#include <part.h>\n#include <stdlib.h>\n#include <tvm/ffi/c_api.h>\nDLDevice where(void);"
    )
    found = by_name(read_headers([tmp_path / "all.h"], [tmp_path / "parts"]))
    assert found.keys() == {"part", "where", "DLDevice", "DLDeviceType"}


def test_a_typedef_that_only_looks_standard(tmp_path):
    (tmp_path / "odd.h").write_text("typedef short int32_t; int32_t odd(void);")
    assert read_headers([tmp_path / "odd.h"]).functions[0].type.returns == "short"


def test_a_doc_comment_that_is_not_utf8_is_refused(tmp_path):
    (tmp_path / "old.h").write_bytes(b'/** Caf\xe9. */\r\nint f(void);\r\n#define S "\xe9"\r\n')
    with pytest.raises(StubgenError, match="old.h:2: its doc comment is not UTF-8.*--no-docs"):
        read_headers([tmp_path / "old.h"])
    assert by_name(read_headers([tmp_path / "old.h"], docs=False)).keys() == {"f", "S"}


def test_selection_keeps_what_is_needed_and_follows_macros():
    found = by_name(read_headers([EVERYTHING], only=["scale", "read_secret", "item", "LOW"]))
    assert {"scale", "read_secret", "handle", "item", "owner", "list", "triple"} <= found.keys()
    assert not {"scale_v2", "add", "pair", "ANSWER", "mixed", "HIGH"} & found.keys()
    assert found["scale"].symbol == "scale_v2"
    assert found["handle"] == Typedef("handle", Pointer("void", incomplete="secret"))
    assert found["LOW"] == Constant("LOW", -1)


def test_selection_from_the_cuda_driver():
    symbols = {
        "cuMemAlloc": "cuMemAlloc_v2",
        "cuCtxCreate": "cuCtxCreate_v4",
        "cuMemcpyHtoD": "cuMemcpyHtoD_v2",
        "cuCtxSynchronize": None,
        "cuLaunchKernel": None,
    }
    header = read_headers(["nvidia:cu13/include/cuda.h"], only=list(symbols), docs=False)
    assert {function.name: function.symbol for function in header.functions} == symbols
    assert isinstance(by_name(header)["cudaError_enum"], Enum)


def test_an_unknown_selection_is_reported():
    assert "did you mean 'greeting'" in failure([EVERYTHING], only=["greting"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nstruct s { size_t a; };", "bad.h:2: unknown type name 'size_t'"),
        ("#include <absent.h>", "bad.h:1: 'absent.h' file not found; name its folder with -I"),
        ("\n\n#error no", "bad.h:3: no"),
        ("struct s { int a;", "bad.h:1: expected"),
        ("namespace cpp {}", "bad.h:1: unknown type name 'namespace'"),
    ],
)
def test_a_header_that_does_not_parse_is_an_error(tmp_path, text, message):
    (tmp_path / "bad.h").write_text(text)
    assert message in failure([tmp_path / "bad.h"])


def test_missing_inputs(tmp_path):
    assert "absent.h:1: no such file" in failure([tmp_path / "absent.h"])
    assert "no such folder" in failure([EVERYTHING], [tmp_path / "absent"])
    assert "'absent_package' is not installed" in failure(["absent_package:a.h"])


def test_a_header_in_a_package_is_found_without_importing_it():
    run_python("""
        import sys
        from stubgen.readers.c.header import read_headers

        assert read_headers(["tvm_ffi.include:dlpack/dlpack.h"]).declarations
        assert "tvm_ffi" not in sys.modules
    """)
