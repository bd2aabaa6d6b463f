"""Objects as JSON text, in the form that C++ and upstream's ``tvm_ffi`` read too."""

from .structural.json_text import from_json_graph_str, to_json_graph_str

__all__ = ["from_json_graph_str", "to_json_graph_str"]
