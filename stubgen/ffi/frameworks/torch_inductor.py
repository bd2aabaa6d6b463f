"""A pass for inductor, without which an operator would write to the wrong part of a tensor.

A graph gives a written view as its base and an offset. Both have to stay as they were traced.
"""

from __future__ import annotations

import functools
import sys
from typing import Any


def add_pass() -> None:
    """Does nothing until the program has imported inductor."""
    if hasattr(sys.modules.get("torch._inductor.fx_passes.post_grad"), "post_grad_passes"):
        _register()


@functools.cache
def _register() -> None:
    torch = sys.modules["torch"]
    patterns = torch._inductor.pattern_matcher
    writing = patterns.CallFunctionVarArgs(torch.ops.higher_order.auto_functionalized_v2)
    last_pass = torch._inductor.fx_passes.post_grad.pass_patterns[-1]
    patterns.register_graph_pattern(writing, pass_dict=last_pass)(_keep_views)


def _keep_views(match: Any, *args: Any, **kwargs: Any) -> None:
    (node,) = match.nodes
    if "eager_input_vals" not in node.meta:
        return
    _, traced = node.meta["eager_input_vals"]
    with node.graph.inserting_before(node):
        bases = map(_placed, node.kwargs["_all_bases"], traced["_all_bases"])
        node.update_kwarg("_all_bases", list(bases))
        for name, value in traced.items():
            is_position = name.endswith(("_storage_offset", "_slice_start", "_slice_end"))
            if is_position and isinstance(value, sys.modules["torch"].SymInt):
                node.update_kwarg(name, _fixed(node.graph, value))


def _placed(base: Any, traced: Any) -> Any:
    """Inductor drops the copy in `x[1].clone()`, though the view does not begin at 0 as that did."""
    torch, present = sys.modules["torch"], base.meta["val"]
    is_unmoved = present.storage_offset() == traced.storage_offset()
    if torch.fx.experimental.symbolic_shapes.statically_known_true(is_unmoved):
        return base
    copy = base.graph.call_function(torch.ops.aten.clone.default, (base,))
    with present.fake_mode:
        copy.meta["val"] = present.clone()
    return copy


def _fixed(graph: Any, position: Any) -> Any:
    """Inductor would measure a symbolic offset again, on a copy of the view or on another base."""

    def traced_position() -> Any:
        return position.node.expr

    vars(traced_position)["_inductor_lowering_function"] = True
    node = graph.call_function(traced_position)
    node.meta["val"] = position
    return node
