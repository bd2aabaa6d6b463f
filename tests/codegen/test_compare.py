import pytest

from stubgen.blocks.document import Block
from stubgen.blocks.normal_form import checksum
from stubgen.codegen.compare import indented, same_meaning

FRESH = '''\
import b
from a import x, y
__all__ = ["f", "g"]
t = (1,)
u = v[1]
def f(a: int = 1, s: str = "a  b") -> None:  # type: ignore[override]
    """One two.

    Three (four).
    """
    g(a, (s))
'''


def held(old, new, indent=""):
    assert old in FRESH
    return Block("object", "k", 1, indent, indented(FRESH.replace(old, new), indent))


@pytest.mark.parametrize("indent", ["", "\t"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\n\n"),
        ('"', "'"),
        ("import b\nfrom a import x, y", "from a import y\nfrom a import (\n  x,\n)\nimport b"),
        ('"f", "g"', '"g", "f",'),
        ("f(a: int = 1, ", "f(\n    a: int = 0x1,\n    "),
        ('"a  b"', 'u"a " " b"'),
        ("One two.\n\n", " One\n    two."),
        ("t = (1,)", "t = 1,  # a remark"),
    ],
)
def test_layout_is_no_difference(old, new, indent):
    block = held(old, new, indent)
    assert same_meaning(block, FRESH)
    assert checksum(block, block.body) == checksum(block, indented(FRESH, indent))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 1,", "= True,"),
        ("= 1,", "= 1.0,"),
        ("= 1,", "= 0,"),
        ('"a  b"', '"a b"'),
        ('"a  b"', 'b"a  b"'),
        ("One two", "Onetwo"),
        ("(four)", "(\n    four,\n    )"),
        ("(1,)", "(\n    1\n)"),
        ("(s))", "(\n        s,\n    ))"),
        ("v[1]", "v[\n    1,\n]"),
        ("x, y", "x,\ny"),
        ("x, y", "x, y as z"),
        ("from a", "from .a"),
        ("    g(", "g("),
        ("(s))", "(s)"),
    ],
)
def test_meaning_is_a_difference(old, new):
    block = held(old, new)
    assert not same_meaning(block, FRESH)
    assert checksum(block, block.body) != checksum(block, FRESH)


def test_a_comment_that_a_type_checker_needs_is_required():
    assert not same_meaning(held("  # type: ignore[override]", ""), FRESH)


def test_a_body_that_left_its_indentation_differs():
    assert not same_meaning(Block("object", "k", 1, "    ", "    a = 1\nb = 2\n"), "a = 1\nb = 2\n")


def test_checksums_are_the_same_in_every_version():
    assert checksum(Block("object"), FRESH) == "066feb7d"
