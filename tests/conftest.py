import signal

from hypothesis import settings

from tests.support import TRACER

pytest_plugins = ["tests.kernels"]

exec(TRACER, {})  # noqa: S102

# A run started in the background ignores Ctrl-C, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
