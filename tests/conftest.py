import os
import signal
import sys

import pytest
from hypothesis import settings

from tests.support import TRACER

pytest_plugins = ["tests.kernels"]

exec(TRACER, {})  # noqa: S102

# The tests start Python thousands of times, and each start would compile stubgen again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

# A run started in the background ignores Ctrl-C, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def cache_of_this_run(tmp_path_factory):
    """What `dump` keeps of C++ sources stays out of the home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STUBGEN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
