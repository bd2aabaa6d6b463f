"""The `c/` block, judged by the C compiler."""

import ctypes
import inspect
import re
import sys

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from stubgen.codegen.names.c_names import defined_names
from stubgen.ffi.native import abi, cdecl
from stubgen.readers.c.header import read_headers
from stubgen.schema.c import json_form as c_json
from stubgen.schema.c.model import BitField, Header, Member, Record
from stubgen.schema.forms.data_file import DataFile
from tests.codegen.helpers import c_bindings
from tests.support import FIXTURES, ROOT, compile_library, package_dir, stubgen, succeed
from tests.type_checkers import assert_mypy_agrees

EVERYTHING = FIXTURES / "c_headers" / "everything.h"


def assert_laid_out_as_in_c(header, module, files, tmp_path):
    """Compile assertions of every size, alignment and offset that ctypes reports."""
    records = {item.name: item for item in header.declarations if isinstance(item, Record)}
    text = "".join(file.read_text() for file in files)
    tags = {name: word for word, name in re.findall(r"(struct|union)\b[^{};]*?(\w+) \{", text)}
    checks = []

    def check_members(root, cls, record, path, base):
        fields = [field for field in cls._fields_ if not re.fullmatch(r"_pad\d+_", field[0])]
        members = [member for member in record.members if isinstance(member, Member)]
        for member, (name, ctype) in zip(members, fields, strict=True):
            offset = base + getattr(cls, name).offset
            if member.name:
                checks.append(f"offsetof({root}, {path}{member.name}) == {offset}")
                if ctypes.sizeof(ctype):
                    checks.append(
                        f"sizeof((({root}*)0)->{path}{member.name}) == {ctypes.sizeof(ctype)}"
                    )
            if member.type in records:
                inner = f"{path}{member.name}." if member.name else path
                check_members(root, ctype, records[member.type], inner, offset)

    bit_checks = []
    for name, record in records.items():
        if name.startswith("_"):  # unnamed in C, and reached through its owner
            continue
        cls, tag = getattr(module, name), name.removeprefix("struct_")
        root = f"{tags[tag]} {tag}" if tag in tags else name
        checks.append(f"sizeof({root}) == {ctypes.sizeof(cls)}")
        checks.append(f"_Alignof({root}) == {getattr(cls, '_alignment_', ctypes.alignment(cls))}")
        check_members(root, cls, record, "", 0)
        for field in (key for key, value in vars(cls).items() if isinstance(value, cdecl.Bits)):
            ones = cls.from_buffer_copy(b"\xff" * ctypes.sizeof(cls))
            value = getattr(ones, field)
            setattr(ones, field, 0)
            expected = "".join(f"\\x{byte:02x}" for byte in bytes(ones))
            bit_checks.append(
                f"{{ {root} r; memset(&r, 255, sizeof r); assert((r.{field} < 0) == {int(value < 0)});"
                f"assert(r.{field} == {value}{'ULL' * (value > 0)}); r.{field} = 0;"
                f'assert(!memcmp(&r, "{expected}", sizeof r)); }}'
            )
    lines = [f'#include "{file}"' for file in (*files, "assert.h", "stddef.h", "string.h")]
    lines += [f'_Static_assert({check}, "{check}");' for check in checks]
    (tmp_path / "check.c").write_text("\n".join([*lines, "int main() {", *bit_checks, "}"]))
    include = f"-I{package_dir('tvm_ffi') / 'include'}"
    succeed("cc", "-w", include, "check.c", "-o", "check", cwd=tmp_path)
    succeed(tmp_path / "check")
    return len(checks)


@pytest.fixture(scope="module")
def header():
    return read_headers([EVERYTHING])


@pytest.fixture(scope="module")
def demo(header):
    return c_bindings(header)


@pytest.fixture(scope="module")
def api(demo):
    return demo.Demo(lambda: ctypes.CDLL(compile_library("c_headers/everything.c")))


def test_committed_abi_is_laid_out_as_in_c(tmp_path):
    path = ROOT / "schemas" / "tvm_ffi_abi.json"
    header = c_json.read_header(DataFile(path))
    include = package_dir("tvm_ffi") / "include"
    files = [include / "tvm/ffi/c_api.h", include / "tvm/ffi/extra/c_env_api.h"]
    # Every record of the ABI has a typedef, so a file that only includes them names no tags.
    (tmp_path / "abi.h").write_text("".join(f'#include "{file}"\n' for file in files))
    assert assert_laid_out_as_in_c(header, abi, [tmp_path / "abi.h"], tmp_path) > 200


def test_hard_cases_are_laid_out_as_in_c(header, demo, tmp_path):
    assert assert_laid_out_as_in_c(header, demo, [EVERYTHING], tmp_path) > 150


WIDTHS = {"signed char": 8, "unsigned short": 16, "int": 32, "unsigned long long": 64}
PLAIN = (*WIDTHS, "float", "double", "long double", "void*", "__int128")
ATTRIBUTES = ("", "", "", "", " __attribute__((packed))", " __attribute__((aligned(8)))")


@st.composite
def random_headers(draw):
    types, lines, count = list(PLAIN), [], iter(range(10**6))

    def body(depth):
        members = []
        for _ in range(draw(st.integers(1, 4))):
            name, form = f"m{next(count)}", draw(st.integers(0, 5))
            if form == 4:
                base = draw(st.sampled_from(list(WIDTHS)))
                members.append(f"{base} {name} : {draw(st.integers(1, WIDTHS[base]))};")
            elif form == 5 and depth < 2:
                members.append(f"{draw(st.sampled_from(('struct', 'union')))} {body(depth + 1)};")
            else:
                length = draw(st.sampled_from(("", "", "[3]")))
                attribute = draw(st.sampled_from(ATTRIBUTES))
                members.append(f"{draw(st.sampled_from(types))} {name}{length}{attribute};")
        return "{ " + " ".join(members) + " }"

    for index in range(8):
        name = f"{draw(st.sampled_from(('struct', 'struct', 'union')))} r{index}"
        lines.append(f"#pragma pack({draw(st.sampled_from(('', '', '', 1, 4)))})")
        lines.append(f"{name} {body(0)}{draw(st.sampled_from(ATTRIBUTES))};")
        types += [name] * (index < 3)
    return "\n".join([*lines, "#pragma pack()\n"])


