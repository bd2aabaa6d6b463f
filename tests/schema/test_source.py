"""Files as people save them, and files that are no schema at all."""

import codecs

import pytest

from stubgen.schema.forms.data_file import MAX_BYTES
from tests.schema.helpers import ZOO, catalog_of, problems_of

OVERLAY = '[functions."zoo.packed"]\ndoc = """Thé\nend"""\n'
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "no final newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_ordinary_variants_read_alike_and_keep_their_lines(tmp_path, save):
    catalog = catalog_of(tmp_path, zoo_json=save(ZOO), zoo_toml=save(OVERLAY))
    assert catalog.functions["zoo.add"].doc == "Café"
    assert catalog.functions["zoo.packed"].doc == "Thé\nend"
    found = problems_of(
        tmp_path, zoo_json=save(ZOO.replace("48", "true")), zoo_toml=save(OVERLAY + "skip = 1\n")
    )
    assert [problem.split()[0] for problem in found] == ["zoo.json:9:", "zoo.toml:4:"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (ZOO.encode("latin-1"), "21: the byte 0xe9 is not valid utf-8; save the file as UTF-8"),
        (ZOO.replace("48,", "48"), "10: invalid JSON"),
        (ZOO.replace('"zoo"}\n', '"zoo"},\n'), "22: invalid JSON: a trailing comma"),
        ("// Note\n" + ZOO, "1: invalid JSON: it has no comments"),
        (ZOO[:200], "10: invalid JSON"),
        (ZOO.replace('  "types"', '<<<<<<< HEAD\n  "types"'), "6: unresolved merge conflict"),
        (ZOO.replace('"format": 1', '"format": 4'), "2: format 4 is newer"),
        (ZOO.replace('"format": 1', '"format": true'), "2: format true is unknown"),
        (ZOO.replace('"format": 1,', ""), '1: the file has no "format"'),
        (ZOO.replace('"zoo.packed"', '"zoo.add"'), "22: duplicate key 'zoo.add', first on line 21"),
        (ZOO.replace("é", "\\ud83d"), "21: the escape \\ud83d is half of a character"),
        (ZOO.replace("48", "9" * 5000), "9: a number is too long"),
        ("[" * 100_000, "1: tables and lists are nested too deeply"),
        ("[]", "1: the file holds a list"),
        ("\n", "1: the file is empty"),
    ],
    ids=lambda value: value[:30] if len(value) < 70 else "",
)
def test_a_broken_dump_is_named_with_its_line(tmp_path, content, expected):
    (problem,) = problems_of(tmp_path, zoo_json=content)
    assert problem.startswith(f"zoo.json:{expected}")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (OVERLAY + "doc = 'again'\n", "4: invalid TOML: Cannot overwrite"),
        (OVERLAY + "params = [\n", "4: invalid TOML"),
        (OVERLAY + "<<<<<<< ours\n=======\n>>>>>>> theirs\n", "4: unresolved merge conflict"),
        ("\nformat = 7\n", "2: format 7 is newer"),
        ("a = " + "[" * 5000, "1: tables and lists are nested too deeply"),
        ("\nb = {" + "a." * 2000 + "a = 1}", "2: tables and lists are nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_overlay_is_named_with_its_line(tmp_path, content, expected):
    (problem,) = problems_of(tmp_path, zoo_json=ZOO, zoo_toml=content)
    assert problem.startswith(f"zoo.toml:{expected}")


def test_extensions_may_be_capitals(tmp_path):
    assert catalog_of(tmp_path, zoo_JSON=ZOO, zoo_TOML=OVERLAY).functions["zoo.packed"].doc


def test_escapes_that_only_look_broken_are_text(tmp_path):
    catalog = catalog_of(tmp_path, zoo_json=ZOO.replace("é", r"\ud83d\ude00 \\ud83d"))
    assert catalog.functions["zoo.add"].doc == "Caf😀 \\ud83d"


def test_a_huge_file_is_refused_unread(tmp_path):
    with open(tmp_path / "zoo.json", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "larger than the limit of 64 MiB" in problems_of(tmp_path)[0]


def test_a_dangling_link_is_reported(tmp_path):
    (tmp_path / "ffi.json").symlink_to("gone")
    assert problems_of(tmp_path)[0].startswith("ffi.json:1: cannot read the file")
