"""The libraries of Linux."""

from __future__ import annotations

import os
import struct
from io import BufferedReader

from .files import LibraryFileBase

_IDENT = b"\x7fELF\x02\x01"  # 64 bits, little-endian
_HEADER = struct.Struct("<16xH14xQQ6xHHHH")
_SEGMENT = struct.Struct("<I4xQQ8xQ16x")
_SECTION = struct.Struct("<4xI16xQQ24x")
_DYNAMIC = struct.Struct("<qQ")
_SYMBOL = struct.Struct("<IBxH16x")

_ET_DYN = 3
_PT_LOAD, _PT_DYNAMIC = 1, 2
_SHT_DYNSYM = 11
_DATA_KINDS = (1, 5, 6)  # STT_OBJECT, STT_COMMON, STT_TLS
_DT_NEEDED, _DT_STRTAB, _DT_SYMTAB, _DT_STRSZ = 1, 5, 6, 10
_DT_SONAME, _DT_RPATH, _DT_RUNPATH = 14, 15, 29


class ElfFile(LibraryFileBase):
    """The dynamic section of an ELF library. Its symbols are decoded only on request."""

    def _parse(self, file: BufferedReader) -> None:
        if file.read(len(_IDENT)) != _IDENT:
            raise self._damaged("it is not a 64-bit ELF file")
        read = self._read
        header = _HEADER.unpack(read(0, _HEADER.size))
        kind, segments_at, sections_at, _, segment_count, _, section_count = header
        if kind != _ET_DYN:
            raise self._damaged("it was not linked with -shared")
        segments = list(_SEGMENT.iter_unpack(read(segments_at, segment_count * _SEGMENT.size)))
        loads = [segment[1:] for segment in segments if segment[0] == _PT_LOAD]
        self._require(max(offset + length for offset, _, length in loads))

        def file_offset(address: int) -> int:
            return int(
                next(at + address - base for at, base, n in loads if 0 <= address - base < n)
            )

        offset, length = next((at, n) for kind, at, _, n in segments if kind == _PT_DYNAMIC)
        entries = list(_DYNAMIC.iter_unpack(read(offset, length - length % _DYNAMIC.size)))
        tags = dict(entries)
        self._strings = read(file_offset(tags[_DT_STRTAB]), tags[_DT_STRSZ])
        self.soname = self._string(tags[_DT_SONAME]) if _DT_SONAME in tags else None
        self.needed = [self._string(value) for tag, value in entries if tag == _DT_NEEDED]
        folders = self._string(tags.get(_DT_RUNPATH) or tags.get(_DT_RPATH) or 0)
        origin = os.path.dirname(os.path.realpath(self.path))
        folders = folders.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)
        self.search_path = [folder for folder in folders.split(":") if folder]

        sections = _SECTION.iter_unpack(read(sections_at, section_count * _SECTION.size))
        table = [(at, n) for kind, at, n in sections if kind == _SHT_DYNSYM]
        # Without section headers the size is not stated; linkers put the strings next.
        stripped = (file_offset(tags[_DT_SYMTAB]), max(tags[_DT_STRTAB] - tags[_DT_SYMTAB], 0))
        offset, length = table[0] if table else stripped
        self._symbols = read(offset, length - length % _SYMBOL.size)

    def _string(self, offset: int) -> str:
        return os.fsdecode(self._strings[offset : self._strings.find(b"\0", offset)])

    def mentions(self, symbol: str) -> bool:
        return os.fsencode(symbol) + b"\0" in self._strings

    def defined_symbols(self) -> set[str]:
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(name) for name, info, section in symbols if section and info >> 4}

    def defined_data(self) -> set[str]:
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(n) for n, info, at in symbols if at and info & 0xF in _DATA_KINDS}

    def undefined_symbols(self) -> set[str]:
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(name) for name, _, section in symbols if name and not section}
