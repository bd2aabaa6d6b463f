"""What a shared library says about itself, read without loading it."""

from __future__ import annotations

import os
import struct
from collections.abc import Callable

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


class ElfFile:
    """The dynamic section of a 64-bit ELF library. A damaged file raises OSError."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        with open(self.path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size

            def read(offset: int, length: int) -> bytes:
                if offset + length > size:
                    raise self._damaged("it is cut short")
                return os.pread(file.fileno(), length, offset)

            if file.read(len(_IDENT)) != _IDENT:
                raise self._damaged("it is not a 64-bit ELF file")
            try:
                self._parse(read, size)
            except (struct.error, KeyError, StopIteration, ValueError):
                raise self._damaged("its headers are damaged") from None

    def _damaged(self, reason: str) -> OSError:
        return OSError(f"{self.path} is not a shared library: {reason}; build or install it again")

    def _parse(self, read: Callable[[int, int], bytes], size: int) -> None:
        header = _HEADER.unpack(read(0, _HEADER.size))
        kind, segments_at, sections_at, _, segment_count, _, section_count = header
        if kind != _ET_DYN:
            raise self._damaged("it was not linked with -shared")
        segments = list(_SEGMENT.iter_unpack(read(segments_at, segment_count * _SEGMENT.size)))
        loads = [segment[1:] for segment in segments if segment[0] == _PT_LOAD]
        # The dynamic loader dies of SIGBUS on a segment that lies past the end of the file.
        if any(offset + length > size for offset, _, length in loads):
            raise self._damaged("it is cut short")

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
        """Whether the library defines or uses a symbol. Quicker than listing them."""
        return os.fsencode(symbol) + b"\0" in self._strings

    def defined_symbols(self) -> set[str]:
        """The symbols that the library itself exports."""
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(name) for name, info, section in symbols if section and info >> 4}

    def defined_data(self) -> set[str]:
        """The exported symbols that are variables, not functions."""
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(n) for n, info, at in symbols if at and info & 0xF in _DATA_KINDS}

    def undefined_symbols(self) -> set[str]:
        """The symbols that the library takes from others."""
        symbols = _SYMBOL.iter_unpack(self._symbols)
        return {self._string(name) for name, _, section in symbols if name and not section}

    def exported_functions(self) -> list[str]:
        """The names of the TVM FFI functions that the library exports as symbols."""
        prefix = "__tvm_ffi_"
        names = (name[len(prefix) :] for name in self.defined_symbols() if name.startswith(prefix))
        return sorted(name for name in names if not name.startswith("_"))
