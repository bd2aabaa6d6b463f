"""Bindings for ``script.printer``."""

# tvm-ffi-stubgen(prefix): script.printer
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, final

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from .. import script
else:
    script = ffi.lazy_module(".", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: e1205983
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.Doc
class DocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
    )


class Doc(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("script.printer.Doc")
    Obj: ClassVar[Any] = DocObj
    __match_args__ = ("source_paths",)

    source_paths: ffi.Field[ffi.Array[ffi.AccessPath], Sequence[ffi.AccessPath]] = _type_.field(
        "source_paths", not_none="value[]"
    )

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[]")
    def __init__(self, source_paths: Sequence[ffi.AccessPath]) -> None: ...


# stubgen checksum: 3a515b22
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ExprDoc
class ExprDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
    )


class ExprDoc(Doc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ExprDoc")
    Obj: ClassVar[Any] = ExprDocObj
    __match_args__ = ("source_paths",)

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[]")
    def __init__(self, source_paths: Sequence[ffi.AccessPath]) -> None: ...


# stubgen checksum: b87ca638
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.AttrAccessDoc
class AttrAccessDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
        ("name", ffi.AnyCell),
    )


@final
class AttrAccessDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.AttrAccessDoc")
    Obj: ClassVar[Any] = AttrAccessDocObj
    __match_args__ = ("value", "name")

    value: Final[ExprDoc] = _type_.field("value")
    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    @ffi.checked(not_none="value")
    def __init__(self, value: ExprDoc, name: str) -> None: ...


# stubgen checksum: 3b89fc56
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.CallDoc
class CallDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("callee", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("kwargs_keys", ctypes.c_void_p),
        ("kwargs_values", ctypes.c_void_p),
    )


@final
class CallDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.CallDoc")
    Obj: ClassVar[Any] = CallDocObj
    __match_args__ = ("callee", "args", "kwargs_keys", "kwargs_values")

    callee: Final[ExprDoc] = _type_.field("callee")
    args: Final[ffi.Array[ExprDoc]] = _type_.field("args")
    kwargs_keys: Final[ffi.Array[str]] = _type_.field("kwargs_keys")
    kwargs_values: Final[ffi.Array[ExprDoc]] = _type_.field("kwargs_values")

    @_type_.constructor("function")
    @ffi.checked(not_none="callee args[] kwargs_values[]")
    def __init__(
        self,
        callee: ExprDoc,
        args: Sequence[ExprDoc],
        kwargs_keys: Sequence[str],
        kwargs_values: Sequence[ExprDoc],
    ) -> None: ...


# stubgen checksum: 24767669
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.DictDoc
class DictDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("keys", ctypes.c_void_p),
        ("values", ctypes.c_void_p),
    )


@final
class DictDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.DictDoc")
    Obj: ClassVar[Any] = DictDocObj
    __match_args__ = ("keys", "values")

    keys: Final[ffi.Array[ExprDoc]] = _type_.field("keys")
    values: Final[ffi.Array[ExprDoc]] = _type_.field("values")

    @_type_.constructor("function")
    @ffi.checked(not_none="keys[] values[]")
    def __init__(self, keys: Sequence[ExprDoc], values: Sequence[ExprDoc]) -> None: ...


# stubgen checksum: de11e180
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ExprStringDoc
class ExprStringDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
    )


@final
class ExprStringDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ExprStringDoc")
    Obj: ClassVar[Any] = ExprStringDocObj
    __match_args__ = ("source_paths", "value")

    value: Final[ExprDoc] = _type_.field("value")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[] value")
    def __init__(self, source_paths: Sequence[ffi.AccessPath], value: ExprDoc) -> None: ...


# stubgen checksum: d7267b4e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.IdDoc
class IdDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("name", ffi.AnyCell),
    )


@final
class IdDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.IdDoc")
    Obj: ClassVar[Any] = IdDocObj
    __match_args__ = ("name",)

    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    def __init__(self, name: str) -> None: ...


# stubgen checksum: 8d4efd13
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.IndexDoc
class IndexDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("value", ctypes.c_void_p),
        ("indices", ctypes.c_void_p),
    )


