"""Contracts in doc comments."""

import pytest

from stubgen.problems import StubgenError
from stubgen.readers.cpp.annotating import annotate
from stubgen.readers.cpp.findings import read_sources
from stubgen.schema.model import Function, Library, Param, Schema, Signature, TypeRef
from tests.readers.cpp_helpers import EXPORT

TENSOR, INT = TypeRef("DLTensor*"), TypeRef("int")
BUILT = Signature((Param(TENSOR), Param(TENSOR), Param(INT)), TypeRef("ffi.Tensor"))
DECLARATION = "void* F(void* out, void* x, int n)"


def read(folder, comment, signature=BUILT, encode=str.encode, dropped=None, on_body="Its body."):
    text = f"// A kernel.\n\n{comment}\n{DECLARATION};\n/// {on_body}\n{DECLARATION} {{}}\n"
    (folder / "k.cc").write_bytes(encode(f"{text}{EXPORT}(f, F);\n"))
    schema = Schema({"k": Library("k", "k", exports=(Function("f", signature),))}, {}, {})
    found = annotate(schema, read_sources([folder / "k.cc"]), dropped)
    return found.libraries["k"].exports[0].signature


COMMENTS = [
    "/// \\param[in,out] out `x.dtype[n]`\n/// \\param[in] x `int8[n] cpu` Rows.\n/// \\return `int8[n]`",
    "/** @param[out, in] out: `x.dtype[n]`\n * @param [IN] x\n *   `int8[n]\n *   cpu`\n * @returns `int8[n]` */",
    "//! \\param[inout] out `x.dtype[n]`\n//! \\param[in] x\t`int8[n] cpu`\n//! \\param[in] n `x[0]`\n//! \\result `int8[n]`",
]


@pytest.mark.parametrize(
    "encode",
    [
        str.encode,
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
@pytest.mark.parametrize("comment", COMMENTS)
def test_each_style_reads_alike_from_a_declaration(tmp_path, comment, encode):
    signature = read(tmp_path, comment, encode=encode)
    found = [(param.access, param.tensor) for param in signature.params]
    assert found == [("inout", "x.dtype[n]"), ("in", "int8[n] cpu"), (None, None)]
    assert signature.tensor == "int8[n]"


@pytest.mark.parametrize("prose", ["`x[i]` is a row", "`nullptr` will do", "of `int8[n]`", "`out`"])
def test_other_text_in_backticks_is_prose(tmp_path, prose):
    assert read(tmp_path, f"/// \\param[in] x {prose}").params[1].tensor is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("\\param[in] x `flaot32[n]`", "'flaot32' is no dtype"),
        ("\\param[in] x `float[n]`", "'float' is no dtype; did you mean 'float32'"),
        ("\\param[in] x `double[n]`", "did you mean 'float64'"),
        ("\\param[in] x `int8[n] gpu`", "did you mean 'cuda'"),
        ("\\param[in] x `int8[n] contiguous`", "contiguous unless it is `strided`"),
        ("\\param[in] x `Float32[n]`", "did you mean 'float32'"),
        ("\\param[in] x `f32[..., n]`", "'f32' is no dtype"),
        ("\\param[in] x `fp16|bfloat16[n]`", "'fp16' is no dtype"),
        ("\\param[in] x `int8[n] aligned(3)`", "its alignment is no power of two"),
        ("\\param[in] x `float32`", "'\\[' should stand"),
        ("\\param[in] x `float32[n]", "should stand in place of '`'"),
        ("\\param[in] xs `float32[n]`", "there is no parameter 'xs'; did you mean 'x'"),
        ("\\param[in] n `int32[1]`", "its type is int"),
        ("\\param[read] x", r"\[read\] is no access"),
        ("\\return `y.dtype[n]`", "'y' is no other tensor"),
        ("\\backward g", "there is no function 'g'"),
        ("\\backwards g", "there is no function 'g'"),
    ],
)
def test_a_wrong_contract_is_an_error_at_its_line(tmp_path, line, cause):
    with pytest.raises(StubgenError, match=cause) as raised:
        read(tmp_path, f"/// Summary.\n/// {line}")
    assert str(raised.value).startswith(f"{tmp_path / 'k.cc'}:4: ")


@pytest.mark.parametrize(
    "on_body", ["\\param[in] x Rows.", "\\param x `a`", "\\param x Of int8[n]."]
)
def test_prose_on_the_definition_does_not_hide_the_contract(tmp_path, on_body):
    assert read(tmp_path, COMMENTS[0], on_body=on_body).params[1].tensor == "int8[n] cpu"


def test_a_contract_is_never_dropped_silently(tmp_path):
    stale = BUILT._replace(params=BUILT.params[:2])
    with pytest.raises(StubgenError, match="k.cc:3: this contract cannot be used: .*; rebuild it"):
        read(tmp_path, COMMENTS[0], stale)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("\\param[in] x float32[n] cpu", "x"),
        ("\\param x The rows,\n/// `float32[n]`", "x"),
        ("\\param[in] x `torch.float32[n]`", "x"),
        ("\\param[in] x `[n, 4] float32`", "x"),
        ("\\return The sums, `x.dtype[n]`", "result"),
        ("\\param[in] x `float32[n]` Never int8[n].", None),
        ("\\param[in] x Of float32.\n/// \\param[out] out `float32[n]`", None),
        ("\\param n The length of float32[n].", None),
    ],
)
def test_a_description_that_is_not_read_is_reported(tmp_path, line, named):
    read(tmp_path, f"/// {line}", dropped=(dropped := []))
    expected = [f"the description of `{named}`"] if named else []
    assert [each.split(": ")[1] for each in dropped] == expected
