"""A function with a contract is an operator of torch's."""

import sys

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils._pytree import tree_map_only

from stubgen import ffi
from tests.support import FIXTURES, compile_library, run_python, succeed


def ramp(*shape):
    return torch.arange(1.0, torch.Size(shape).numel() + 1).view(shape)


def every_form(contracts):
    def function(x, bias):
        total = contracts.add(x, bias, scale=2.0)
        contracts.add(total, None, 3.0, out=total)
        contracts.add_in_place(total, contracts.cube(x))
        row, given = total[0].clone(), torch.empty(2, dtype=torch.int32)
        values, _ = contracts.head(row, 2, indices=given)
        first, second = contracts.halves(row)
        contracts.fill_all([first], 2.0)
        both = contracts.sum_all([first, second], first)
        return total, values, given, both, contracts.zeros(row, torch.int16)

    return function


def test_an_output_is_an_ordinary_tensor(contracts):
    made = contracts.add(torch.nn.Parameter(ramp(2), requires_grad=False), ramp(2))
    assert type(made) is torch.Tensor and made.tolist() == [2, 4]
    assert made.resize_(100).shape == (100,)


@pytest.mark.parametrize("backend", ["aot_eager", "inductor"])
def test_one_compiled_graph_serves_all_shapes(contracts, backend):
    function = every_form(contracts)
    compiled = torch.compile(function, fullgraph=True, dynamic=True, backend=backend)
    torch.testing.assert_close(compiled(ramp(3, 4), ramp(4)), function(ramp(3, 4), ramp(4)))
    with torch.compiler.set_stance("fail_on_recompile"):
        torch.testing.assert_close(compiled(ramp(5, 8), ramp(8)), function(ramp(5, 8), ramp(8)))


def test_a_compiled_graph_writes_to_its_argument_and_is_checked(contracts):
    compiled = torch.compile(lambda x, y: contracts.add_in_place(x[1], y), fullgraph=True)
    compiled(x := torch.zeros(2, 2), ramp(2))
    assert x.tolist() == [[0, 0], [1, 2]] and x._version > 0
    add = torch.compile(lambda x, y: contracts.add(x, y), fullgraph=True, dynamic=True)
    add(ramp(3, 4), ramp(4))
    with pytest.raises(Exception, match=r"add: bias must have shape \[dim\] = \[4\]"):
        add(ramp(3, 4), ramp(5))


def test_a_wrapper_itself_can_be_compiled(contracts):
    assert torch.compile(contracts.cube, fullgraph=True, backend="aot_eager")(ramp(2)).tolist() == [
        1,
        8,
    ]


def test_what_is_no_operator_runs_between_graphs(contracts):
    def function(x):
        return x * contracts.total(x + 1) + torch.from_dlpack(contracts.iota(2))

    assert torch.compile(function, backend="aot_eager")(ramp(2)).tolist() == [5, 11]


def test_a_graph_does_not_write_to_what_the_library_keeps(contracts):
    compiled = torch.compile(lambda x: contracts.ones(x) + x, fullgraph=True)
    assert [compiled(ramp(2)).tolist() for _ in range(3)] == [[2, 3]] * 3


def test_a_length_may_depend_on_the_data(contracts):
    traced = make_fx(lambda x: contracts.positives(x) * 2, tracing_mode="symbolic")(ramp(3))
    assert traced(torch.tensor([1.0, -1.0, 2.0])).tolist() == [2, 4]


@pytest.mark.parametrize("mode", ["real", "fake", "symbolic"])
def test_make_fx_records_the_operators(contracts, mode):
    function = every_form(contracts)
    traced = make_fx(function, tracing_mode=mode)(ramp(3, 4), ramp(4))
    assert ffi.torch_op(contracts.cube) in [node.target for node in traced.graph.nodes]
    torch.testing.assert_close(traced(-ramp(3, 4), ramp(4)), function(-ramp(3, 4), ramp(4)))


@pytest.mark.parametrize("imports", ["contracts, torch", "torch, contracts"])
@pytest.mark.parametrize("strict", [False, True])
def test_an_exported_program_loads_in_another_process(contracts, tmp_path, imports, strict):
    function = every_form(contracts)

    class Model(torch.nn.Module):
        def forward(self, x, bias):
            return function(x, bias)

    shapes = {0: torch.export.Dim("rows", min=2)}, None
    program = torch.export.export(
        Model(), (ramp(3, 4), ramp(4)), dynamic_shapes=shapes, strict=strict
    )
    torch.export.save(program, tmp_path / "model.pt2")
    torch.save([(ramp(7, 4), ramp(4)), function(ramp(7, 4), ramp(4))], tmp_path / "case.pt")
    code = f"""
        import {imports}
        given, expected = torch.load("case.pt")
        torch.testing.assert_close(torch.export.load("model.pt2").module()(*given), expected)
        """
    run_python(code, cwd=tmp_path, env={"PYTHONPATH": contracts.__path__[0] + "/.."})


