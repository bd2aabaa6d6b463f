import black
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stubgen.codegen.revising import black_runner
from stubgen.codegen.revising.black_runner import Formatter, mode_from
from stubgen.codegen.revising.compare import indented

MODES = [
    {},
    {"line-length": 40},
    {"line-length": 200, "skip-magic-trailing-comma": True, "skip-string-normalization": True},
    {"preview": True},
]
LONG = ", ".join(f"parameter_{number}: int" for number in range(6))
STATEMENTS = [
    "\n",
    "\n\n\n",
    "# remark\n",
    "#remark\n",
    "x = 1\n",
    "type=0XFF+1E5**b  #why\n",
    'x = U\'a\' + B"b" + \'say "hi"\' + "\\xAB"\n',
    'value: Final[Map[str, Array[int]]] = _type_.field("value")\n',
    '_fields_ = (\n    ("a", b),\n)\n',
    '_fields_ = (\n    ("a", b),\n    ("c(", d * 4),\n)\n',
    "x = f(\n    a\n)\n",
    "x = (a)\n",
    "a; b\n",
    "...\n",
    '"""Plain words."""\n',
    '""" Padded, \u6f22\u5b57. """\n',
    f'"""{"Long words. " * 7}End."""\n',
    '"""Two\n\n  def lines(:\n"""\n',
    "'single'\n",
    "import a\n",
]
HEADERS = [
    "def f():\n",
    f"@d('a')\n@e\ndef f({LONG}, /, *args) -> None:\n",
    "def f(  # type: ignore[override]\n    a, b\n) -> int:\n",
    "def f():  # remark\n",
    "@final\nclass A(B):\n",
    "class A():\n",
    "if x:\n",
]
suites = st.recursive(
    st.sampled_from(STATEMENTS),
    lambda inner: st.lists(inner, max_size=4).map("".join)
    | st.builds(
        lambda header, body, last: header + indented(body + last, "    "),
        st.sampled_from(HEADERS),
        st.just("") | inner,
        st.sampled_from(["...\n", "ffi.native()\n", '"""Doc."""\n']),
    ),
    max_leaves=8,
)


@pytest.mark.parametrize("table", MODES, ids=str)
@settings(max_examples=150)
@given(suites)
@example('"""Doc."""\n\n@d\ndef f():\n    ...\n\n@d\n\n@d\ndef f():\n    ...\n')
def test_the_result_is_blacks_own(table, text):
    mode = mode_from(table)
    text = f"# begin\n{text}# end\n"
    assert Formatter(mode).format(text) == black.format_str(text, mode=mode)


def test_black_is_not_asked_again_about_other_names(monkeypatch):
    asked = []

    def format_str(text, mode):
        asked.append(text)
        return black.format_str(text, mode=mode)

    monkeypatch.setattr(black_runner, "format_str", format_str)
    formatter = Formatter(mode_from({}))
    template = '@lib.function("zoo.{0}")\ndef {0}(a: {0}, /) -> int:\n    """Call {0}."""\n'
    formatter.format(template.format("feed"))
    asked.clear()
    assert formatter.format(template.format("wash")) == template.format("wash")
    assert not asked