@final
class IndexDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.IndexDoc")
    Obj: ClassVar[Any] = IndexDocObj
    __match_args__ = ("value", "indices")

    value: Final[ExprDoc] = _type_.field("value")
    indices: Final[ffi.Array[Doc]] = _type_.field("indices")

    @_type_.constructor("function")
    @ffi.checked(not_none="value indices[]")
    def __init__(self, value: ExprDoc, indices: Sequence[Doc]) -> None: ...


# stubgen checksum: 0aca0d0b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.LambdaDoc
class LambdaDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class LambdaDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.LambdaDoc")
    Obj: ClassVar[Any] = LambdaDocObj
    __match_args__ = ("args", "body")

    args: Final[ffi.Array[IdDoc]] = _type_.field("args")
    body: Final[ExprDoc] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="args[] body")
    def __init__(self, args: Sequence[IdDoc], body: ExprDoc) -> None: ...


# stubgen checksum: 3d030414
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ListDoc
class ListDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("elements", ctypes.c_void_p),
    )


@final
class ListDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ListDoc")
    Obj: ClassVar[Any] = ListDocObj
    __match_args__ = ("elements",)

    elements: Final[ffi.Array[ExprDoc]] = _type_.field("elements")

    @_type_.constructor("function")
    @ffi.checked(not_none="elements[]")
    def __init__(self, elements: Sequence[ExprDoc]) -> None: ...


# stubgen checksum: 2f7b40b3
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.LiteralDoc
class LiteralDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("value", ffi.AnyCell),
    )


@final
class LiteralDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.LiteralDoc")
    Obj: ClassVar[Any] = LiteralDocObj
    __match_args__ = ("source_paths", "value")

    value: Final[Any] = _type_.field("value")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[]")
    def __init__(self, source_paths: Sequence[ffi.AccessPath], value: Any) -> None: ...


# stubgen checksum: e73d60cb
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.NamespaceDoc
class NamespaceDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("canonical_name", ffi.AnyCell),
    )


@final
class NamespaceDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.NamespaceDoc")
    Obj: ClassVar[Any] = NamespaceDocObj
    __match_args__ = ("source_paths", "canonical_name")

    canonical_name: Final[str] = _type_.field("canonical_name")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[]")
    def __init__(self, source_paths: Sequence[ffi.AccessPath], canonical_name: str) -> None: ...


# stubgen checksum: 7f0f362f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.OperationDoc
class OperationDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("kind", ctypes.c_int32),
        ("operands", ctypes.c_void_p),
    )


@final
class OperationDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.OperationDoc")
    Obj: ClassVar[Any] = OperationDocObj
    __match_args__ = ("kind", "operands")

    kind: Final[int] = _type_.field("kind")
    operands: Final[ffi.Array[ExprDoc]] = _type_.field("operands")

    @_type_.constructor("function")
    @ffi.checked(not_none="operands[]")
    def __init__(self, kind: ffi.IntLike, operands: Sequence[ExprDoc]) -> None: ...


# stubgen checksum: ea32034f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.TupleDoc
class TupleDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("elements", ctypes.c_void_p),
    )


@final
class TupleDoc(ExprDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.TupleDoc")
    Obj: ClassVar[Any] = TupleDocObj
    __match_args__ = ("elements",)

    elements: Final[ffi.Array[ExprDoc]] = _type_.field("elements")

    @_type_.constructor("function")
    @ffi.checked(not_none="elements[]")
    def __init__(self, elements: Sequence[ExprDoc]) -> None: ...


# stubgen checksum: dfec389a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.SliceDoc
class SliceDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("start", ctypes.c_void_p),
        ("stop", ctypes.c_void_p),
        ("step", ctypes.c_void_p),
    )


@final
class SliceDoc(Doc):
    _type_ = _tvm_tirx_compiler.type("script.printer.SliceDoc")
    Obj: ClassVar[Any] = SliceDocObj
    __match_args__ = ("start", "stop", "step")

    start: Final[ExprDoc | None] = _type_.field("start")
    stop: Final[ExprDoc | None] = _type_.field("stop")
    step: Final[ExprDoc | None] = _type_.field("step")

    @_type_.constructor("function")
    def __init__(
        self, start: ExprDoc | None = None, stop: ExprDoc | None = None, step: ExprDoc | None = None
    ) -> None: ...


