"""Loading modules."""

from .modules.load import load_module
from .modules.members import Module, ModulePropertyMask, system_lib

__all__ = ["Module", "ModulePropertyMask", "load_module", "system_lib"]
