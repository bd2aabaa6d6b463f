"""A large Python file is handled, or refused for its size. It is never called invalid."""

import sys

import pytest

from stubgen.blocks.source import MAX_PARSED_BYTES
from tests.project import MARK, Project, block
from tests.support import run

CODE = "x = 1\n" * (10_000_000 // 6)
CAPPED = """
import resource, sys
from stubgen.cli import main
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]), resource.RLIM_INFINITY))
sys.exit(main(["update"]))
"""


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def comment(size):
    return "#" * (size - 1) + "\n"


@pytest.mark.parametrize(("inside", "outside"), [(CODE, ""), ("", CODE)], ids=["in", "out"])
def test_a_marked_file_past_the_limit_is_refused(project, inside, outside):
    project.write("zoo/care.py", block("import-section") + block("global/zoo", inside) + outside)
    assert project.refusal().startswith("zoo/care.py:1: the file is larger than the limit of 4 MiB")


def test_so_is_one_that_a_block_exports_from(project):
    project.write("zoo/table.py", CODE)
    project.write("zoo/more.py", block("export/table"))
    assert "zoo/table.py:1: the file is larger than the limit" in project.refusal()


@pytest.mark.parametrize("head", ["", f"{MARK}(skip-file)\n"], ids=["unmarked", "skipped"])
def test_a_file_that_is_not_parsed_may_be_larger(project, head):
    project.write("zoo/table.py", head + CODE)
    project.succeed("update")


def test_a_file_may_reach_the_limit_but_update_never_takes_it_past(project):
    empty = project.read("zoo/care.py")
    project.succeed("update")
    room = MAX_PARSED_BYTES - len(project.read("zoo/care.py"))
    project.write("zoo/care.py", empty + comment(room))
    project.succeed("update")
    project.succeed("check")

    project.write("zoo/care.py", empty + comment(room + 1))
    before = project.snapshot()
    code, _, err = project.run("update")
    assert code == 2 and "the updated file is larger than the limit" in err
    assert project.snapshot() == before


@pytest.mark.unsanitized
def test_a_lack_of_memory_is_named(project):
    project.write("zoo/care.py", project.read("zoo/care.py") + CODE[:3_000_000])
    before = project.snapshot()
    done = run(sys.executable, "-c", CAPPED, 300 << 20, cwd=project.root)
    assert done.returncode == 2 and project.snapshot() == before
    assert done.stderr.startswith("zoo/care.py:1: the file is too large for the free memory")
