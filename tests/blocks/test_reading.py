import codecs
import io
import tokenize
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stubgen.blocks import reading, source
from stubgen.blocks.document import Import, text_of
from stubgen.blocks.reading import UpstreamOutput, parse_document, read_document
from stubgen.problems import StubgenError

pytestmark = pytest.mark.portable

PATH = Path("/project/zoo.py")
MARK = "# tvm-ffi-stubgen"
BEGIN = f"{MARK}(begin): object/zoo.A\n"
OTHER = f"{MARK}(begin): object/zoo.B\n"
END = f"{MARK}(end)\n"


def parse(text):
    return parse_document(PATH, text.encode() if isinstance(text, str) else text)


def problems(text):
    with pytest.raises(StubgenError) as caught:
        parse(text)
    return [
        (problem.line, f"{problem.cause}; {problem.remedy}") for problem in caught.value.problems
    ]


def test_pieces_are_the_whole_text():
    text = f"a = 1\r\n{BEGIN}x = 1\n{END}class B(A):\n\t{OTHER}\t{END}\tb = '\u2028'"
    document = parse(text)
    assert "".join(map(text_of, document.pieces)) == text
    first, second = document.blocks
    assert (first.name, first.line, first.body, first.owner) == ("object/zoo.A", 2, "x = 1\n", None)
    assert (second.line, second.indent, second.owner.name) == (6, "\t", "B")


@pytest.mark.parametrize(
    "begin",
    [
        "#tvm-ffi-stubgen(begin): global/zoo",
        "#   tvm-ffi-stubgen (begin) :global / zoo \t",
        "#\ttvm-ffi-stubgen( begin ):\xa0global/zoo",
        "\f# tvm-ffi-stubgen(begin): global/zoo.  # noqa: E501",
        "# tvm-ffi-stubgen(begin): global/zoo@..registry",
    ],
)
def test_slips_in_spacing_are_read_as_meant(begin):
    (block,) = parse(f"{begin}\n#tvm-ffi-stubgen(end)  \n").blocks
    assert (block.name, block.indent) == ("global/zoo", "")


@pytest.mark.parametrize(
    "text",
    [
        f'"""\n{BEGIN}{END}"""\n',
        f"x = r'''\\'''\n{BEGIN}'''\n",
        f'x = "a\\\n{MARK}(end)"\n',
        f"x = '{MARK}(end)'\n",
        f"# see {MARK}(end)\n# {END}{MARK} is upstream's tool\n# run_things(begin)\n",
        f"{MARK} (upstream's tool) reads these\n# made by stubgen (file) by file\n",
        "def not python(:\n",
        f"{MARK}(skip-file)\n{BEGIN}{BEGIN}def not python(:\n",
    ],
)
def test_files_without_real_markers_are_no_documents(text):
    assert parse(text) is None


def test_a_file_without_markers_is_not_even_decoded():
    assert parse(b"# caf\xe9\n\0") is None


def test_a_docstring_in_a_block_may_hold_marker_lines():
    body = f'def f():\n    """Use:\n\n    {END}    {OTHER}    """\n'
    (block,) = parse(BEGIN + body + END).blocks
    assert block.body == body


@pytest.mark.parametrize(
    "body",
    [
        'def f():\n    """Never closed.\n',
        "x = (\n",
        'def f():\n    """Doc\n<<<<<<< HEAD\n    a."""\n=======\n    b."""\n>>>>>>> other\n',
    ],
)
def test_a_broken_block_ends_at_its_own_end_marker(body):
    rest = 'def mine():\n    """Mine."""\n'
    document = parse(BEGIN + body + END + rest + OTHER + body + END)
    assert [block.body for block in document.blocks] == [body, body]
    assert rest in document.pieces


