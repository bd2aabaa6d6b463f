"""Real PyTorch as the caller."""

import gc
import warnings
import weakref

import numpy as np
import pytest
import torch

from stubgen import ffi
from stubgen.ffi.frameworks import torch_layout
from tests.support import TESTING_LIB, init_package, run_python, stubgen
from tests.test_docs import README, examples, follow_the_readme

DTYPES = "bool uint8 int8 int16 int32 int64 uint32 float16 bfloat16 float32 float64 complex64"
DTYPES += " float8_e4m3fn float8_e5m2 float8_e8m0fnu float4_e2m1fn_x2"


@pytest.fixture(scope="module")
def echo():
    ffi.load_library(TESTING_LIB)
    return ffi.get_global_func("testing.echo")


def without_storage(tensor, but=0):
    tensor.untyped_storage().resize_(but)  # as FSDP frees a parameter
    return tensor


def test_tensors_that_require_grad_come_in_with_grad_mode_off(for_caller):
    weight = torch.nn.Parameter(torch.arange(3.0))
    with torch.no_grad():
        for_caller.scale(weight, 2.0)
        results = for_caller.doubled(weight), for_caller.double_all({"w": [weight]})["w"][0]
        assert ffi.from_dlpack(weight).data_ptr() == weight.data_ptr()
    assert [(type(r), r.tolist()) for r in results] == [(torch.Tensor, [0, 4, 8])] * 2


def test_views_keep_their_layout_and_memory(echo):
    base = torch.arange(24.0).reshape(2, 3, 4)
    for view in base.mT, base[1, ::2], base[0, 0, 1], base[:0], base[0, 0].expand(5, 4):
        again = echo(view)
        assert torch.equal(again, view) and again.data_ptr() == view.data_ptr()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: torch.ones(2, dtype=torch.complex64).conj(), "conjugate bit.*resolve_conj"),
        (lambda: torch.ones(2, dtype=torch.complex64).conj().imag, "negative bit.*resolve_neg"),
        (lambda: torch.ones(1, dtype=torch.complex64).conj().imag, "negative bit"),
        (lambda: torch._neg_view(torch.ones(2)), "negative bit"),
        (lambda: torch._neg_view(torch.ones(2, dtype=torch.int8)), "negative bit"),
        (lambda: without_storage(torch.ones(4)), "no memory"),
        (lambda: without_storage(torch.ones(4), but=15), "needs 16 bytes .* has 15"),
        (lambda: without_storage(torch.ones(4, 4)[1:, ::2].T, but=56), "needs 60 bytes"),
        (lambda: without_storage(torch.ones(8)[6:], but=8), "needs 32 bytes"),
        (lambda: torch._efficientzerotensor(2), "no memory"),
        (lambda: without_storage(torch.ones(1 << 20)[1 << 19 :]), "no memory"),
        (lambda: torch.ones(2).to_sparse(), "layout"),
    ],
)
def test_a_tensor_whose_memory_is_not_its_values_is_refused(kernels, make, words):
    for call in kernels.stream_of, lambda x: kernels.stream_with(0, [x]), ffi.from_dlpack:
        with pytest.raises(BufferError, match=words):
            call(make())


def test_a_storage_may_end_with_the_last_element(for_caller):
    view = without_storage(torch.ones(8)[1::3], but=32)
    assert for_caller.doubled(view).tolist() == [2, 2, 2]


def test_plain_tensors_pass_without_a_question_to_torch():
    # Without the layout, each tensor of an accelerated call would cost microseconds.
    assert torch_layout.find_layout()


def test_the_first_tensor_may_come_under_a_mode():
    code = """
        import torch
        from stubgen import ffi
        from stubgen.ffi.frameworks import torch_layout
        from torch._subclasses import FakeTensorMode
        x = torch.ones(2)
        with FakeTensorMode(), torch.device("meta"):
            assert torch_layout.find_layout()
        assert ffi.from_dlpack(x).data_ptr() == x.data_ptr()
        """
    run_python(code)


def test_a_fixed_kind_holds_for_fields(kernel_package):
    x, layer = torch.ones(2), kernel_package("torch").Layer()
    assert (x + layer.forward(np.ones(2, "f")) + layer.last).tolist() == [5, 5]


