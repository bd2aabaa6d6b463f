"""A library of compiled kernels, unloaded when that is safe."""

from __future__ import annotations

import os
from typing import NoReturn

from ..ffi import Module
from ..ffi.modules.library_module import LibraryModule
from ..ffi.modules.linking import link
from ..ffi.modules.members import ModuleLike
from ..ffi.objects.scopes import any_package
from ..ffi.objects.tensor_kinds import Tensors
from .signatures import signature_text


class DsoModule(LibraryModule):
    """The functions of a path or ``PACKAGE:NAME``. It passes to native code as an `ffi.Module`.

    The library is unloaded when its modules and functions have gone, unless it may have left an
    object behind. `tensors` says which kind of array tensors come back as.
    """

    def __init__(self, path: str | os.PathLike[str], *, tensors: Tensors = "caller") -> None:
        classes = any_package(tensors)
        self._attach_(link(path), classes)

    def import_module(self, other: ModuleLike) -> None:
        """Let the kernels call another module's functions. This holds for all who share the file."""
        super().import_module(other)

    def signature(self, name: str) -> str | None:
        """Such as ``(int, int) -> int``, or None if the library does not record it."""
        self[name]  # raises for a function that is not there
        metadata = self._metadata_(name, True)
        return signature_text(metadata) if metadata else None

    def doc(self, name: str) -> str | None:
        """A function's documentation, or None if the library does not record it."""
        self[name]
        return self.get_function_doc(name, True)

    def __tvm_ffi_object__(self) -> Module:
        """The native module. Argument conversion calls this."""
        if self._is_old_:
            raise TypeError(
                f"{self._library_.mapping.path} has the older ABI, which native modules cannot "
                "call; pass its functions instead"
            )
        self._library_.expose()
        return self._library_.root

    def __reduce__(self) -> NoReturn:
        raise TypeError("a DsoModule cannot be pickled or copied; pass its path instead")

    def __repr__(self) -> str:
        return f"<DsoModule {self._library_.mapping.path}>"