def test_all_may_stand_inside_a_list():
    (block,) = parse(f'__all__ = [\n    "a",\n    {MARK}(begin): __all__\n    {END}]\n').blocks
    assert block.in_list
    assert not parse(f"{MARK}(begin): __all__\n{END}").blocks[0].in_list


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f"\n{BEGIN}x = 1\n", 2, "never closed"),
        (f'{BEGIN}x = """\n{END}"""\n', 1, "never closed"),
        (BEGIN + OTHER + END, 2, "do not nest"),
        (BEGIN + END + END, 3, "stray end"),
        (BEGIN + END + BEGIN + END, 3, "duplicate block object/zoo.A, first at line 1"),
        (f"{MARK}(begn): object/zoo.A\n{END}", 1, "did you mean 'begin'"),
        (f"{BEGIN}{MARK}(End)\n{OTHER}{END}", 2, "did you mean 'end'"),
        (f"{MARK}(begin): objet/zoo.A\n{END}", 1, "did you mean 'object'"),
        (f"{MARK}(begin) object/zoo.A\n{END}", 1, "needs a colon"),
        (f"{MARK}(begin): object/\n{END}", 1, "names nothing"),
        (f"{MARK}(begin): __all__/x\n{END}", 1, "takes no name"),
        (f"{MARK} begin: object/zoo.A\n{END}", 1, "misspelt marker"),
        (f"{MARK}(begin: object/zoo.A\n{END}", 1, "misspelt marker"),
        ("# tvm_ffi_stubgen(prefix): zoo\n", 1, "misspelt marker"),
        ("# tvm-fi-stubgn(prefix): zoo\n", 1, "misspelt marker"),
        (f"x = 1  {BEGIN}{END}", 1, "follows code"),
        (f"{BEGIN}{MARK}(prefix): zoo\n{END}", 2, "directive is inside the block"),
        (f"x = f(\n{BEGIN}{END})\n", 2, "no statement can start"),
        (f"x = 1\n  {BEGIN}  {END}", 2, "no statement can start"),
        (f"{BEGIN}a\nb\n{END}def f(:\n", 5, "outside the blocks is not valid Python"),
        (f"{BEGIN}{END}<<<<<<< a\nx = 1\n=======\nx = 2\n>>>>>>> b\n", 3, "merge conflict"),
        (f"{BEGIN}<<<<<<< a\n{END}{OTHER}=======\n>>>>>>> b\n{END}", 2, "merge conflict"),
        (f"<<<<<<< a\n{BEGIN}=======\n{OTHER}>>>>>>> b\n{END}", 1, "merge conflict"),
        (f"{MARK}(ty-map): zoo.A\n", 1, "malformed ty-map"),
        (f"{MARK}(ty-map): k -> a.B\n{MARK}(object): k(ty_map = a.C)\n", 2, "already maps"),
        (f"{MARK}(import-object): os; print(1)\n", 1, "malformed import-object"),
        (f"{MARK}(import-object): os.class\n", 1, "not a dotted Python name"),
        (f"{MARK}(import): a.B(alias = 1)\n", 1, "not a Python name"),
        (f"{MARK}(import): a.B(alais = C)\n", 1, "did you mean 'alias'"),
        (f"{MARK}(import): a.B(alias)\n", 1, "needs a value"),
        (f"{MARK}(object): k(skip = no)\n", 1, "takes no value"),
        (f"{MARK}(file): zoo(prefix = zoo)\n", 1, "unknown target"),
        (f"{BEGIN}{END}# caf\xe9\n".encode("latin-1"), 3, "not valid utf-8"),
        (f"# caf\xe9\n{BEGIN}{END}".encode("latin-1"), 1, "save it as UTF-8"),
        (f"# coding: hex\n{BEGIN}{END}", 1, "not a text encoding"),
        (f"# coding: klingon\n{BEGIN}{END}", 1, "unknown encoding"),
        ((BEGIN + END).encode("utf-16"), 1, "UTF-16"),
        ((BEGIN + END).encode("utf-16-be"), 1, "UTF-16"),
        (f"{BEGIN}{END}\0", 1, "null bytes"),
        pytest.param(f"{BEGIN}{END}x = {'-' * 100_000}1\n", 1, "nested too deeply", id="deep"),
    ],
)
def test_one_fault_gives_one_problem(text, line, words):
    ((found_line, message),) = problems(text)
    assert words in message
    assert found_line == line


