"""A package of bindings, as its generated modules see it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from .declarations import Library
from .references import ObjectRef
from .scopes import PackageClasses
from .tensor_kinds import Tensors


class Package:
    """What generated modules share. `index` maps relative module names to the keys bound there.

    `tensors` says which kind of array tensors come back as; by default, the kind that went in.
    """

    def __init__(
        self,
        module: str,
        file: str,
        index: Mapping[str, Iterable[str]] | None = None,
        *,
        tensors: Tensors = "caller",
    ) -> None:
        self._folder = os.path.dirname(os.path.abspath(file))
        is_root = os.path.basename(file).startswith("__init__.")
        anchor = module if is_root else module.rpartition(".")[0]
        self._classes = PackageClasses(module, anchor, index or {}, tensors)

    def library(self, *locations: str) -> Library:
        """The last of these libraries, which are loaded in order on its first use."""
        return Library(self._classes, self._folder, locations)

    def base(self, key: str, built_in_ancestor: type[ObjectRef]) -> Any:
        """The class of `key`, to derive from, or a stand-in while its module is half imported.

        Modules that inherit from each other have no import order that works.
        """
        asking = sys._getframe(1).f_globals["__name__"]
        return self._classes.find(key) or self._classes.stand_in(key, built_in_ancestor, asking)