@settings(max_examples=15, deadline=None, derandomize=True, database=None, phases=[Phase.generate])
@given(random_headers())
def test_random_records_are_laid_out_as_in_c(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("random")
    (folder / "random.h").write_text(text)
    header = read_headers([folder / "random.h"])
    assert_laid_out_as_in_c(header, c_bindings(header), [folder / "random.h"], folder)


def test_constants_keep_their_values(demo):
    assert (demo.ANSWER, demo.HIGH_BIT, demo.MINUS, demo.INNER) == (42, 2**63, -3, 7)
    assert (demo.TINY, demo.WIDE, demo.LOW, demo.HIGH) == (200, 2**64 - 1, -1, 2**32)
    assert [ctypes.sizeof(enum) for enum in (demo.tiny, demo.wide, demo.mixed)] == [1, 8, 8]


def test_names_that_python_refuses_or_mangles(header, demo):
    assert (demo.None_, demo._RESERVED) == (0, 5)
    assert [name for name, _ in demo.names._fields_[:7]] == [
        "from__", "from_", "_hidden", "_fields__", "from_param_", "dollar_", "_pad0__"
    ]  # fmt: skip
    record = demo.names(lambda__=1, lambda_=2)
    assert (record.lambda__, record.lambda_) == (1, 2)
    assert demo.uses_under().under.a == 0
    assert (demo.clash, demo.struct_clash(5).a) == (ctypes.c_char, 5)
    assert demo.couple is demo.pair_t is demo.pair
    expected = vars(demo).keys() - {
        "__builtins__",
        "__doc__",
        "ctypes",
        "_ctypes",
        "cdecl",
        "_cdecl",
    }
    assert sorted(defined_names("demo", header)) == sorted(expected)


def test_records_refer_to_themselves_and_to_later_ones(demo):
    tail = demo.list(low=1, high=2, flag=1)
    head = demo.list(next=ctypes.pointer(tail))
    assert (head.next[0].high, head.next[0].flag) == (2, 1)
    assert demo.owner(favourite=ctypes.pointer(demo.item())).favourite


def test_text_members_are_never_read_unasked(demo):
    assert demo.names(text=1).text == 1


def test_docs_stay_text(demo):
    assert inspect.getdoc(demo.pair).strip() == 'Two "numbers" \\ a backslash.\n\nfirst: The first.'
    hostile = '""" \\N{x} {{ 1 }} é\n# tvm-ffi-stubgen(end)\\'
    module = c_bindings(Header((Record("r", 0, 1, doc=hostile),), ()))
    assert module.r.__doc__.split() == hostile.split()


@pytest.mark.parametrize(
    "members",
    [
        (Member("a", "int", 0, 4), Member("b", "int", 2, 4)),
        (Member("a", "int", 6, 4),),
        (Member("a", "void_pointer_of_another_platform", 0, 3),),
        (BitField("a", 60, 8),),
    ],
)
def test_a_layout_out_of_reach_is_opaque(members):
    pointer = Record("void_pointer_of_another_platform", 8, 8)
    record = c_bindings(Header((pointer, Record("r", 8, 4, members)), ())).r
    assert (ctypes.sizeof(record), hasattr(record, "a")) == (8, False)
    assert "Opaque" in record.__doc__


def test_calls(demo, api):
    assert api.add(2, 3) == 5
    swapped = api.swap(demo.pair(1, 2.0))
    assert (swapped.first, swapped.second) == (2, 1.0)
    assert api.total(2, ctypes.c_long(2**40), ctypes.c_long(1)) == 2**40 + 1
    assert api.apply(demo.unary(lambda value: value + 1), demo.triple(1, 2, 3)) == 4
    assert api.greeting() == b"hello"
    assert api.read_secret(api.open_secret(9)) == 9
    assert (api.pass_(1), api._internal(), api.labelled(), api.negate(5)) == (1, 3, 4, -5)
    assert api.scale(4) == api.scale_v2(4) == 8
    assert not hasattr(api, "header_only")


def test_a_callback_gets_and_returns_plain_pointers(demo):
    seen = []
    callback = demo.namer(lambda text, size: seen.append(text[:size]) or 16)
    assert (callback(b"a\0bc", 3), seen) == (16, [b"a\0b"])


def test_a_call_that_ctypes_would_get_wrong_is_refused(demo, api):
    with pytest.raises(NotImplementedError, match="by_union takes or returns number by value"):
        api.by_union(demo.number(1.0))


def test_dump_and_update_give_a_module_that_passes_mypy(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.stubgen]\n")
    blocks = ("import-section", "c/demo")
    (tmp_path / "demo.py").write_text(
        "".join(f"# tvm-ffi-stubgen(begin): {name}\n# tvm-ffi-stubgen(end)\n" for name in blocks)
    )
    dump = ("dump", "--header", EVERYTHING, "-o", "schemas/demo.json")
    for command in (dump, ("update",), ("dump",), ("check",)):
        done = stubgen(*command, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
    succeed(sys.executable, "-c", "import demo; assert demo.ANSWER == 42", cwd=tmp_path)
    assert_mypy_agrees(tmp_path, "demo.py")