@pytest.mark.parametrize("context", [lambda: torch.device("meta"), FakeTensorMode])
def test_tensors_without_memory_get_shapes_and_errors(contracts, context):
    with context():
        values, indices = contracts.head(torch.empty(5), 3)
        assert (values.shape, indices.dtype) == ((3,), torch.int32)
        assert values.device == torch.empty(1).device
        with pytest.raises(ValueError, match=r"add: bias must have shape \[dim\] = \[3\]"):
            contracts.add(values, torch.empty(4))


def test_subclasses_see_the_operator(contracts):
    class Marked(torch.Tensor):
        pass

    class Wrapper(torch.Tensor):
        def __new__(cls, inner):
            made = cls._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype)
            made.inner = inner
            return made

        @classmethod
        def __torch_dispatch__(cls, operator, types, args, kwargs=None):
            value = operator(*tree_map_only(cls, lambda t: t.inner, args), **kwargs or {})
            return tree_map_only(torch.Tensor, cls, value)

    assert type(contracts.cube(ramp(2).as_subclass(Marked))) is Marked
    wrapped = contracts.cube(Wrapper(ramp(2)))
    contracts.add_in_place(wrapped, ramp(2))
    assert wrapped.inner.tolist() == [2, 10] and wrapped._version > 0


@pytest.mark.filterwarnings("error")
def test_vmap_calls_it_for_each_row(contracts):
    x = ramp(2, 3)
    assert torch.equal(torch.vmap(contracts.add, (1, None))(x, ramp(2)), x.T + ramp(2))
    assert torch.equal(torch.vmap(contracts.halves, 1)(x)[1], x[1:].T)
    torch.vmap(lambda x: contracts.add_in_place(x, ramp(2)) or x, 1)(x)
    assert x.tolist() == [[2, 3, 4], [6, 7, 8]]
    with pytest.raises(ValueError, match="x is written to, so it has to be batched too"):
        torch.vmap(lambda y: contracts.add_in_place(ramp(3), y) or y)(x)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("add", (ramp(2, 3), ramp(3))),
        ("add", (ramp(2, 3), None, 2.0)),
        ("cube", (ramp(3).requires_grad_(),)),
        ("add_in_place", (ramp(3), ramp(3))),
        ("fill_all", ([ramp(3), ramp(2)], 1.0)),
        ("head", (ramp(3), 2)),
        ("halves", (ramp(4),)),
    ],
)
def test_opcheck_passes(contracts, name, arguments):
    results = torch.library.opcheck(ffi.torch_op(getattr(contracts, name)), arguments)
    assert set(results.values()) == {"SUCCESS"}


def test_torch_op_says_why_there_is_none(contracts):
    with pytest.raises(TypeError, match="bare_cube has no contract"):
        ffi.torch_op(contracts.bare_cube)
    with pytest.raises(TypeError, match="total is no operator, because it returns something"):
        ffi.torch_op(contracts.total)


