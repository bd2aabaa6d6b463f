"""Bindings for ``transform``."""

# tvm-ffi-stubgen(prefix): transform
# tvm-ffi-stubgen(begin): import-section
# isort: off
from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Final, Self, final

from stubgen import ffi

from .. import _package

if TYPE_CHECKING:
    from . import instrument as instrument
    from .. import ir as _ir
else:
    __getattr__ = ffi.submodules(__name__, "instrument")
    _ir = ffi.lazy_module("..ir", __package__)

_tvm_tirx_compiler = _package.library(
    "tvm_tirx:tvm_runtime", "tvm_tirx:tvm_tirx_compiler"
).with_plugin("tvm_tirx:tvm_tirx_llvm_backend_native", optional=True)
# isort: on
# stubgen checksum: d408b9fd
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.Pass
class PassObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class Pass(ffi.ObjectRef):
    """A rewrite of a module. Call it with one to get the result."""

    _type_ = _tvm_tirx_compiler.type("transform.Pass")
    Obj: ClassVar[Any] = PassObj

    @_tvm_tirx_compiler.function("transform.RunPass")
    @ffi.checked(not_none="mod")
    def __call__(self, mod: _ir.IRModule) -> _ir.IRModule:
        """The module after the pass."""
        ffi.native()


# stubgen checksum: 49d74499
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.ModulePass
class ModulePassObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (16 of 48 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class ModulePass(Pass):
    _type_ = _tvm_tirx_compiler.type("transform.ModulePass")
    Obj: ClassVar[Any] = ModulePassObj
    __match_args__ = ("pass_info",)

    pass_info: Final[PassInfo] = _type_.field("pass_info")

    @_type_.refused_constructor("transform.MakeModulePass")
    @ffi.checked(not_none="pass_info")
    def __init__(self, pass_info: PassInfo) -> None: ...


# stubgen checksum: f5529814
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.Sequential
class SequentialObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (8 of 48 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


@final
class Sequential(Pass):
    _type_ = _tvm_tirx_compiler.type("transform.Sequential")
    Obj: ClassVar[Any] = SequentialObj
    __match_args__ = ("passes",)

    pass_info: Final[PassInfo] = _type_.field("pass_info")
    passes: Final[ffi.Array[Pass]] = _type_.field("passes")

    @_type_.constructor("function")
    @ffi.checked(not_none="passes[]")
    def __init__(
        self, passes: Sequence[Pass], opt_level: ffi.IntLike = 0, name: str = "sequential"
    ) -> None:
        """Passes that run one after another, as far as the current `PassContext` enables them."""


# stubgen checksum: a322048c
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.PassContext
class PassContextObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("opt_level", ctypes.c_int32),
        ("required_pass", ctypes.c_void_p),
        ("disabled_pass", ctypes.c_void_p),
        ("config", ctypes.c_void_p),
        ("instruments", ctypes.c_void_p),
    )


@final
class PassContext(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("transform.PassContext")
    Obj: ClassVar[Any] = PassContextObj
    __match_args__ = ("opt_level", "required_pass", "disabled_pass", "instruments", "config")

    opt_level: Final[int] = _type_.field("opt_level")
    required_pass: Final[ffi.Array[str]] = _type_.field("required_pass")
    disabled_pass: Final[ffi.Array[str]] = _type_.field("disabled_pass")
    instruments: Final[ffi.Array[PassInstrument]] = _type_.field("instruments")
    config: Final[ffi.Map[str, Any]] = _type_.field("config")

    @_type_.constructor("function")
    @ffi.checked(not_none="instruments[]")
    def __init__(
        self,
        opt_level: ffi.IntLike = 2,
        required_pass: Sequence[str] = (),
        disabled_pass: Sequence[str] = (),
        instruments: Sequence[PassInstrument] = (),
        config: Mapping[str, Any] | None = None,
    ) -> None:
        """Settings for the passes that run inside a `with` block."""

    @_tvm_tirx_compiler.special("transform.EnterPassContext")
    def __enter__(self) -> Self:
        ffi.native()

    @_tvm_tirx_compiler.special("transform.ExitPassContext")
    def __exit__(self, *exception: object) -> None: ...

    @staticmethod
    @_tvm_tirx_compiler.function("transform.GetCurrentPassContext")
    def current() -> PassContext:
        """The innermost one."""
        ffi.native()


# stubgen checksum: ec562d3f
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.PassInfo
class PassInfoObj(ctypes.Structure):
    _fields_ = (
        ("_header_", ffi.ObjectHeader),
        ("opt_level", ctypes.c_int32),
        ("name", ffi.AnyCell),
    )


@final
class PassInfo(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("transform.PassInfo")
    Obj: ClassVar[Any] = PassInfoObj
    __match_args__ = ("opt_level", "name")

    opt_level: Final[int] = _type_.field("opt_level")
    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    def __init__(self, opt_level: ffi.IntLike, name: str) -> None:
        """A pass's name, and the lowest `opt_level` at which a `Sequential` runs it."""


# stubgen checksum: 8ad01365
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.PassInstrument
class PassInstrumentObj(ctypes.Structure):
    """The layout is opaque: it has hidden members or a vtable (8 of 48 bytes)."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class PassInstrument(ffi.ObjectRef):
    _type_ = _tvm_tirx_compiler.type("transform.PassInstrument")
    Obj: ClassVar[Any] = PassInstrumentObj
    __match_args__ = ("name",)

    name: Final[str] = _type_.field("name")

    @_type_.constructor("function")
    def __init__(
        self,
        name: str,
        enter_pass_ctx: Callable[[], object] | None,
        exit_pass_ctx: Callable[[], object] | None,
        should_run: Callable[[_ir.IRModule, PassInfo], bool] | None,
        run_before_pass: Callable[[_ir.IRModule, PassInfo], object] | None,
        run_after_pass: Callable[[_ir.IRModule, PassInfo], object] | None,
    ) -> None: ...


# stubgen checksum: 63b804e0
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): object/transform.BasePassInstrument
class BasePassInstrumentObj(ctypes.Structure):
    """The layout is opaque: its size is not registered."""

    _fields_ = (("_header_", ffi.ObjectHeader),)


class BasePassInstrument(PassInstrument):
    _type_ = _tvm_tirx_compiler.type("transform.BasePassInstrument")
    Obj: ClassVar[Any] = BasePassInstrumentObj
    __match_args__ = ("name",)


# stubgen checksum: 28204b90
# tvm-ffi-stubgen(end)


# tvm-ffi-stubgen(begin): global/transform
@_tvm_tirx_compiler.function("transform.EnterPassContext")
@ffi.checked(not_none="pass_context")
def EnterPassContext(pass_context: PassContext) -> None: ...


@_tvm_tirx_compiler.function("transform.ExitPassContext")
@ffi.checked(not_none="pass_context")
def ExitPassContext(pass_context: PassContext) -> None: ...


@_tvm_tirx_compiler.function("transform.GetCurrentPassContext")
def GetCurrentPassContext() -> PassContext:
    ffi.native()


@_tvm_tirx_compiler.function("transform.Info")
def Info(*args: Any) -> Any:
    ffi.native()


@_tvm_tirx_compiler.function("transform.ListConfigs")
def ListConfigs() -> ffi.Map[str, ffi.Map[str, str]]:
    ffi.native()


@_tvm_tirx_compiler.function("transform.MakeModulePass")
@ffi.checked(not_none="func func[result] info")
def MakeModulePass(
    func: Callable[[_ir.IRModule, PassContext], _ir.IRModule], info: PassInfo
) -> ModulePass:
    """A pass that replaces a module by what `func` returns for it."""
    ffi.native()


@_tvm_tirx_compiler.function("transform.OverrideInstruments")
@ffi.checked(not_none="pass_context instruments[]")
def OverrideInstruments(
    pass_context: PassContext, instruments: Sequence[PassInstrument]
) -> None: ...


@_tvm_tirx_compiler.function("transform.PrintIR")
def PrintIR(header: str = "") -> Pass:
    ffi.native()


@_tvm_tirx_compiler.function("transform.RunPass")
@ffi.checked(not_none="pass_ mod")
def RunPass(pass_: Pass, mod: _ir.IRModule) -> _ir.IRModule:
    """The module after the pass."""
    ffi.native()


# stubgen checksum: 5f58cd3d
# tvm-ffi-stubgen(end)
