import pytest

from tests.support import run_python

START = """
import os, signal, time
from stubgen.codegen.revising.parallel import map_in_processes
parent = os.getpid()
"""


def test_children_do_all_shares_but_the_first():
    work = "lambda share: [share, str(os.getpid() == parent)]"
    done = run_python(f"{START}print(map_in_processes({work}, 'abc'))")
    assert done.stdout == "[['a', 'True'], ['b', 'False'], ['c', 'False']]\n"


@pytest.mark.parametrize("failure", ["1 / 0", "os.kill(os.getpid(), signal.SIGINT)", "os._exit(3)"])
def test_the_parent_makes_up_for_a_child_that_failed(failure):
    work = f"lambda share: [share] if os.getpid() == parent else {failure}"
    done = run_python(f"{START}print(map_in_processes({work}, 'ab'))")
    assert (done.stdout, done.stderr) == ("[['a'], ['b']]\n", "")


def test_children_do_not_outlive_the_parent():
    """They hold its standard output, so the run would never end."""
    work = "lambda share: os._exit(0) if os.getpid() == parent else [share * 1_000_000]"
    assert run_python(f"{START}map_in_processes({work}, 'abc')", timeout=60).stderr == ""
