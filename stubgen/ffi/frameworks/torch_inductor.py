"""Two repairs to inductor, which would have an operator write to the wrong part of a tensor."""

from __future__ import annotations

import functools
import sys
from typing import Any


def repair() -> None:
    """Does nothing until the program has imported inductor."""
    if hasattr(sys.modules.get("torch._inductor.fx_passes.post_grad"), "post_grad_passes"):
        _install()


@functools.cache
def _install() -> None:
    torch = sys.modules["torch"]
    inductor, aten = torch._inductor, torch.ops.aten

    # It measures a view's symbolic offset on a copy, and gets 0. Sizes it takes from the graph.
    recorded = inductor.lowering.lowerings[aten.sym_size.int]
    inductor.lowering.lowerings[aten.sym_storage_offset.default] = lambda x: recorded(x, None)

    patterns = inductor.pattern_matcher
    writing = patterns.CallFunctionVarArgs(torch.ops.higher_order.auto_functionalized_v2)
    last_pass = inductor.fx_passes.post_grad.pass_patterns[-1]
    patterns.register_graph_pattern(writing, pass_dict=last_pass)(_restore_copies)


def _restore_copies(match: Any, *args: Any, **kwargs: Any) -> None:
    """It drops the copy in `x[1].clone()`, but then reads the view as if it still began at 0."""
    torch, (node,) = sys.modules["torch"], match.nodes
    is_certain = torch.fx.experimental.symbolic_shapes.statically_known_true
    if "eager_input_vals" not in node.meta:
        return
    bases = list(node.kwargs["_all_bases"])
    for index, traced in enumerate(node.meta["eager_input_vals"][1]["_all_bases"]):
        present = bases[index].meta["val"]
        if not is_certain(present.storage_offset() == traced.storage_offset()):
            with node.graph.inserting_before(node), present.fake_mode:
                copy = node.graph.call_function(torch.ops.aten.clone.default, (bases[index],))
                copy.meta["val"], bases[index] = present.clone(), copy
    node.update_kwarg("_all_bases", bases)
