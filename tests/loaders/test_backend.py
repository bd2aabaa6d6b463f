"""The built-in back end, in processes that have no libtvm_runtime."""

import pytest

from tests.loaders.probes import ffi_fixture, scenario


@pytest.fixture(scope="module")
def tasks():
    return ffi_fixture("tasks.c")


def test_the_runtime_is_preferred_when_it_is_loaded(tasks):
    code = """
        from stubgen.ffi.native.core import address_of
        built_in = DsoModule(path)["launcher"]()
        runtime = ffi.load_library("tvm_tirx:tvm_runtime")
        assert DsoModule(path)["launcher"]() == address_of(runtime.TVMBackendParallelLaunch) != built_in
    """
    scenario(code, tasks)


@pytest.mark.unsanitized
def test_workspaces_are_aligned_and_failures_say_why(tasks):
    code = """
        module = DsoModule(path)
        workspace = module["workspace"]
        assert all(workspace(1, size) % 64 == 0 for size in (0, 1, 63, 65, 1000, 2**20))
        memory = footprint()[1]
        for _ in range(100):
            workspace(1, 2**18)
        assert footprint()[1] - memory < 2**22
        for size in (2**62, -1):
            with raises(MemoryError, "workspace"):
                workspace(1, size)
        with raises(RuntimeError, "device type 2", "load libtvm_runtime"):
            workspace(2, 8)
        with raises(RuntimeError, "TVMBackendSetDevice", "load libtvm_runtime"):
            module["set_device"]()
        del module, workspace
        assert not mapped(path)
    """
    scenario(code, tasks)


def test_tasks_run_on_their_own_threads_and_meet_at_the_barrier(tasks):
    code = """
        import threading
        meet = DsoModule(path)["meet"]
        assert [meet(count, -1, -1) for count in (1, 2, 9, 0, 9)] == [1, 2, 9, 3, 9]
        assert threading.active_count() == 10  # the threads are used again
        os.environ.update(TVM_NUM_THREADS="many", OMP_NUM_THREADS="0")
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        assert meet(0, -1, -1) == 1
    """
    scenario(code, tasks, TVM_NUM_THREADS=3)


def test_the_error_of_a_task_reaches_the_caller_and_frees_the_others(tasks):
    code = """
        module = DsoModule(path)
        for task in range(4):
            with raises(ValueError, "this task failed"):
                module["meet"](4, task, -1)
            with raises(RuntimeError, "ended while others waited"):
                module["meet"](4, -1, task)
        with raises(ZeroDivisionError):
            module["each"](3, lambda task: 1 / (2 - task))
        assert module["meet"](4, -1, -1) == 4
        del module
        assert not mapped(path)
    """
    scenario(code, tasks)


def test_launches_nest_overlap_and_survive_a_fork(tasks):
    code = """
        import warnings
        module, sizes = DsoModule(path), []
        module["each"](3, lambda task: sizes.append(module["meet"](3, -1, -1)))
        assert sizes == [3, 3, 3]
        warnings.simplefilter("ignore", DeprecationWarning)
        if os.fork() == 0:
            os._exit(module["meet"](4, -1, -1))
        assert os.waitstatus_to_exitcode(os.wait()[1]) == 4
    """
    scenario(code, tasks)


def test_a_kernel_still_runs_while_the_interpreter_shuts_down(tasks):
    code = """
        from stubgen.ffi.native.cpython import immortal
        meet = DsoModule(path)["meet"]
        immortal(meet)  # or its finaliser might come first

        class Late:
            def __del__(self, meet=meet, write=os.write):
                write(1, b"%d" % meet(0, -1, -1))

        late = Late()
        assert meet(2, -1, -1) == 2
    """
    assert scenario(code, tasks) == "1"


def test_ctrl_c_waits_for_the_tasks(tasks):
    code = """
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        module = DsoModule(path)
        with raises(KeyboardInterrupt):
            module["interrupt"]()
        assert module["finished"]() == 2 and module["meet"](3, -1, -1) == 3
    """
    scenario(code, tasks)
