"""A torch model that holds native objects can be copied and saved."""

import copy
import io

import torch

from stubgen import ffi
from stubgen.ffi.dataclasses import py_class


@py_class
class Plan(ffi.Object):
    table: ffi.Tensor


def test_a_model_with_a_tensor_field_is_copied_and_saved():
    table = torch.arange(6, dtype=torch.bfloat16).reshape(2, 3).T
    model, file = torch.nn.Linear(2, 2), io.BytesIO()
    model.first = Plan(table)
    model.second = Plan(model.first.table)
    torch.save(model, file)
    file.seek(0)
    for other in copy.deepcopy(model), torch.load(file, weights_only=False):
        first, second = torch.from_dlpack(other.first.table), torch.from_dlpack(other.second.table)
        assert torch.equal(first, table) and first.stride() == table.stride()
        assert first.data_ptr() == second.data_ptr() != table.data_ptr()
