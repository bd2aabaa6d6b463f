"""The names in pickles: public ones, and the private ones that earlier releases wrote."""

from __future__ import annotations

import inspect
import sys
from types import ModuleType
from typing import Any

from ..engine.current import BARE
from ..engine.values.decode import UNCHANGED
from ..engine.values.scalars import unpack_device, unpack_dtype
from ..native.abi import TVMFFIObject
from ..native.errors import OutOfRange
from . import json_graphs
from .attributes import is_subclass
from .constructors import DEFAULT
from .lazy_modules import lazy_module
from .references import define_type

_OLD_MODULES = """
    abi builtin.enums builtin.graphs builtin.modules builtin.others builtin.paths builtin.streams
    builtin.visitors calling calling.errors calling.scalars classes classes.constructors
    classes.declarations classes.fields classes.functions classes.lazy_modules classes.objects
    classes.packages classes.scopes dataclasses.enums engine loading loading.libraries
    values values.decode values.errors values.memory values.scalars
"""


def _unpickle(cls: Any, package: str | None, graph: str, modules: Any = None) -> Any:
    cls._load_(package)
    for key, module in (modules or {}).items():
        define_type(key, module)
    return cls._from_pickle_(package, [json_graphs.read(graph, BARE)], is_subclass(cls))


_OLD_NAMES = {
    "_unpickle": _unpickle,
    "_scope_of_module": lambda package: package,
    "_LazyModule": lazy_module,
    "_IntegerTooLarge": OutOfRange,
    "_Default": type(DEFAULT),
    "_Unchanged": type(UNCHANGED),
    "TVMFFIObject": TVMFFIObject,
    "unpack_device": unpack_device,
    "unpack_dtype": unpack_dtype,
}


def publish(package: ModuleType, *submodules: ModuleType) -> None:
    """Make classes and functions go by their public names, and the old names lead to them."""
    public = {}
    for module in (*submodules, package):  # the last to offer a name gives it
        for name in module.__all__:
            value = public[name] = getattr(module, name)
            if callable(value) and getattr(value, "__name__", None) == name:
                if isinstance(value, type) and inspect.get_annotations(value):
                    # Afterwards they would be evaluated in the wrong module.
                    value.__annotations__ = inspect.get_annotations(value, eval_str=True)
                value.__module__ = module.__name__
    type(DEFAULT).__module__ = type(UNCHANGED).__module__ = package.__name__
    for name in _OLD_MODULES.split():
        name = f"{package.__name__}.{name}"
        old = vars(sys.modules.setdefault(name, ModuleType(name)))  # a few are still modules
        old.update(public | _OLD_NAMES | old)
