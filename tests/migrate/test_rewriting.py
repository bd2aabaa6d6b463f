"""An edit changes what it names, and loses no other code and no comment."""

import ast
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.migrate.editing import EditedFile
from stubgen.problems import StubgenError
from tests.migrate.orchard import MARK

LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])


def opened(text):
    file = EditedFile(Path("/absent/module.py"), text.encode())
    return file, file.document.tree.body


def result(file):
    file.commit()
    return file.document.source.decode()


@given(
    st.lists(st.sampled_from(["x = 'é'", "y = (\n  1,  # why\n)", "z = 3"]), min_size=1),
    st.sampled_from(["if a:\n    {}", "if a:\n    {}\n    # below\n"]),
    st.sampled_from(["\n    ", "\n    # above\n    ", "  # beside\n    ", "; "]),
    LINE_ENDS,
    st.data(),
)
def test_removing_statements_leaves_the_others_and_the_comments(codes, frame, gap, line_end, data):
    text = frame.format(gap.join(codes)).replace("\n", line_end)
    file, (outer,) = opened(text)
    gone = data.draw(st.lists(st.sampled_from(outer.body), unique=True))
    for node in gone:
        file.code.remove(node)
    after = result(file)
    left = [ast.unparse(node) for node in outer.body if node not in gone]
    assert [*map(ast.unparse, ast.parse(after).body[0].body)] == (left or ["pass"])
    for comment in ("# why", "# above", "# beside", "# below"):
        assert after.count(comment) == text.count(comment)
    assert not {*after.replace(line_end, "")} & {*"\r\n"}


@given(
    st.lists(st.sampled_from([", ", ",\n  ", ",  # a\n  ", ",\n  # a\n  ", " # a\n, "])),
    st.sampled_from(["", ",", "\n", ",\n", "  # a\n", ",  # a\n"]),
    st.data(),
)
def test_removing_imported_names_leaves_the_others_and_the_comments(gaps, closing, data):
    text = f"from m import (é{''.join(f'{gap}n{n}' for n, gap in enumerate(gaps))}{closing})\n"
    file, (node,) = opened(text)
    gone = [name for name in node.names if data.draw(st.booleans())]
    file.code.remove_imported(node, gone)
    after = result(file)
    left = [name.name for each in ast.parse(after).body for name in each.names]
    assert left == [name.name for name in node.names if name not in gone]
    assert after.count("# a") == text.count("# a")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import a, gone  # noqa\n", "import a  # noqa\n"),
        ("import gone, a\n", "import a\n"),
        ("import gone  # noqa\nb = 1\n", "b = 1\n"),
        ("# pylint: disable=all\nimport gone  # why\n", "# pylint: disable=all\n# why\n"),
        ("b = 'é'; import gone\n", "b = 'é'\n"),
        ("if b: import gone  # why\n", "if b: pass  # why\n"),
        ("from m import (\n\ta,  # noqa\n\tgone,\n)\n", "from m import (\n\ta,  # noqa\n)\n"),
        (
            "from m import (\n  a,\n  gone,\n  # of b\n  b,\n)\n",
            "from m import (\n  a,\n  # of b\n  b,\n)\n",
        ),
        (
            f"{MARK}(begin): global/a\ndef (\n{MARK}(end)\nimport gone",
            f"{MARK}(begin): global/a\ndef (\n{MARK}(end)",
        ),
    ],
)
def test_the_layout_around_a_removed_import_stays(before, after):
    file, _ = opened(before)
    for node in ast.walk(file.document.tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            file.code.remove_imported(node, [name for name in node.names if name.name == "gone"])
    assert result(file) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("class A: pass  # why", "class A(B):\n    pass  # why\n    # new"),
        ("class A(key=1):\n\tx = 1\n", "class A(B):\n\t# new\n\n\tx = 1\n"),
        ('class A(m=M, key=1):\n  "Doc."\n', 'class A(B, m=M):\n  "Doc."\n\n  # new\n'),
        (
            "@gone(1,  # why\n  2)\n@kept\nclass A():\n  # of x\n  x = 1\n",
            "# why\n@kept\nclass A(B):\n  # new\n\n  # of x\n  x = 1\n",
        ),
    ],
)
def test_the_layout_of_a_class_stays(before, after):
    file, (node,) = opened(before)
    file.code.remove_decorators(node, node.decorator_list[:1])
    file.code.start_body(node, ["# new"])
    file.code.remove_keyword(node, "key")
    file.code.give_base(node, "B")
    assert result(file) == after


def test_a_call_is_replaced_wherever_it_stands():
    text = "@mark('é', CALL)\ndef f():\n    return (CALL).a(), CALL.b()  # noqa\n"
    file, _ = opened(text.replace("CALL", "old( 1 )"))
    for node in ast.walk(file.document.tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "old":
            file.code.replace(node, "new()")
    assert result(file) == text.replace("CALL", "new()")


def test_notes_follow_the_statements_that_become_comments():
    file, (_, node) = opened("import a\nclass A:\n  x = f(\n    1)  # why\n  y = 2\n")
    file.code.remove(file.document.tree.body[0])
    file.comment_out(node.body)
    assert result(file) == "class A:\n  # x = f(\n  #   1)  # why\n  # y = 2\n  pass\n"
    assert [note.line for note in file.notes] == [2, 4]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("try: pass\nexcept OSError : pass", "module.py:3: .* the spacing"),
        ("(x): int = 1", "module.py:.*libcst cannot edit"),
        ("x = " + "1 + " * 500 + "1", "nested too deeply"),
    ],
)
def test_what_libcst_cannot_keep_is_refused(code, words):
    file, (node, _) = opened(f"import a\n{code}\n")
    file.code.remove(node)
    with pytest.raises(StubgenError, match=words):
        file.commit()
