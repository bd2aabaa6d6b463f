import itertools
from pathlib import Path

import black
import pytest

from stubgen.blocks.document import Block
from stubgen.blocks.reading import parse_document
from stubgen.codegen.compare import Revision, indented
from stubgen.codegen.formatting import changes_for
from stubgen.problems import StubgenError

MODE = black.Mode()
TEXTS = [
    "# isort: off\nimport a\n# isort: on\n",
    "import a\n",
    "x = 1\n",
    "@d\ndef f(" + ", ".join(f"parameter_{n}" for n in range(9)) + ", *args): pass\n",
    'class A:\n  """Doc."""\n  def f(self): ...\nx = 1\ndef g(): ...\n',
]
ABOVE = ["", '"""Doc."""\n\n', "import b\n\n", "x = 1\n", "x = 1\n\n\n", "def h():\n    pass\n\n\n"]
BELOW = ["", "x = 1\n", "def k():\n    pass\n", "\n\n# Remark.\nclass K:\n    pass\n"]


def markers(name, indent=""):
    return indented(f"# tvm-ffi-stubgen(begin): object/{name}\n# tvm-ffi-stubgen(end)\n", indent)


def filled(text, *bodies, encoding="utf-8", **settings):
    document = parse_document(Path("/a.py"), text.encode(encoding))
    places = [index for index, piece in enumerate(document.pieces) if isinstance(piece, Block)]
    texts = {index: body for index, body in zip(places, bodies, strict=True) if body}
    return changes_for([Revision(document, (), texts)], settings)[0].after.decode(encoding)


def assert_black_is_content(text):
    assert black.format_str(text, mode=MODE) == text


@pytest.mark.parametrize("above", ABOVE)
def test_black_accepts_a_block_in_any_surroundings(above):
    for text, below in itertools.product(TEXTS, BELOW):
        assert_black_is_content(filled(above + markers("a") + below, text))


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
def test_black_accepts_neighbouring_blocks_filled_in_either_order(gap):
    for first, second in itertools.product(TEXTS, TEXTS):
        empty = markers("a") + gap + markers("b")
        assert_black_is_content(filled(empty, first, second))
        assert_black_is_content(filled(filled(empty, None, second), first, None))


@pytest.mark.parametrize("above", ["", '    """Doc."""\n\n', "    x = 1\n", "    x = 1\n\n"])
def test_black_accepts_a_block_in_a_class(above):
    belows = ["", "    y = 1\n", "    def k(self):\n        pass\n", "\n\ny = 1\n"]
    for text, below in itertools.product(TEXTS[2:], belows):
        assert_black_is_content(filled("class C:\n" + above + markers("a", "    ") + below, text))


def test_the_projects_settings_are_followed():
    settings = {"line-length": 20, "skip-string-normalization": True, "target-version": ["py312"]}
    text = filled(markers("a"), "function( 'aaaaaaaaa', 1)\n", **settings)
    assert "\nfunction(\n    'aaaaaaaaa', 1\n)\n" in text


@pytest.mark.parametrize("indent", ["\t", "  "])
def test_a_block_takes_the_markers_indentation(indent):
    text = filled(f"class C:\n{markers('a', indent)}{indent}y = 1\n", "def f():\n  pass\n")
    assert f"\n{indent}def f():\n{indent}    pass\n" in text


def test_text_beyond_the_files_encoding_is_escaped_or_refused():
    empty = "# coding: latin-1\n" + markers("a")
    assert 'x = "\xe9\\u03c0"' in filled(empty, 'x = "\xe9\u03c0"\n', encoding="latin-1")
    with pytest.raises(StubgenError, match=":2: .* save the file as UTF-8"):
        filled(empty, "\u03c0 = 3\n", encoding="latin-1")


def test_a_file_that_would_not_compile_is_reported_at_its_present_line():
    with pytest.raises(StubgenError, match=":4: the updated file would not compile"):
        filled(markers("a") + "\nreturn\n", "x = 1\ny = 2\n")
    with pytest.raises(StubgenError, match=":2: the updated file would not compile"):
        filled("x = 1\n" + markers("a"), "y = 2\nfrom __future__ import annotations\n")


def test_black_accepts_a_block_below_empty_ones():
    empty = "x = 1\n" + markers("a") + markers("b") + markers("c")
    assert_black_is_content(filled(empty, None, None, TEXTS[3]))