# stubgen checksum: f2d307b2
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.StmtBlockDoc
class StmtBlockDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("stmts", ctypes.c_void_p),
    )


@final
class StmtBlockDoc(Doc):
    _type_ = _tvm_tirx_compiler.type("script.printer.StmtBlockDoc")
    Obj: ClassVar[Any] = StmtBlockDocObj
    __match_args__ = ("stmts",)

    stmts: Final[ffi.Array[StmtDoc]] = _type_.field("stmts")

    @_type_.constructor("function")
    @ffi.checked(not_none="stmts[]")
    def __init__(self, stmts: Sequence[StmtDoc]) -> None: ...


# stubgen checksum: d38eac2a
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.StmtDoc
class StmtDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
    )


class StmtDoc(Doc):
    _type_ = _tvm_tirx_compiler.type("script.printer.StmtDoc")
    Obj: ClassVar[Any] = StmtDocObj
    __match_args__ = ("source_paths", "comment")

    comment: str | None = _type_.field("comment")

    @_type_.constructor("automatic")
    @ffi.checked(not_none="source_paths[]")
    def __init__(self, source_paths: Sequence[ffi.AccessPath], comment: str | None) -> None: ...


# stubgen checksum: 95078cd0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.AssertDoc
class AssertDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("test", ctypes.c_void_p),
        ("msg", ctypes.c_void_p),
    )


@final
class AssertDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.AssertDoc")
    Obj: ClassVar[Any] = AssertDocObj
    __match_args__ = ("test", "msg")

    test: Final[ExprDoc] = _type_.field("test")
    msg: Final[ExprDoc | None] = _type_.field("msg")

    @_type_.constructor("function")
    @ffi.checked(not_none="test")
    def __init__(self, test: ExprDoc, msg: ExprDoc | None = None) -> None: ...


# stubgen checksum: 83844e18
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.AssignDoc
class AssignDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("lhs", ctypes.c_void_p),
        ("rhs", ctypes.c_void_p),
        ("annotation", ctypes.c_void_p),
    )


@final
class AssignDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.AssignDoc")
    Obj: ClassVar[Any] = AssignDocObj
    __match_args__ = ("lhs", "rhs", "annotation")

    lhs: Final[ExprDoc] = _type_.field("lhs")
    rhs: Final[ExprDoc | None] = _type_.field("rhs")
    annotation: Final[ExprDoc | None] = _type_.field("annotation")

    @_type_.constructor("function")
    @ffi.checked(not_none="lhs")
    def __init__(
        self, lhs: ExprDoc, rhs: ExprDoc | None, annotation: ExprDoc | None = None
    ) -> None: ...


# stubgen checksum: ffaa9bca
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.BreakDoc
class BreakDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
    )


@final
class BreakDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.BreakDoc")
    Obj: ClassVar[Any] = BreakDocObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 7cbcaba3
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ClassDoc
class ClassDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("name", ctypes.c_void_p),
        ("decorators", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class ClassDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ClassDoc")
    Obj: ClassVar[Any] = ClassDocObj
    __match_args__ = ("name", "decorators", "body")

    name: Final[IdDoc] = _type_.field("name")
    decorators: Final[ffi.Array[ExprDoc]] = _type_.field("decorators")
    body: Final[ffi.Array[StmtDoc]] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="name decorators[] body[]")
    def __init__(
        self, name: IdDoc, decorators: Sequence[ExprDoc], body: Sequence[StmtDoc]
    ) -> None: ...


# stubgen checksum: aada2ac0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.CommentDoc
class CommentDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
    )


@final
class CommentDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.CommentDoc")
    Obj: ClassVar[Any] = CommentDocObj
    __match_args__ = ("comment",)

    @_type_.constructor("function")
    def __init__(self, comment: str) -> None: ...


# stubgen checksum: eb30140c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ContinueDoc
class ContinueDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
    )


@final
class ContinueDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ContinueDoc")
    Obj: ClassVar[Any] = ContinueDocObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self) -> None: ...


# stubgen checksum: 4bfe6f80
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.DocStringDoc
class DocStringDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
    )


@final
class DocStringDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.DocStringDoc")
    Obj: ClassVar[Any] = DocStringDocObj
    __match_args__ = ()

    @_type_.constructor("function")
    def __init__(self, docs: str) -> None: ...


