"""examples/layers, in a small model, against the frameworks' own operators."""

import gc
import shutil
import sys
import weakref
from pathlib import Path

import jax
import jax.numpy as jnp
import jax.test_util
import numpy as np
import pytest
import torch
from torch.nn import functional

from stubgen import ffi
from tests.support import run_python, succeed

DIM, TOKENS = 8, 5
DEVICES = [
    "cpu",
    pytest.param(
        "cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
    ),
]


class Reference:
    """The same layers from the operators of `xp`, which is torch or jax.numpy."""

    def __init__(self, xp):
        self.xp = xp

    def rmsnorm(self, x, weight):
        return x / self.xp.sqrt((x * x).mean(-1)[..., None] + 1e-6) * weight

    def silu_and_mul(self, x):
        gate, up = x[..., : x.shape[-1] // 2], x[..., x.shape[-1] // 2 :]
        return gate / (1 + self.xp.exp(-gate)) * up

    def rotated(self, x, positions):
        frequencies = [10000.0 ** (-i / DIM) for i in range(0, DIM, 2)]
        angles = self.xp.stack([positions * each for each in frequencies], -1)
        a, b, cos, sin = x[..., ::2], x[..., 1::2], self.xp.cos(angles), self.xp.sin(angles)
        return self.xp.stack([a * cos - b * sin, a * sin + b * cos], -1).reshape(x.shape)

    def blend(self, x):
        earlier = self.xp.concatenate([0 * x[..., :1, :], x[..., :-1, :]], -2)
        return x + 0.5 * earlier


class Native:
    def __init__(self, layers):
        self.layers, self.window = layers, layers.Window(2, 0.5)

    def rmsnorm(self, x, weight):
        return self.layers.rmsnorm(x, weight)

    def silu_and_mul(self, x):
        return self.layers.silu_and_mul(x)

    def rotated(self, x, positions):
        new = self.layers.rope(x, positions)  # JAX gets a new array
        return x if new is None else new

    def blend(self, x):
        return self.window.blend(x)


def predict(kernels, weight, matrix, x, positions):
    hidden = kernels.silu_and_mul(kernels.rmsnorm(x, weight) @ matrix)
    return kernels.blend(kernels.rotated(hidden, positions))


class Model(torch.nn.Module):
    def __init__(self, kernels):
        super().__init__()
        torch.manual_seed(0)
        self.kernels = kernels
        self.weight = torch.nn.Parameter(torch.rand(DIM))
        self.matrix = torch.nn.Parameter(torch.randn(DIM, 2 * DIM) / 3)

    def forward(self, x):
        positions = torch.arange(x.shape[1], dtype=torch.int32, device=x.device)
        return predict(self.kernels, self.weight, self.matrix, x, positions)


def batch(rows, tokens=TOKENS):
    return torch.randn(rows, tokens, DIM, generator=torch.Generator().manual_seed(rows))


def losses(model, device):
    optimiser, seen = torch.optim.SGD(model.parameters(), 0.2), []
    for step in range(12):
        x = batch(3 + step % 2, TOKENS + step % 2 * 2).to(device)
        loss = functional.mse_loss(model(x), x.flip(-1))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        seen.append(loss.item())
    return seen


def test_its_bindings_are_up_to_date(layers):
    succeed(sys.executable, "-m", "stubgen", "check", "--live", cwd=Path(layers.__path__[0]).parent)


def test_the_cuda_kernels_are_compiled_where_there_is_an_nvcc(layers):
    has_kernels = b".nv_fatbin" in Path(layers._layers).read_bytes()
    assert has_kernels == bool(shutil.which("nvcc"))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("is_compiled", [False, pytest.param(True, marks=pytest.mark.new_torch)])
def test_a_model_trains_as_with_torchs_own_operators(layers, is_compiled, device):
    model = Model(Native(layers)).to(device)
    model = torch.compile(model, fullgraph=True, dynamic=True) if is_compiled else model
    seen = losses(model, device)
    assert seen == pytest.approx(losses(Model(Reference(torch)).to(device), device), rel=1e-4)
    assert seen[-2] < seen[0]


@pytest.mark.new_torch
def test_one_graph_serves_every_plan(layers):
    compiled = torch.compile(lambda window, x: window.blend(x), fullgraph=True, backend="aot_eager")
    compiled(layers.Window(1, 1.0), torch.ones(3, 1))
    with torch.compiler.set_stance("fail_on_recompile"):
        assert compiled(layers.Window(3, 1.0), torch.ones(3, 1)).tolist() == [[1], [2], [3]]


@pytest.mark.new_torch
def test_an_exported_model_is_saved_with_its_plan_and_still_trains(layers, tmp_path):
    shapes = [{0: torch.export.Dim("rows"), 1: torch.export.Dim("tokens")}]
    program = torch.export.export(Model(Native(layers)), (batch(3),), dynamic_shapes=shapes)
    torch.export.save(program, tmp_path / "model.pt2")
    reference = Model(Reference(torch))
    torch.save([batch(6), reference(batch(6)).detach()], tmp_path / "case.pt")
    code = """
        import layers, torch
        x, expected = torch.load("case.pt")
        torch.testing.assert_close(torch.export.load("model.pt2").module()(x), expected)
        """
    run_python(code, cwd=tmp_path, env={"PYTHONPATH": layers.__path__[0] + "/.."})
    assert losses(program.module(), "cpu") == pytest.approx(losses(reference, "cpu"), rel=1e-4)


@pytest.mark.parametrize("device", DEVICES)
def test_gradcheck_passes(layers, device):
    x, weight = (t.double().to(device).requires_grad_() for t in (batch(2), torch.rand(DIM)))
    native, positions = Native(layers), torch.arange(TOKENS, dtype=torch.int32, device=device)
    assert torch.autograd.gradcheck(layers.rmsnorm, (x, weight))
    assert torch.autograd.gradcheck(lambda x: layers.rmsnorm(x, weight, out=torch.empty_like(x)), x)
    assert torch.autograd.gradcheck(layers.silu_and_mul, x)
    assert torch.autograd.gradcheck(lambda x: native.rotated((x * 1)[1], positions), x)
    assert torch.autograd.gradcheck(native.blend, x)


def test_opcheck_passes(layers):
    x, weight = batch(2).requires_grad_(), torch.rand(DIM, requires_grad=True)
    for function, arguments in [
        (layers.rmsnorm, (x, weight)),
        (layers.silu_and_mul, (x,)),
        (layers.rope, (batch(2), torch.arange(TOKENS, dtype=torch.int32))),
    ]:
        assert set(torch.library.opcheck(ffi.torch_op(function), arguments).values()) == {"SUCCESS"}


@pytest.mark.parametrize("way", [lambda function: function, jax.jit], ids=["eager", "jit"])
def test_jax_gets_the_same_loss_and_gradients(layers, way):
    model, x = Model(None), jnp.asarray(batch(3).numpy())
    weights = [jnp.asarray(each.detach().numpy()) for each in model.parameters()]

    def step(kernels):
        def loss(weights, x):
            rows = jax.vmap(lambda row: predict(kernels, *weights, row, jnp.arange(TOKENS)))
            return ((rows(x) - x) ** 2).mean() + predict(
                kernels, *weights, x, jnp.arange(TOKENS)
            ).sum()

        return jax.tree.leaves(way(jax.value_and_grad(loss))(weights, x))

    for ours, theirs in zip(step(Native(layers)), step(Reference(jnp)), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-3, atol=1e-4)


def test_a_plain_jax_grad_keeps_no_plan(layers):
    def gradient(window):
        return jax.grad(lambda x: window.blend(x).sum())(jnp.ones((3, 1)))

    window = layers.Window(2, 0.5)
    assert gradient(window).tolist() == [[1.5], [1.5], [1]]
    window = weakref.ref(window)
    gc.collect()
    assert window() is None


@pytest.mark.parametrize("way", [lambda function: function, torch.compile], ids=["eager", "graph"])
def test_a_kernel_whose_output_is_its_input_trains(layers, way):
    def in_place(x, weight):
        y = x * 2
        return layers.rmsnorm(y, weight, out=y)

    inputs = batch(2).requires_grad_(), torch.linspace(1, 2, DIM, requires_grad=True)
    results = way(in_place)(*inputs), Reference(torch).rmsnorm(inputs[0] * 2, inputs[1])
    torch.testing.assert_close(*(torch.autograd.grad(each.sin().sum(), inputs) for each in results))
