"""The libraries of Windows."""

from __future__ import annotations

import glob
import itertools
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader

from .files import LibraryFileBase, text_in

_SECTION = struct.Struct("<8xIIII12xI")
_IS_DLL, _PE32_PLUS, _EXECUTABLE, _BY_ORDINAL = 0x2000, 0x20B, 0x20000000, 1 << 63
_LONGEST_NAME = 4097  # MSVC replaces longer ones by a hash


class PeFile(LibraryFileBase):
    """The import and export tables of a DLL. The names of DLLs are in lower case."""

    def _parse(self, file: BufferedReader) -> None:
        at = self._unpack("<I", 0x3C)[0] if file.read(2) == b"MZ" else None
        if at is None or self._read(at, 4) != b"PE\0\0":
            raise self._damaged("it is not a Windows DLL")
        count, header_size, traits, magic = self._unpack("<6xH12xHHH", at)
        if magic != _PE32_PLUS or not traits & _IS_DLL:
            raise self._damaged("it is not a 64-bit DLL")
        table = self._read(at + 24 + header_size, count * _SECTION.size)
        self._sections = list(_SECTION.iter_unpack(table))
        self._require(max(offset + length for _, _, length, offset, _ in self._sections))
        exports, exports_size, imports = self._unpack("<III", at + 136)
        self._exports, self._imports, self.needed = {}, set(), []
        if exports:
            self._read_exports(range(exports, exports + exports_size))
        for lookups, name, addresses in self._until_zeros("<I8xII", imports):
            self.needed.append(self._text(name).lower())
            entries = self._until_zeros("<Q", lookups or addresses)
            self._imports.update(self._text(e + 2) for (e,) in entries if e < _BY_ORDINAL)
        self.search_path = dependency_folders(self.path)

    def _read_exports(self, table: range) -> None:
        name, count, named, *arrays = self._unpack("<12xI4xIIIII", self._offset(table.start))
        self.soname = self._text(name).lower()
        if not named:
            return
        forms = f"<{count}I", f"<{named}I", f"<{named}H"
        addresses, names, indices = map(self._unpack, forms, map(self._offset, arrays))
        code = [range(at, at + n) for n, at, *_, traits in self._sections if traits & _EXECUTABLE]
        code.append(table)  # an address in the table itself forwards to another DLL's function
        for name, index in zip(names, indices, strict=True):
            self._exports[self._text(name)] = not any(addresses[index] in span for span in code)

    def _offset(self, address: int) -> int:
        for _, start, length, offset, _ in self._sections:
            if 0 <= address - start < length:
                return int(offset + address - start)
        raise LookupError(address)

    def _text(self, address: int) -> str:
        offset = self._offset(address)
        return text_in(self._read(offset, min(_LONGEST_NAME, self._size - offset)), 0)

    def _until_zeros(self, form: str, address: int) -> Iterator[tuple[int, ...]]:
        offsets = itertools.count(self._offset(address), struct.calcsize(form)) if address else ()
        return itertools.takewhile(any, (self._unpack(form, offset) for offset in offsets))


def dependency_folders(path: str) -> list[str]:
    """A DLL's own folder, and the one into which delvewheel has put what its wheel needs.

    A repaired wheel announces the second in its ``__init__.py``, which we never import.
    """
    site = own = os.path.dirname(os.path.abspath(path))
    while site != (site := os.path.dirname(site)):
        inside = os.path.relpath(path, site).replace(os.sep, "/").lower()
        for folder in glob.glob(os.path.join(glob.escape(site), "*.libs")):
            for record in glob.glob(glob.escape(folder[:-5]) + "-*.dist-info/RECORD"):
                with suppress(OSError), open(record, encoding="utf-8", errors="replace") as file:
                    if any(line.lower().startswith(f"{inside},") for line in file):
                        return [own, folder]
        if os.path.basename(site).lower() == "site-packages":
            break
    return [own]
