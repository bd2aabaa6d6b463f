"""A real server with a compiled kernel, and programs that are no server."""

import contextlib
import ctypes
import fcntl
import gc
import io
import os
import shlex
import signal
import sys
import textwrap
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from stubgen import ffi
from stubgen.loaders import minrpc
from tests.loaders.isolation import isolated
from tests.support import FINALISE_WITH_LOCK_HELD, FIXTURES, TIRX_LIBS, run_python, succeed


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent  # the workers share one build
    path = folder / "minrpc_server"
    with open(folder / "minrpc_server.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            succeed(sys.executable, FIXTURES / "minrpc/build_server.py", path)
    return path


@contextlib.contextmanager
def nothing_left():
    """No child process, running or zombie, and no descriptor outlives the block."""
    descriptors = os.listdir("/proc/self/fd")
    yield
    assert os.listdir("/proc/self/fd") == descriptors
    with pytest.raises(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)


def program(path, content):
    path.write_bytes(content.encode("latin-1"))
    path.chmod(0o755)
    return path


def wait_until(condition):
    while not condition():
        time.sleep(0.01)


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.unsanitized
@isolated
def test_a_compiled_kernel_runs_beside_the_tirx_runtime(server):
    ffi.load_library(TIRX_LIBS[0])  # which cannot share a process with the server's runtime
    values = np.arange(700_001, dtype="float32")  # several chunks and a part of one
    with nothing_left(), minrpc.connect(server) as session:
        scaled = session.empty(values.shape)
        assert session["scale"](session.upload(values), 2.5, scaled) is None
        result = session.download(scaled)
        assert session.get_function("absent") is session.get_function("in_use") is None
        assert session.get_function("in_use", prefix="bytes_")() > 0
        with pytest.raises(KeyError, match="no function 'absent'"):
            session["absent"]
        assert "scale" in session and "absent" not in session
        for misuse in (lambda: list(session), lambda: session[0]):
            with pytest.raises(TypeError):
                misuse()
    assert type(result) is ffi.Tensor and result.data_ptr() % 64 == 0
    np.testing.assert_array_equal(np.from_dlpack(result), values * 2.5)
    assert not {"tvm", "tvm_ffi", "tvm_tirx"} & set(sys.modules)


@isolated
def test_values_and_tensors_go_there_and_back(server):
    with minrpc.connect(server) as session:
        echo = session["echo"]
        scalars = (None, True, -(2**63), 0.1, ffi.DataType("int8x4"), ffi.Device("cuda:1"))
        for value in (*scalars, "", "short", "längé " * 50_000, b"", b"\0\xff" * 9):
            assert (type(echo(value)), echo(value)) == (type(value), value)
        assert [echo(v) for v in (np.int8(3), np.float32(0.5), np.True_)] == [3, 0.5, True]
        assert echo(ctypes.c_void_p(2**63)).value == 2**63
        assert not session["ffi.StructuralEqual"]("a\0b", "a\0c", False, False)

        cube = np.arange(24, dtype="int16").reshape(2, 3, 4)
        for array in (cube, cube[1], np.array(1.5), np.zeros((0, 2), "bool")):
            tensor = session.upload(array)
            assert (tensor.shape, tensor.dtype) == (array.shape, array.dtype.name)
            back = np.from_dlpack(session.download(tensor))
            np.testing.assert_array_equal(back, array, strict=True)


@isolated
def test_objects_that_the_server_makes(server):
    with minrpc.connect(server) as session:
        array = session["ffi.Array"](7, session["echo"])
        assert session["ffi.ArraySize"](array) == 2
        assert session["ffi.ArrayGetItem"](array, 1)("again") == "again"
        shape, dtype = session["ffi.Shape"](3), ffi.DataType("float32")
        made = session["runtime.TVMTensorAllocWithScope"](shape, dtype, ffi.Device("cpu"), None)
        session["scale"](session.upload(np.ones(3, "float32")), 4.0, made)
        assert np.from_dlpack(session.download(made)).tolist() == [4, 4, 4]


@pytest.mark.unsanitized
@isolated
def test_what_is_dropped_here_is_freed_there(server):
    gc.disable()
    with minrpc.connect(server) as session:
        in_use, allocate = session["bytes_in_use"], session["runtime.TVMTensorAllocWithScope"]
        before, shape = in_use(), session["ffi.Shape"](1 << 24)
        tensors = [session.empty(1 << 24, "int8")]
        tensors.append(allocate(shape, ffi.DataType("int8"), ffi.Device("cpu"), None))
        assert in_use() - before >= 2 << 24
        del tensors
        assert in_use() - before < 1 << 20


@isolated
def test_mistakes_leave_the_session_usable(server):
    with minrpc.connect(server) as session, minrpc.connect(server) as other:
        scale, tensor = session["scale"], session.empty(4)
        with pytest.raises(minrpc.RemoteError, match="(?i)mismatch"):
            scale(tensor, 1.0, session.empty(5))
        with pytest.raises(minrpc.RemoteError, match="bad_alloc"):
            session.empty(2**56, "int8")
        for value, message in [
            (np.ones(4), "Session.upload"),
            ([1], "cannot send a list"),
            (2**63, "at most 64 bits"),
            (other.empty(4), "another session"),
        ]:
            with pytest.raises((TypeError, ValueError, OverflowError), match=message):
                scale(value, 1.0, tensor)
        with pytest.raises(ValueError, match="another session"):
            other.download(tensor)
        with pytest.raises(TypeError, match="pass a RemoteTensor"):
            session.download(np.ones(4))
        with pytest.raises(ValueError, match="contiguous"):
            session.upload(np.ones(4)[::2])
        with pytest.raises(ValueError, match="shape"):
            session.empty((-2, -3))
        assert session["echo"](1) == 1


@isolated
def test_threads_share_a_session(server):
    with minrpc.connect(server) as session, ThreadPoolExecutor(4) as pool:
        echoed = pool.map(lambda number: session["echo"](number), range(100))
        assert list(echoed) == list(range(100))


@isolated
def test_closing(server):
    gc.disable()
    with nothing_left(), contextlib.redirect_stderr(io.StringIO()) as stderr:
        with minrpc.connect(server) as session:
            complain, tensor = session["complain"], session.empty(1)
            complain()
        session.close()
    assert stderr.getvalue() == "a complaint\n"
    for use in (complain, lambda: session.download(tensor)):
        with pytest.raises(minrpc.ServerError, match="the session is closed"):
            use()
    with nothing_left():
        echo = minrpc.connect(server)["echo"]
        assert echo(1) == 1  # it keeps the server running
        del echo


def test_exit_stops_the_server_and_closed_streams_do_no_harm(server, tmp_path):
    code = """
        import os, sys
        from stubgen.loaders import minrpc
        os.close(0)
        session = minrpc.connect(sys.argv[1])
        tensor = session.empty(4)
        print(session["echo"](session.pid))
    """
    done = run_python(code, server.name, cwd=server.parent)
    assert done.stderr == "" and not Path(f"/proc/{int(done.stdout)}").exists()


def test_a_finaliser_closes_a_session_on_which_a_stopped_thread_waits(server):
    code = """
        import os, sys
        from stubgen.loaders import minrpc
        session = minrpc.connect(sys.argv[1])

        def call_and_close():
            try:
                session["echo"](1)
            except minrpc.ServerError as error:
                session.close()
                os.write(1, str(error).encode())

        finalise_with_lock_held(session._channel._lock, call_and_close)
    """
    done = run_python(FINALISE_WITH_LOCK_HELD + textwrap.dedent(code), server)
    assert (done.stdout, done.stderr) == ("the server was stopped at exit", "")


@isolated
def test_a_server_that_dies(server):
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with nothing_left():
        session = minrpc.connect(server)
        session["complain"]()
        for _ in range(2):
            with pytest.raises(minrpc.ServerError, match="(?s)killed by signal 9.*a complaint"):
                session["kill_own_group"]()
    for use in (lambda echo: echo(1), lambda echo: echo(bytes(1 << 20))):
        with nothing_left():
            session = minrpc.connect(server)
            echo = session["echo"]
            os.kill(session.pid, signal.SIGTERM)
            with pytest.raises(minrpc.ServerError, match="killed by signal 15"):
                use(echo)


@isolated
def test_a_call_that_hangs_is_ended_by_close_or_by_an_interrupt(server, tmp_path):
    def hang_until(action, expected):
        flag, session = tmp_path / "hanging", minrpc.connect(server)
        thread = threading.Thread(target=lambda: (wait_until(flag.exists), action(session)))
        thread.start()
        with pytest.raises(expected):
            session["hang"](str(flag))
        thread.join()
        flag.unlink()
        with pytest.raises(minrpc.ServerError):
            session["echo"]

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with nothing_left():
        hang_until(minrpc.Session.close, minrpc.ServerError)
        hang_until(lambda session: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt)


@isolated
def test_a_forked_child_leaves_the_server_alone(server):
    with minrpc.connect(server) as session:
        if (child := os.fork()) == 0:
            with pytest.raises(minrpc.ServerError, match="parent process"):
                session["echo"]
            session.close()
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0 and session["echo"](1) == 1


@isolated
def test_programs_that_cannot_start(server, tmp_path):
    (tmp_path / "plain").write_text("#!/bin/sh\n")
    lacking = server.read_bytes().replace(b"libtvm_runtime.so", b"libtvm_missing.so")
    for path, error, message in [
        (tmp_path / "absent", FileNotFoundError, "cannot start .*absent: No such file"),
        (tmp_path, PermissionError, "cannot start"),
        (tmp_path / "plain", PermissionError, "cannot start"),
        (program(tmp_path / "a", "#!/absent\n"), FileNotFoundError, "its interpreter"),
        (program(tmp_path / "b", "\x7fELF and no more"), OSError, "Exec format error"),
        (program(tmp_path / "c", "#!/bin/sh\nexit 3"), minrpc.ServerError, "exited with status 3"),
        (program(tmp_path / "d", lacking.decode("latin-1")), minrpc.ServerError, "libtvm_missing"),
    ]:
        with nothing_left(), pytest.raises(error, match=message):
            minrpc.connect(path)


@isolated
def test_programs_that_are_no_server(tmp_path):
    def script(body):
        return program(tmp_path / "script", f"#!/bin/sh\n{body}\n")

    with nothing_left(), pytest.raises(minrpc.ServerError, match="does not speak"):
        minrpc.connect(script("yes > /proc/self/fd/$2"))
    with nothing_left(), pytest.raises(minrpc.ServerError, match="did not answer in time"):
        minrpc.connect(script("exec sleep 600"), timeout=0.2)
    # Its child keeps the pipes open, and is ended with it.
    record = tmp_path / "pid"
    with nothing_left(), pytest.raises(minrpc.ServerError, match="exited with status 0"):
        minrpc.connect(script(f"sleep 600 & echo $! > {shlex.quote(str(record))}"))
    wait_until(lambda: has_ended(int(record.read_text())))


@isolated
def test_another_version_of_the_protocol_is_refused(server):
    minrpc.wire.VERSION = b"0.0.1"
    with nothing_left(), pytest.raises(minrpc.ServerError, match="(?s)refused.*version mismatch"):
        minrpc.connect(server)