def test_an_error_tells_our_tensor_from_torchs():
    x = torch.ones(2)
    ours = ffi.from_dlpack(x)
    for mixing in lambda: x + ours, lambda: ours @ x, lambda: torch.add(x, ours):
        with pytest.raises(TypeError, match=r"an ffi\.Tensor .* set tensors = "):
            mixing()
    for comparing in lambda: x == ours, lambda: ours != x:
        pytest.raises(TypeError, comparing).match("torch.from_dlpack")
    assert ours != ffi.from_dlpack(x + 1) and {ours: 1}[ffi.Array([ours])[0]] == 1
    assert torch.from_dlpack(ours).data_ptr() == torch.as_tensor(ours).data_ptr() == x.data_ptr()


def test_a_callback_may_keep_and_change_what_it_was_lent(for_caller):
    seen, x = [], torch.ones(2)
    for value in 1.0, 2.0:
        for_caller.lend_scratch(lambda y: seen.append(y[1:2]), torch.tensor([value]))
    assert torch.cat(seen).tolist() == [1, 2]
    assert for_caller.lend(lambda y: y[:1].add_(1), x).tolist() == [2] and x.tolist() == [2, 1]


def test_a_device_without_streams_sets_none(monkeypatch):
    monkeypatch.setattr(torch, "get_device_module", lambda: torch.mps)  # as on a Mac
    with ffi.use_torch_stream():
        assert ffi.get_raw_stream("metal") == 0


def test_a_tensor_without_storage_raises(kernels):
    with pytest.raises((BufferError, ValueError), match="meta"):
        kernels.stream_of(torch.ones(2, device="meta"))


def test_a_kernel_allocates_with_torch(for_caller):
    with torch.profiler.profile(profile_memory=True) as profile:
        result = for_caller.doubled(torch.ones(1000))
    assert any(event.name.startswith("aten::empty") for event in profile.events())
    assert result.sum() == 2000


def test_nothing_is_kept(echo, for_caller):
    tensor = torch.ones(2)
    watcher = weakref.ref(tensor)
    for _ in range(100):
        echo([tensor])[0], for_caller.visit(lambda y: y, tensor)
    del tensor
    gc.collect()
    assert watcher() is None


@pytest.mark.parametrize("name", DTYPES.split())
def test_dtypes_convert(for_caller, echo, name):
    dtype = getattr(torch, name)
    if torch.__version__ < "2.10" and name.startswith(
        ("float8", "float4")
    ):  # its DLPack lacks them
        with pytest.raises(BufferError, match='set tensors="ffi"'):
            for_caller.empty_like(torch.ones(2), dtype)
        return
    assert for_caller.empty_like(torch.ones(2), dtype).dtype == dtype
    assert echo(dtype) == ffi.DataType(dtype) == ffi.from_dlpack(torch.empty(2, dtype=dtype)).dtype


def test_devices_convert(echo):
    devices = [echo(torch.device(name)) for name in ("cpu", "cuda:1", "xpu:2")]
    assert list(map(str, devices)) == ["cpu:0", "cuda:1", "oneapi:2"]
    for value in torch.device("meta"), torch.qint8:
        with pytest.raises(ValueError, match="unknown"):
            echo(value)


def test_a_torch_stream_context_is_entered():
    with ffi.use_torch_stream(torch.no_grad()):
        assert not torch.is_grad_enabled()
    assert torch.is_grad_enabled()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_kernel_sees_a_side_stream(kernels):
    side, tensor = torch.cuda.Stream(), torch.ones(2, device="cuda")
    with torch.cuda.stream(side):
        assert kernels.stream_of(tensor) == side.cuda_stream
    with ffi.use_torch_stream(torch.cuda.stream(side)):
        assert kernels.stream_with(0, 0) == side.cuda_stream
    assert kernels.stream_of(tensor) == 0


def test_calls_inside_an_autograd_function(for_caller):
    class Doubled(torch.autograd.Function):
        forward = backward = staticmethod(lambda context, x: for_caller.doubled(x))

    x = torch.ones(3, requires_grad=True)
    Doubled.apply(x).sum().backward()
    assert x.grad.tolist() == [2, 2, 2]


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_calls_inside_torch_compile(for_caller, kernel_package, backend):
    layer = kernel_package(None).Layer()
    torch.compiler.reset()

    def model(x):
        for_caller.scale(x, 2.0)
        nested = for_caller.double_all({"x": [x + 1]})["x"][0]
        fresh = kernel_package(None).Layer()
        called_back = for_caller.visit(lambda y: y + 1, x)
        return layer.forward(nested) + layer.stream_of(x) + fresh.forward(x) + called_back

    compiled = torch.compile(model, backend=backend)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of graph breaks
        for length in 2, 2, 3:
            assert compiled(torch.ones(length)).tolist() == [21] * length


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_torch_compile_neither_drops_nor_fakes_a_call(for_caller, backend):
    scale, doubled = for_caller.scale, for_caller.doubled
    torch.compiler.reset()

    def in_place(x):
        y = x + 1
        scale(y, 5.0)
        return y * 2

    def guarded(x):
        try:
            return doubled(x)
        except TypeError:
            return x - 100

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of graph breaks
        results = [torch.compile(f, backend=backend)(torch.ones(1)) for f in (in_place, guarded)]
    assert torch.cat(results).tolist() == [20, 2]