def test_all_faults_are_reported_together():
    text = f"{END}{MARK}(prefx): a\nx = 1\n{BEGIN}{END}{BEGIN}{END}{OTHER}"
    assert [line for line, _ in problems(text)] == [1, 2, 6, 8]


def test_a_sentence_about_markers_is_a_plain_comment():
    assert parse("# See tvm-ffi-stubgen(begin) in the other files.\n") is None


def test_conflict_signs_in_a_string_are_text():
    assert parse(f'x = """\n<<<<<<< a\n=======\n>>>>>>> b\n"""\n{BEGIN}{END}').blocks


def test_both_spellings_of_the_directives_agree():
    earlier = parse(
        f"{MARK}(import-object): a.B\n{MARK}(import-object): .a.C;True;D\n"
        f"{MARK}(ty-map): x.Key -> a.B\n{MARK}(prefix): ir.\n"
    ).directives
    later = parse(
        f"{MARK}(import): a.B\n{MARK}(import): .a.C(type_checking_only, alias = D)\n"
        f"{MARK}(object): x.Key(ty_map = a.B)\n{MARK}(file): mod(prefix = ir)\n"
        f"{MARK}(object): ir.Old(skip)\n"
    ).directives
    assert later == earlier._replace(skipped={"ir.Old": 5})
    assert earlier.imports == [Import("a.B", line=1), Import(".a.C", True, "D", 2)]
    assert (earlier.type_map, earlier.prefixes) == ({"x.Key": ("a.B", 3)}, {"ir": 4})


def test_upstream_output_is_left_to_upstream():
    with pytest.raises(UpstreamOutput, match="left alone"):
        parse(f"{MARK}(field): rust.only\n{BEGIN}# fmt: off\nx = 1\n# fmt: on\n{END}")


def test_a_marker_may_follow_the_bom():
    document = parse(codecs.BOM_UTF8 + (BEGIN + END).encode())
    assert (document.encoding, document.blocks[0].indent) == ("utf-8-sig", "")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_the_first_two_lines_name_the_encoding(line_end):
    for above, encoding in (("#\n", "cp1252"), ("#\n#\n", "utf-8")):
        text = f"{above}# coding: cp1252\n{BEGIN}{END}".replace("\n", line_end)
        assert parse(text).encoding == encoding


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with open(tmp_path / "big.py", "wb") as file:
        file.truncate(reading.MAX_BYTES + 1)
    with pytest.raises(StubgenError, match="larger than the limit of 32 MiB"):
        read_document(tmp_path / "big.py")


FRAGMENTS = ["'", '"', '"""', "'''", "\\", "#", "\n", " ", "r", "x", "(", ")", "\f"]


@given(st.lists(st.text("a#'\"\\\n", max_size=6), max_size=6), st.data())
def test_comments_are_those_that_tokenize_finds(contents, data):
    text = ""
    for content in contents:
        quote = data.draw(st.sampled_from(["'", '"', '"""', "'''", "r'''", 'b"']))
        for line in (f"{quote}{content}{quote.lstrip('rb')}  # {content!r}\n", f"{content!r}\n"):
            if source.parse_body(line, "") is not None:
                text += line
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    found = [match[0] for match in source.strings_and_comments(text) if match[0][0] == "#"]
    assert found == [token.string for token in tokens if token.type == tokenize.COMMENT]


@given(st.lists(st.sampled_from([*FRAGMENTS, "\r", BEGIN, OTHER, END, MARK, "<<<<<<< a\n"])))
def test_any_text_is_kept_whole_or_refused(fragments):
    text = "".join(fragments)
    try:
        document = parse(text)
    except StubgenError as error:
        assert all(1 <= problem.line <= len(source.split_lines(text)) for problem in error.problems)
    else:
        assert document is None or "".join(map(text_of, document.pieces)) == text
