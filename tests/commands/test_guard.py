"""What was typed inside a block is never lost, and nothing else is taken for it."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.codegen.helpers import edits_by_shape
from tests.project import MARK, Project, block
from tests.support import run, succeed

ROOT = Path(__file__).parents[2]
CARE, TYPES = "zoo/care.py", "zoo/__init__.py"
MINE = "def mine():\n    return 1\n"
IN_CLASS = "    def mine(self):\n        return 1\n"
GIT = ("git", "-c", "user.name=A", "-c", "user.email=a@example.com")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    care = project.read(CARE) + "\n\n" + block("__all__")
    project.write(CARE, care + "\n\ndef by_hand():\n    return Optional, helper\n")
    project.succeed("update")
    return project


def without_checksums(project):
    """As an earlier release left the blocks."""
    for name in (CARE, TYPES):
        project.write(name, re.sub(r".*# stubgen checksum:.*\n", "", project.read(name)))


def add_function(project, name):
    functions = project.schema["functions"]
    functions[f"zoo.{name}"] = {"library": "zoo", "params": ["n: int"], "returns": "int"}
    project.schema["functions"] = dict(sorted(functions.items()))
    project.save_schema()


def refusal(project):
    """The line that `update` names. It must write nothing, and `check` must say the same."""
    before = project.snapshot()
    check, update = project.run("check"), project.run("update")
    assert (check.code, update.code) == (1, 2) and update.err in check.out
    assert project.snapshot() == before
    found = re.fullmatch(r"(\S+):(\d+): the block \S+ was edited by hand.*--force`\n", update.err)
    return project.read(found[1]).splitlines()[int(found[2]) - 1].strip()


TYPED = {
    "function": (CARE, "@_zoo.function", MINE),
    "coroutine": (CARE, "@_zoo.function", f"async {MINE}"),
    "stub": (CARE, "@_zoo.function", "def mine(): ...\n"),
    "class": (CARE, "@_zoo.function", "class Mine:\n    pass\n"),
    "constant": (CARE, "@_zoo.function", "LIMIT = 3\n"),
    "call": (CARE, "@_zoo.function", "print(1)\n"),
    "decorator": (CARE, "@_zoo.function", "@functools.cache\n"),
    "comment": (CARE, "@_zoo.function", "# Mind the units.\n"),
    "method": (TYPES, "    legs: ", IN_CLASS),
    "special method": (TYPES, "    legs: ", "    def __int__(self):\n        return self.legs\n"),
    "attribute": (TYPES, "    legs: ", "    LIMIT = 3\n"),
    "annotation": (TYPES, "    legs: ", "    tag: str\n"),
    "subclass": (TYPES, "@final", "class Mine(Animal):\n    pass\n"),
    "import": (CARE, "from stubgen", "import os\n"),
    "import that is used": (CARE, "from stubgen", "from typing import Optional\n"),
    "relative import": (CARE, "from stubgen", "from .tools import helper\n"),
    "variable among imports": (CARE, "# isort: on", "DEBUG = False\n"),
}


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize(("name", "above", "typed"), TYPED.values(), ids=TYPED)
def test_typed_code_is_kept_until_forced(project, has_checksums, name, above, typed):
    if not has_checksums:
        without_checksums(project)
    project.edit(name, above, typed + above)
    add_function(project, "wash")
    assert refusal(project) == typed.splitlines()[0].strip()
    project.succeed("update", "--force")
    assert typed not in project.read(name)
    project.succeed("check")


@pytest.mark.parametrize("has_checksums", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    ffi.native()", "    return 1"),
        ("    ffi.native()", "    print(keeper)\n    ffi.native()"),
        ("-> int", "-> ("),
        ('["feed"]', '["feed", "by_hand"]'),
    ],
)
def test_a_changed_statement_is_kept(project, has_checksums, old, new):
    if not has_checksums:
        without_checksums(project)
    project.edit(CARE, old, new)
    assert refusal(project)


@pytest.mark.parametrize(("old", "new"), [("-> int", "-> str"), ("Feed an", "Feed one")])
def test_the_checksum_shows_an_edit_within_a_declaration(project, old, new):
    clean = project.read(CARE)
    project.edit(CARE, old, new)
    assert refusal(project) == f"{MARK}(begin): global/zoo"
    project.succeed("update", "--force")
    assert project.read(CARE) == clean


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_code_below_the_checksum_is_kept_in_a_class_body_too(project, line_end):
    body = block("object/zoo.Animal", indent="    ")
    project.write(TYPES, block("import-section") + f"class A(ffi.ObjectRef):\n{body}")
    project.succeed("update")
    project.edit(TYPES, f"    {MARK}(end)", f"{IN_CLASS}    {MARK}(end)")
    project.write(TYPES, project.read(TYPES).replace("\n", line_end))
    assert refusal(project) == "def mine(self):"


def test_new_markers_around_code_do_not_take_it(project):
    project.write(CARE, block("import-section") + block("global/zoo", MINE))
    assert refusal(project) == "def mine():"


@pytest.mark.parametrize("has_checksums", [True, False])
def test_a_block_whose_type_is_gone_goes_unless_it_was_edited(project, has_checksums):
    project.write(TYPES, f"{MARK}(prefix): zoo\n{project.read(TYPES)}")
    if not has_checksums:
        without_checksums(project)
    del project.schema["types"]["zoo.Cat"]
    project.save_schema()
    project.edit(TYPES, "@final", f"{MINE}@final")
    assert refusal(project) == "def mine():"
    project.edit(TYPES, MINE, "")
    project.succeed("update")
    assert "Cat" not in project.read(TYPES)


@pytest.mark.parametrize("body", ["", "pass\n", "...\n", "# stubgen checksum: 00000000\n"])
def test_an_emptied_block_is_no_edit(project, body):
    project.write(CARE, block("import-section") + block("global/zoo", body))
    project.succeed("update")
    assert "def feed(" in project.read(CARE)


def test_a_comment_is_no_reason_to_rewrite_a_block(project):
    project.edit(CARE, "@_zoo.function", "# Mind the units.\n@_zoo.function")
    assert "up to date" in project.succeed("update").out


def test_a_comment_for_a_tool_is_no_edit(project):
    project.edit(CARE, "    ffi.native()", "    ffi.native()  # noqa: B018")
    add_function(project, "wash")
    project.succeed("update")


def test_a_remark_behind_a_comment_for_a_tool_is_an_edit(project):
    project.edit(CARE, "    ffi.native()", "    ffi.native()  # noqa: B018  # Mind the units.")
    add_function(project, "wash")
    assert "this comment would be lost" in project.run("update").err
    assert "Mind the units." in project.read(CARE)


def test_a_remark_behind_the_checksum_is_an_edit(project):
    line = next(each for each in project.read(CARE).splitlines() if "stubgen checksum" in each)
    project.edit(CARE, line, f"{line} Mind the units.")
    assert "this comment would be lost" in project.run("update").err
    assert "Mind the units." in project.read(CARE)


def test_the_checksum_is_one_line_above_the_end_marker_whatever_the_docs_say(project):
    doc = "Feed.\n# stubgen checksum: 01234567\n=======\n# Mind the units.\nThe end."
    project.schema["functions"]["zoo.feed"]["doc"] = doc
    project.save_schema()
    project.succeed("update")
    project.succeed("check")
    assert len(re.findall(rf"\n# stubgen checksum: \w+\n{MARK}\(end\)", project.read(CARE))) == 3
    add_function(project, "wash")
    project.succeed("update")


def test_without_checksums_typed_code_is_still_kept(project):
    project.configure("checksum = false")
    project.succeed("update")
    assert "checksum" not in project.read(CARE) + project.read(TYPES)
    project.change_schema()
    project.succeed("update")
    project.edit(CARE, "@_zoo.function", f"{MINE}@_zoo.function")
    assert refusal(project) == "def mine():"


@pytest.mark.parametrize("tool", [None, "black -W1 -l 30", "isort --force-single-line-imports"])
def test_an_upgrade_is_quiet_though_the_schema_changes_too(project, tool):
    without_checksums(project)
    if tool:
        succeed(sys.executable, "-m", *tool.split(), "zoo", cwd=project.root)
    assert "lacks its checksum" in project.run("check").out
    del project.schema["functions"]["zoo.feed"]
    add_function(project, "wash")
    project.change_schema()
    project.succeed("update")
    project.succeed("check")


@pytest.mark.parametrize("frozen", ["format1", "format2"])
def test_what_a_release_generated_is_upgraded_quietly(tmp_path, frozen):
    project = Project(tmp_path)
    shutil.rmtree(tmp_path)
    shutil.copytree(ROOT / "tests/compatibility" / frozen, tmp_path)
    project.edit("schemas/frozen.json", '"location": "', '"location": "moved_')
    project.succeed("update")
    project.succeed("check")


@pytest.mark.parametrize("folder", ["generated", "stubgen/ffi", "examples", "tests/compatibility"])
def test_all_generated_code_has_a_shape_that_the_guard_knows(folder):
    files = [p for p in (ROOT / folder).rglob("*.py") if f"\n{MARK}(end)" in p.read_text("utf-8")]
    assert files and not [edit for path in files for edit in edits_by_shape(path)]


def merge(project, *options, typed=""):
    """Merge two branches that have each added a function to one block."""

    def commit(*checkout):
        for command in (["add", "."], ["commit", "-m", "Change"], ["checkout", *checkout]):
            succeed(*GIT, *command, cwd=project.root)

    for name in ("clean", "groom", "walk"):
        add_function(project, name)
    project.succeed("update")
    succeed(*GIT, "init", "-b", "main", cwd=project.root)
    commit("-b", "other")
    add_function(project, "brush")
    project.succeed("update")
    project.edit(CARE, "@_zoo.function", f"{typed}@_zoo.function")
    commit("main")
    del project.schema["functions"]["zoo.brush"]
    add_function(project, "visit")
    project.succeed("update")
    commit("main")
    done = run(*GIT, "merge", *options, "other", cwd=project.root)
    add_function(project, "brush")
    return done


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_merge_is_finished_by_update_though_the_schema_has_changed_again(project, style):
    succeed(*GIT, "init", "-b", "main", cwd=project.root)
    succeed(*GIT, "config", "merge.conflictStyle", style, cwd=project.root)
    assert merge(project).returncode == 1
    add_function(project, "wash")
    project.succeed("update")
    assert all(f"def {name}(" in project.read(CARE) for name in ("brush", "visit", "wash"))
    project.succeed("check")


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_merge_that_took_one_checksum_is_quiet(project, side):
    project.edit(CARE, "(begin): __all__", "(begin): export/other")
    project.write("zoo/other.py", "")
    project.succeed("update", "--force")
    assert merge(project, "-X", side).returncode == 0
    project.succeed("update")
    project.succeed("check")


def test_a_merge_that_kept_both_checksums_is_quiet(project):
    project.write(".gitattributes", "*.py merge=union\n")
    assert merge(project).returncode == 0
    add_function(project, "wash")
    project.succeed("update")
    project.succeed("check")


def test_code_that_a_branch_typed_survives_a_conflict(project):
    assert merge(project, typed=MINE).returncode == 1
    assert refusal(project) == "def mine():"


@pytest.mark.parametrize("sides", [(MINE, ""), ("", MINE), ("x = (\n", MINE)])
def test_code_on_either_side_of_a_conflict_is_kept(project, sides):
    conflict = "<<<<<<< HEAD\n{}=======\n{}>>>>>>> other\n".format(*sides)
    project.edit(CARE, "@_zoo.function", f"{conflict}@_zoo.function")
    assert refusal(project) == "def mine():"


@pytest.mark.parametrize("checksum", ["true", "false"])
@pytest.mark.parametrize("theirs", ['    """Open\n', "    x = (\n"])
def test_a_conflict_with_a_broken_side_is_regenerated(project, checksum, theirs):
    project.configure(f"checksum = {checksum}")
    project.succeed("update")
    clean = project.read(CARE)
    project.edit(CARE, "    ffi.native()\n", f"<<<<<<< HEAD\n=======\n{theirs}>>>>>>> other\n")
    assert project.run("check").code == 1
    project.succeed("update")
    assert project.read(CARE) == clean
