"""Walking, rewriting and comparing graphs of objects."""

from .graphs import StructuralKey, structural_equal, structural_hash
from .paths import get_first_structural_mismatch
from .traversals import (
    InplaceMode,
    WalkOrder,
    WalkResult,
    on,
    structural_map,
    structural_mutate,
    structural_visit,
    structural_walk,
)
from .visitors import DefRegionKind, StructuralMutator, StructuralVisitor, VisitInterrupt

__all__ = [
    "DefRegionKind",
    "InplaceMode",
    "StructuralKey",
    "StructuralMutator",
    "StructuralVisitor",
    "VisitInterrupt",
    "WalkOrder",
    "WalkResult",
    "get_first_structural_mismatch",
    "on",
    "structural_equal",
    "structural_hash",
    "structural_map",
    "structural_mutate",
    "structural_visit",
    "structural_walk",
]
