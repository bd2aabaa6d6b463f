"""What a shared library says about itself, read without loading it: the part all formats share."""

from __future__ import annotations

import os
import struct
from io import BufferedReader


class LibraryFileBase:
    """A 64-bit shared library. A damaged file raises OSError."""

    soname: str | None = None
    """The file name by which other libraries ask for this one."""
    needed: list[str]
    """The file names of the libraries that it is linked to."""
    search_path: list[str]
    """The folders in which it has the loader look for those."""
    _exports: dict[str, bool]  # whether each is a variable
    _imports: set[str]

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        with open(self.path, "rb") as self._file:
            self._size = os.fstat(self._file.fileno()).st_size
            try:
                self._parse(self._file)
            except (struct.error, LookupError, StopIteration, ValueError):
                raise self._damaged("its headers are damaged") from None
        del self._file

    def _parse(self, file: BufferedReader) -> None:
        raise NotImplementedError

    def _damaged(self, reason: str) -> OSError:
        return OSError(f"{self.path} is not a shared library: {reason}; build or install it again")

    def _require(self, end: int) -> None:
        """A loader may die of SIGBUS on a segment that lies past the end of the file."""
        if end > self._size:
            raise self._damaged("it is cut short")

    def _read(self, offset: int, length: int) -> bytes:
        self._require(offset + length)
        self._file.seek(offset)
        return self._file.read(length)

    def _unpack(self, form: str, offset: int) -> tuple[int, ...]:
        return struct.unpack(form, self._read(offset, struct.calcsize(form)))

    def mentions(self, symbol: str) -> bool:
        """Whether the library defines or uses a symbol."""
        return symbol in self._exports or symbol in self._imports

    def defined_symbols(self) -> set[str]:
        """The symbols that the library itself exports."""
        return set(self._exports)

    def defined_data(self) -> set[str]:
        """The exported symbols that are variables, not functions."""
        return {name for name, is_data in self._exports.items() if is_data}

    def undefined_symbols(self) -> set[str]:
        """The symbols that the library takes from others."""
        return set(self._imports)

    def exported_functions(self) -> list[str]:
        """The names of the TVM FFI functions that the library exports as symbols."""
        prefix = "__tvm_ffi_"
        names = (name[len(prefix) :] for name in self.defined_symbols() if name.startswith(prefix))
        return sorted(name for name in names if not name.startswith("_"))


def text_in(table: bytes, offset: int) -> str:
    """The string that starts there and ends at a NUL."""
    return table[offset : table.find(b"\0", offset)].decode(errors="surrogateescape")