def test_torch_compile_reads_fields_with_no_graph_break_and_notices_changes(tmp_path):
    assert not stubgen(
        "init", "demo", "--prefix=testing", "--lib", TESTING_LIB, cwd=tmp_path
    ).returncode
    code = """
        import demo, torch

        run = torch.compile(lambda x, plan: x * plan.v_i64, backend="eager", fullgraph=True)
        plan = demo.TestCxxClassBase(3, 0)
        print(run(torch.ones(1), plan).item())
        plan.v_i64 = 4
        print(run(torch.ones(1), plan).item())
        print(run(torch.ones(1), demo.TestCxxClassBase(10, 0)).item())

        @torch.compile(backend="eager")
        def step(x, plan):
            x = x * 2 if plan.v_i32 else x
            plan.v_i32 += 1
            return x * plan.v_i32

        print(step(torch.ones(1), plan).item(), step(torch.ones(1), plan).item(), plan.v_i32)
        """
    printed = run_python(code, cwd=tmp_path).stdout.split()
    assert printed == ["3.0", "4.0", "10.0", "1.0", "4.0", "2"]


def test_a_kept_tensor_survives_changes_to_the_original(kernel_package, kernels):
    layer = kernel_package("ffi").Layer()

    def through_field(x):
        layer.last = x
        return layer.last

    for keep in (
        ffi.from_dlpack,
        through_field,
        lambda x: kernels.second(x, x),
        lambda x: ffi.List([[x] * 40])[0][39],
        lambda x: kernels.lend(lambda _: x, x),
    ):
        original = torch.ones(2, 1 << 20)
        kept = keep(original)
        original.unsqueeze_(0)
        original.data = torch.zeros(3)
        assert kept.shape == (2, 1 << 20) and torch.from_dlpack(kept).sum() == 1 << 21


def test_a_result_that_torch_cannot_hold_is_refused(for_caller):
    with pytest.raises(BufferError, match="negative stride"):
        for_caller.second(torch.ones(1), np.ones(3)[::-1])
    with pytest.raises(BufferError, match="read-only"):
        for_caller.second(torch.ones(1), ffi.as_input(np.frombuffer(bytes(8))))
    odd = for_caller.empty((2,), "int32x4", "cpu")
    with pytest.raises((BufferError, RuntimeError), match="lanes"):
        for_caller.second(torch.ones(1), odd)


def test_a_failed_callback_leaves_no_tensor_over_lent_memory(for_caller):
    seen = []
    with pytest.raises(ZeroDivisionError):
        for_caller.lend_scratch(lambda tensor: seen.append(tensor) or 1 / 0, torch.ones(1))
    assert (type(seen[0]), seen[0][1]) == (torch.Tensor, 1)


def test_first_calls_inside_torch_compile(tmp_path):
    init_package(tmp_path, "demo", TESTING_LIB, prefix="testing")
    code = """
        import demo, torch, warnings
        from stubgen import ffi
        from torch._dynamo import convert_frame
        warnings.filterwarnings("error", ".*lru_cache.*")
        files, compile_frame = set(), convert_frame._compile
        convert_frame._compile = lambda code, *a, **k: (files.add(code.co_filename), compile_frame(code, *a, **k))[1]
        pair = demo.TestIntPair(1, 2)
        holder = demo.TestDeepCopyEdges(None, pair)

        def model(x):
            holder.v_any = x
            x = x + torch.from_dlpack(demo.echo([x])[0]) + torch.from_dlpack(ffi.from_dlpack(x))
            return x + demo.add_one(1) + pair.sum() + pair.a + demo.TestIntPair(3, 4).sum()

        for _ in range(2):
            assert torch.compile(model, backend="eager")(torch.ones(2)).tolist() == [16, 16]
        assert files == {"<string>"}, files  # none of the run time was rewritten
        """
    run_python(code, cwd=tmp_path)


def test_the_example_of_the_readme_runs(tmp_path):
    follow_the_readme(tmp_path)
    run_python(examples(README)[0], cwd=tmp_path)
