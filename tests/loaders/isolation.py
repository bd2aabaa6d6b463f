"""Running the body of a test in a new interpreter, in a session of its own."""

import functools
import inspect
import pickle

from tests.support import ROOT, run_python

_CHILD = """
    import pickle, runpy, sys
    file, name, arguments = sys.argv[1:]
    namespace = runpy.run_path(file)
    namespace[name].__wrapped__(**pickle.loads(bytes.fromhex(arguments)))
"""


def isolated(test):
    """The child gets the test's arguments by pickle, and must end with an empty stderr."""

    @functools.wraps(test)
    def in_child(**arguments):
        packed = pickle.dumps(arguments).hex()
        env = {"PYTHONPATH": ROOT, "PYTHONWARNINGS": "default::ResourceWarning"}
        done = run_python(_CHILD, inspect.getfile(test), test.__name__, packed, env=env)
        assert done.stderr == ""

    return in_child