# stubgen checksum: 9938a804
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ExprStmtDoc
class ExprStmtDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("expr", ctypes.c_void_p),
    )


@final
class ExprStmtDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ExprStmtDoc")
    Obj: ClassVar[Any] = ExprStmtDocObj
    __match_args__ = ("expr",)

    expr: Final[ExprDoc] = _type_.field("expr")

    @_type_.constructor("function")
    @ffi.checked(not_none="expr")
    def __init__(self, expr: ExprDoc) -> None: ...


# stubgen checksum: f3ba889b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ForDoc
class ForDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("lhs", ctypes.c_void_p),
        ("rhs", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class ForDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ForDoc")
    Obj: ClassVar[Any] = ForDocObj
    __match_args__ = ("lhs", "rhs", "body")

    lhs: Final[ExprDoc] = _type_.field("lhs")
    rhs: Final[ExprDoc] = _type_.field("rhs")
    body: Final[ffi.Array[StmtDoc]] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="lhs rhs body[]")
    def __init__(self, lhs: ExprDoc, rhs: ExprDoc, body: Sequence[StmtDoc]) -> None: ...


# stubgen checksum: 3e8f8140
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.FunctionDoc
class FunctionDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("name", ctypes.c_void_p),
        ("args", ctypes.c_void_p),
        ("decorators", ctypes.c_void_p),
        ("return_type", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
        ("type_params", ctypes.c_void_p),
    )


@final
class FunctionDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.FunctionDoc")
    Obj: ClassVar[Any] = FunctionDocObj
    __match_args__ = ("name", "args", "decorators", "return_type", "body", "type_params")

    name: Final[IdDoc] = _type_.field("name")
    args: Final[ffi.Array[AssignDoc]] = _type_.field("args")
    decorators: Final[ffi.Array[ExprDoc]] = _type_.field("decorators")
    return_type: Final[ExprDoc | None] = _type_.field("return_type")
    body: Final[ffi.Array[StmtDoc]] = _type_.field("body")
    type_params: Final[ffi.Array[Doc]] = _type_.field("type_params")

    @_type_.constructor("function")
    @ffi.checked(not_none="name args[] decorators[] body[] type_params[]")
    def __init__(
        self,
        name: IdDoc,
        args: Sequence[AssignDoc],
        decorators: Sequence[ExprDoc],
        return_type: ExprDoc | None,
        body: Sequence[StmtDoc],
        type_params: Sequence[Doc],
    ) -> None: ...


# stubgen checksum: 98de0d9b
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.IfDoc
class IfDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("predicate", ctypes.c_void_p),
        ("then_branch", ctypes.c_void_p),
        ("else_branch", ctypes.c_void_p),
    )


@final
class IfDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.IfDoc")
    Obj: ClassVar[Any] = IfDocObj
    __match_args__ = ("predicate", "then_branch", "else_branch")

    predicate: Final[ExprDoc] = _type_.field("predicate")
    then_branch: Final[ffi.Array[StmtDoc]] = _type_.field("then_branch")
    else_branch: Final[ffi.Array[StmtDoc] | None] = _type_.field("else_branch")

    @_type_.constructor("function")
    @ffi.checked(not_none="predicate then_branch[] else_branch[]")
    def __init__(
        self,
        predicate: ExprDoc,
        then_branch: Sequence[StmtDoc],
        else_branch: Sequence[StmtDoc] | None,
    ) -> None: ...


# stubgen checksum: f0c4ea4f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ReturnDoc
class ReturnDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("value", ctypes.c_void_p),
    )


@final
class ReturnDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ReturnDoc")
    Obj: ClassVar[Any] = ReturnDocObj
    __match_args__ = ("value",)

    value: Final[ExprDoc] = _type_.field("value")

    @_type_.constructor("function")
    @ffi.checked(not_none="value")
    def __init__(self, value: ExprDoc) -> None: ...


# stubgen checksum: adcd945d
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.ScopeDoc
class ScopeDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("lhs", ctypes.c_void_p),
        ("rhs", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
        ("allow_concise_scoping", ctypes.c_bool),
    )


