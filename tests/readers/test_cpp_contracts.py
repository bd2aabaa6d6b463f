"""Contracts in doc comments."""

import pytest

from stubgen.problems import StubgenError
from stubgen.schema.model import Function, Library, Param, Schema, Signature, TypeRef
from tests.readers.cpp_helpers import EXPORT, annotate

TENSOR, INT = TypeRef("DLTensor*"), TypeRef("int")
BUILT = Signature((Param(TENSOR), Param(TENSOR), Param(INT)), TypeRef("ffi.Tensor"))
DECLARATION = "void* F(void* out, void* x, int n)"


def read(folder, comment, signature=BUILT, encode=str.encode):
    text = f"// A kernel.\n\n{comment}\n{DECLARATION};\n/// Its body.\n{DECLARATION} {{}}\n"
    (folder / "k.cc").write_bytes(encode(f"{text}{EXPORT}(f, F);\n"))
    schema = Schema({"k": Library("k", "k", exports=(Function("f", signature),))}, {}, {})
    return annotate(schema, [folder / "k.cc"]).libraries["k"].exports[0].signature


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
        ("\\param[in] x `float[n]`", "'float' is no dtype"),
        ("\\param[in] x `Float32[n]`", "did you mean 'float32'"),
        ("\\param[in] x `f32[..., n]`", "'f32' is no dtype"),
        ("\\param[in] x `float32`", "'\\[' should stand"),
        ("\\param[in] x `float32[n]", "should stand in place of '`'"),
        ("\\param[in] xs `float32[n]`", "there is no parameter 'xs'; did you mean 'x'"),
        ("\\param[in] n `int32[1]`", "its type is int"),
        ("\\param[read] x", r"\[read\] is no access"),
        ("\\return `y.dtype[n]`", "'y' is no other tensor"),
        ("\\backward g", "there is no function 'g'"),
    ],
)
def test_a_wrong_contract_is_an_error_at_its_line(tmp_path, line, cause):
    with pytest.raises(StubgenError, match=cause) as raised:
        read(tmp_path, f"/// Summary.\n/// {line}")
    assert str(raised.value).startswith(f"{tmp_path / 'k.cc'}:4: ")


def test_a_contract_is_never_dropped_silently(tmp_path):
    stale = BUILT._replace(params=BUILT.params[:2])
    with pytest.raises(StubgenError, match="k.cc:3: this contract cannot be used: the library was"):
        read(tmp_path, COMMENTS[0], stale)