WAYS = {
    "eager": lambda function: function,
    "compiled": lambda function: torch.compile(function, fullgraph=True),
    "traced": lambda function: make_fx(function, pre_dispatch=True)(torch.ones(2)),
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_gradient_is_right_or_its_absence_is_an_error(contracts, way):
    w = torch.ones(2, requires_grad=True)
    way(lambda w: (contracts.cube(w) + w).sum())(w).backward()
    assert w.grad.tolist() == [4, 4]

    def into(w):
        contracts.add_in_place(total := torch.ones(2), w)
        return (total + w).sum()

    for name, function in ("add", lambda w: (contracts.add(w, None) + w).sum()), (
        "add_in_place",
        into,
    ):
        loss = way(function)(w)
        assert loss.item() >= 4
        with pytest.raises(RuntimeError, match=f"{name} has no gradient"):
            loss.backward()


def test_what_is_no_operator_has_no_silent_gradient(contracts):
    w = torch.ones(2, requires_grad=True)
    with pytest.raises(RuntimeError, match="total cannot take a tensor that requires grad"):
        contracts.total(w)
    with pytest.raises(RuntimeError, match="writes to out, which is no torch tensor here"):
        contracts.add(w, None, out=torch.ones(2).numpy())
    with pytest.raises(RuntimeError, match="loose_cube has no gradient"):
        (contracts.loose_cube(w) + w).sum().backward()


def test_a_leaf_is_not_written_to(contracts):
    w = torch.ones(2, requires_grad=True)
    with pytest.raises(RuntimeError, match="leaf Variable"):
        contracts.add_in_place(w, torch.ones(2))
    assert w.tolist() == [1, 1]


def test_the_transforms_of_torch_func_work(contracts):
    gradient = torch.func.grad(lambda x: contracts.cube(x).sum())
    assert torch.vmap(gradient)(ramp(2, 2)).tolist() == [[3, 12], [27, 48]]
    with pytest.raises(NotImplementedError, match="cube cannot be differentiated in forward mode"):
        torch.func.jvp(contracts.cube, (ramp(2),), (ramp(2),))


def test_a_gradient_can_be_written_in_python(contracts):
    code = """
        import contracts, torch, warnings
        from stubgen import ffi
        warnings.simplefilter("error", UserWarning)
        torch.library.register_autograd(ffi.torch_op(contracts.add), lambda _, g: (7 * g, None))
        compiled = torch.compile(lambda w: contracts.add(w, None), fullgraph=True, backend="aot_eager")
        into = lambda w: contracts.add(w, None, out=torch.empty(2))
        for function in lambda w: contracts.add(w, None), compiled, into:
            function(w := torch.ones(2, requires_grad=True)).sum().backward()
            assert w.grad.tolist() == [7, 7]
        """
    run_python(code, env={"PYTHONPATH": contracts.__path__[0] + "/.."})


def test_two_bundles_do_not_clash(contracts, tmp_path):
    library, source = contracts._contracts.__fspath__(), FIXTURES / "contracts.cc"
    for name in "first", "second":
        options = ["--lib", library, "--prefix", "contracts", "--source", source, "--bundle"]
        succeed(sys.executable, "-m", "stubgen", "init", name, *options, cwd=tmp_path)
    code = """
        import first, second, torch
        function = lambda x: first.cube(x) + second.cube(x)
        assert torch.compile(function, fullgraph=True, backend="aot_eager")(torch.ones(1)) == 2
        """
    run_python(code, cwd=tmp_path)


def test_each_build_of_a_source_is_an_operator_of_its_own(tmp_path):
    source = FIXTURES / "contracts.cc"
    succeed(sys.executable, "-m", "stubgen", "init", "k", "--source", source, cwd=tmp_path)
    builds = [compile_library(source, "-DEXPORTS_ONLY", f"-DCUBE_FACTOR={n}") for n in (1, 2)]
    start = "import k, sys, torch; first, second = map(k.Kernels, sys.argv[1:])"
    code = f"""
        {start}
        both = torch.compile(lambda w: first.cube(w) + 10 * second.cube(w), fullgraph=True, backend="aot_eager")
        (y := both(w := torch.ones(1, requires_grad=True))).backward()
        assert (y.item(), w.grad.item()) == (21, 63)
        model = type("Model", (torch.nn.Module,), dict(forward=lambda _, x: second.cube(x)))
        torch.export.save(torch.export.export(model(), (torch.ones(1),)), "model.pt2")
        """
    run_python(code, *builds, cwd=tmp_path)
    code = f"{start}; assert torch.export.load('model.pt2').module()(torch.ones(1)) == 2"
    run_python(code, *reversed(builds), cwd=tmp_path)


@pytest.mark.filterwarnings("ignore:shift is deprecated")
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_an_enum_is_given_in_any_form(contracts, way):
    def function(x):
        x = contracts.shift(x, [1, 2], contracts.Sign.MINUS)
        return contracts.shift(contracts.shift(x, (10, 20)), [100, 200], sign="minus")

    assert way(function)(torch.zeros(2)).tolist() == [-91, -182]


def test_a_torch_that_takes_no_operator_still_imports(contracts):
    code = """
        import pytest, torch
        del torch.library.register_vmap  # as in 2.4
        import contracts
        assert contracts.cube(torch.ones(1)) == 1
        with pytest.raises(TypeError, match="this torch does not take it"):
            contracts.ffi.torch_op(contracts.cube)
        """
    run_python(code, env={"PYTHONPATH": contracts.__path__[0] + "/.."})


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_backward_takes_an_output_and_leaves_another_out(contracts, way):
    w, factors = torch.ones(2, requires_grad=True), [2.0]
    for function in (
        lambda w: contracts.exp(w, factors),
        lambda w: contracts.exp(w, factors, y=torch.empty(2)),
    ):
        y, _ = way(function)(w)
        factors[0], w.grad = 9.0, None
        y.sum().backward()
        torch.testing.assert_close(w.grad, 2 * torch.exp(2 * w))
        factors[0] = 2.0
    total = way(lambda w: contracts.exp(w, factors)[1])(w)
    with pytest.raises(RuntimeError, match="exp has no gradient through total"):
        total.backward()


def test_an_unused_output_needs_no_gradient(contracts):
    def function(w, cache):
        contracts.add_in_place(cache, w)
        return w * 2, contracts.add(w, None)

    w = torch.ones(2, requires_grad=True)
    compiled = torch.compile(function, fullgraph=True, backend="aot_eager")
    compiled(w, torch.ones(2))[0].sum().backward()
    assert w.grad.tolist() == [2, 2]


def test_numbers_may_change_from_call_to_call(contracts):
    def function(x, scale):
        return contracts.head(contracts.add(x, None, scale), x.shape[0] // 2)[0]

    compiled = torch.compile(function, fullgraph=True, dynamic=True, backend="aot_eager")
    assert [compiled(ramp(n), n / 2).tolist() for n in (4, 6)] == [[2, 4], [3, 6, 9]]


def test_inductor_writes_to_the_right_part_of_a_tensor(contracts):
    def function(x):
        both = torch.zeros(3, *x.shape)
        contracts.add(x, None, out=both[1])
        contracts.maybe_copy(None, x[0])
        contracts.maybe_copy(both[2, 1], x[0])
        return both

    compiled = torch.compile(function, fullgraph=True, dynamic=True)
    assert torch.equal(compiled(ramp(4, 5)), function(ramp(4, 5)))


@pytest.mark.parametrize(
    "options, mode",
    [
        ({"backend": "aot_eager"}, torch.enable_grad),
        ({"backend": "aot_eager"}, torch.inference_mode),
        ({"dynamic": True}, torch.no_grad),
    ],
)
def test_the_right_part_of_an_argument_that_is_a_view_is_written(contracts, options, mode):
    def function(cache, x):
        contracts.add_in_place(cache[1], x)
        contracts.add_in_place(cache[2:3], x[None])
        contracts.fill_all([cache[0, 1], cache[3, 1]], -1.0)

    torch.compiler.reset()
    with mode():
        got, expected = ramp(6, 4, 5), ramp(6, 4, 5)
        torch.compile(function, fullgraph=True, **options)(got[2:], ramp(4, 5))
        function(expected[2:], ramp(4, 5))
    assert torch.equal(got, expected)


@pytest.mark.parametrize("dynamic", [False, True])
def test_inductor_writes_to_a_copy_of_a_view_that_has_the_views_values(contracts, dynamic):
    def function(x):
        whole, part, product = x[1].clone(), x[2].clone(), x[3] * 1
        contracts.add_in_place(whole, x[0])
        contracts.add_in_place(part[1], x[0, 0])
        contracts.add_in_place(product, x[0])
        flat = x[2:].reshape(-1).clone().view(2, *x.shape[1:])
        contracts.add_in_place(flat[1, 1], x[0, 0])
        return whole, part, product, flat + 1, x + 0

    torch.compiler.reset()
    compiled = torch.compile(function, fullgraph=True, dynamic=dynamic)
    torch.testing.assert_close(compiled(ramp(4, 3, 5)), function(ramp(4, 3, 5)))


@pytest.mark.parametrize("dynamic", [False, True])
def test_inductor_writes_to_two_inputs_that_are_slices_of_one_tensor(contracts, dynamic):
    torch.compiler.reset()
    compiled = torch.compile(lambda q, k: contracts.negate(q, k), fullgraph=True, dynamic=dynamic)
    fused = ramp(6, 3)
    compiled(*fused.chunk(3)[:2])
    assert torch.equal(fused, torch.cat([-ramp(4, 3), ramp(6, 3)[4:]]))


def test_a_compiled_call_may_leave_out_an_optional_output(contracts):
    compiled = torch.compile(lambda x: contracts.copy_twice(None, x), fullgraph=True)
    assert compiled(ramp(2)).tolist() == [1, 2]


def test_a_meta_tensor_among_real_ones_is_refused(contracts):
    with pytest.raises(ValueError, match="add: bias is on the meta device, but x is not"):
        contracts.add(ramp(2), torch.empty(2, device="meta"))
