import pytest

from tests.support import run_python

START = """
import os, signal, time
from stubgen.codegen.parallel import map_in_processes
parent = os.getpid()
os.sched_getaffinity = lambda pid: {0, 1, 2}
"""


def test_children_do_all_shares_but_the_first():
    work = "lambda item: item + str(os.getpid() == parent)"
    done = run_python(f"{START}print(map_in_processes({work}, 'abcd', 9))")
    assert done.stdout == "['aTrue', 'bFalse', 'cFalse', 'dTrue']\n"


@pytest.mark.parametrize("failure", ["1 / 0", "os.kill(os.getpid(), signal.SIGINT)", "os._exit(3)"])
def test_the_parent_makes_up_for_a_child_that_failed(failure):
    work = f"lambda item: item if os.getpid() == parent else {failure}"
    done = run_python(f"{START}print(map_in_processes({work}, 'ab', 2))")
    assert (done.stdout, done.stderr) == ("['a', 'b']\n", "")


def test_children_do_not_outlive_the_parent():
    """They hold its standard output, so the run would never end."""
    work = "lambda item: os._exit(0) if os.getpid() == parent else item * 1_000_000"
    assert run_python(f"{START}map_in_processes({work}, 'abc', 3)", timeout=60).stderr == ""
