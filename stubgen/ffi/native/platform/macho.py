"""The libraries of macOS."""

from __future__ import annotations

import os
import struct
from io import BufferedReader

from .files import LibraryFileBase, text_in

_THIN = b"\xcf\xfa\xed\xfe"  # 64 bits, little-endian
# For the two kinds of universal file, the form of a processor's number and its part's offset.
_UNIVERSAL = {b"\xca\xfe\xba\xbe": ">I4xI8x", b"\xca\xfe\xba\xbf": ">I4xQ16x"}
_X86_64, _ARM64 = 0x1000007, 0x100000C
_DYLIB, _BUNDLE = 6, 8
_LC_SYMTAB, _LC_ID_DYLIB, _LC_SEGMENT_64, _LC_RPATH = 2, 0xD, 0x19, 0x8000001C
_LC_LOADS = (0xC, 0x80000018, 0x8000001F, 0x80000023)  # plain, weak, re-exported and upward
_HOLDS_INSTRUCTIONS = 0x80000400
_UNDEFINED, _DEFINED = 0x01, 0x0F  # of a public symbol: N_EXT with N_UNDF or N_SECT


class MachOFile(LibraryFileBase):
    """The load commands and the symbols of a dylib or a bundle, named as `dlsym` names them."""

    def _parse(self, file: BufferedReader) -> None:
        start = self._own_part(file.read(4))
        kind, count = self._unpack("<12xII", start)
        if kind not in (_DYLIB, _BUNDLE):
            raise self._damaged("it was not linked with -dynamiclib or -bundle")
        at, is_data = start + 32, [True]  # sections count from 1
        loads, rpaths, table = [], [], (0, 0, 0, 0)
        for _ in range(count):
            command, size, name_at = self._unpack("<III", at)
            if size < 8:
                raise ValueError(size)
            body = self._read(at, size)
            if command == _LC_SEGMENT_64:
                self._require(start + sum(struct.unpack_from("<40xQQ", body)))
                sections = struct.iter_unpack("<64xI12x", body[72:])
                is_data += [not flags & _HOLDS_INSTRUCTIONS for (flags,) in sections]
            elif command == _LC_SYMTAB:
                table = struct.unpack_from("<8xIIII", body)
            elif command == _LC_ID_DYLIB:
                self.soname = os.path.basename(text_in(body, name_at))
            elif command in _LC_LOADS:
                loads.append(text_in(body, name_at))
            elif command == _LC_RPATH:
                rpaths.append(text_in(body, name_at))
            at += size
        self._set_dependencies(loads, rpaths)

        symbols_at, symbol_count, strings_at, strings_size = table
        strings = self._read(start + strings_at, strings_size)
        symbols = self._read(start + symbols_at, 16 * symbol_count)
        self._exports, self._imports = {}, set()
        for offset, kind, section in struct.iter_unpack("<IBB10x", symbols):
            if kind == _DEFINED:
                self._exports[text_in(strings, offset).removeprefix("_")] = is_data[section]
            elif kind == _UNDEFINED:
                self._imports.add(text_in(strings, offset).removeprefix("_"))

    def _own_part(self, magic: bytes) -> int:
        """Where the library for this processor starts."""
        start = 0
        if form := _UNIVERSAL.get(magic):
            table = self._read(8, self._unpack(">I", 4)[0] * struct.calcsize(form))
            parts = dict(struct.iter_unpack(form, table))
            start = parts.get(_X86_64 if os.uname().machine == "x86_64" else _ARM64, 0)
            if not start:
                raise self._damaged("it has no part for this processor")
            magic = self._read(start, 4)
        if magic != _THIN:
            raise self._damaged("it is not a 64-bit Mach-O file")
        return int(start)

    def _set_dependencies(self, loads: list[str], rpaths: list[str]) -> None:
        self.needed = list(map(os.path.basename, loads))
        origin = os.path.dirname(os.path.realpath(self.path))
        folders = (
            os.path.dirname(name).replace("@rpath", rpath).replace("@loader_path", origin)
            for name in loads
            for rpath in rpaths or ["@rpath"]
        )
        self.search_path = list(dict.fromkeys(filter(os.path.isabs, folders)))