@final
class ScopeDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.ScopeDoc")
    Obj: ClassVar[Any] = ScopeDocObj
    __match_args__ = ("lhs", "rhs", "body")

    lhs: Final[ExprDoc | None] = _type_.field("lhs")
    rhs: Final[ExprDoc] = _type_.field("rhs")
    body: Final[ffi.Array[StmtDoc]] = _type_.field("body")
    allow_concise_scoping: Final[bool] = _type_.field("allow_concise_scoping")

    @_type_.constructor("function")
    @ffi.checked(not_none="rhs body[]")
    def __init__(self, lhs: ExprDoc | None, rhs: ExprDoc, body: Sequence[StmtDoc]) -> None: ...


# stubgen checksum: 0346edd2
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.WhileDoc
class WhileDocObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("source_paths", ctypes.c_void_p),
        ("comment", ffi.AnyCell),
        ("predicate", ctypes.c_void_p),
        ("body", ctypes.c_void_p),
    )


@final
class WhileDoc(StmtDoc):
    _type_ = _tvm_tirx_compiler.type("script.printer.WhileDoc")
    Obj: ClassVar[Any] = WhileDocObj
    __match_args__ = ("predicate", "body")

    predicate: Final[ExprDoc] = _type_.field("predicate")
    body: Final[ffi.Array[StmtDoc]] = _type_.field("body")

    @_type_.constructor("function")
    @ffi.checked(not_none="predicate body[]")
    def __init__(self, predicate: ExprDoc, body: Sequence[StmtDoc]) -> None: ...


# stubgen checksum: 85cbdd2e
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/script.printer.DocTranslator
class DocTranslatorObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (40 of 64 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class DocTranslator(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("script.printer.DocTranslator")
    Obj: ClassVar[Any] = DocTranslatorObj


# stubgen checksum: 17a65533
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/script.printer
@_tvm_tirx_compiler.function("script.printer.DocSetSourcePaths")
@ffi.checked(not_none="doc arg[]")
def DocSetSourcePaths(doc: Doc, arg: Sequence[ffi.AccessPath], /) -> None: ...


@_tvm_tirx_compiler.function("script.printer.DocToPythonScript")
@ffi.checked(not_none="doc printer_config")
def DocToPythonScript(doc: Doc, printer_config: script.PrinterConfig, /) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.ExprDocAttr")
@ffi.checked(not_none="expr_doc")
def ExprDocAttr(expr_doc: ExprDoc, name: str) -> ExprDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.ExprDocCall")
@ffi.checked(not_none="expr_doc arg1[] arg3[]")
def ExprDocCall(
    expr_doc: ExprDoc, arg1: Sequence[ExprDoc], arg2: Sequence[str], arg3: Sequence[ExprDoc], /
) -> ExprDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.ExprDocIndex")
@ffi.checked(not_none="expr_doc arg[]")
def ExprDocIndex(expr_doc: ExprDoc, arg: Sequence[Doc], /) -> ExprDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.LiteralDocBoolean")
def LiteralDocBoolean(value: bool, path: ffi.AccessPath | None) -> LiteralDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.LiteralDocFloat")
def LiteralDocFloat(value: ffi.FloatLike, path: ffi.AccessPath | None) -> LiteralDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.LiteralDocInt")
def LiteralDocInt(value: ffi.IntLike, path: ffi.AccessPath | None) -> LiteralDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.LiteralDocNone")
def LiteralDocNone(path: ffi.AccessPath | None) -> LiteralDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.LiteralDocStr")
def LiteralDocStr(value: str, path: ffi.AccessPath | None) -> LiteralDoc:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.PTXCallDocTranslate")
def PTXCallDocTranslate() -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.PrinterConfig")
def PrinterConfig(arg: Mapping[str, Any], /) -> script.PrinterConfig:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.Script")
def Script(obj: ffi.ObjectLike | None, config: script.PrinterConfig | None) -> str:
    ffi.native()


@_tvm_tirx_compiler.function("script.printer.StmtDocSetComment")
@ffi.checked(not_none="stmt_doc")
def StmtDocSetComment(stmt_doc: StmtDoc, arg: str | None, /) -> None: ...


# stubgen checksum: cf5f4dd9
# tvm-ffi-stubgen(end)
