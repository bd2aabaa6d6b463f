"""Functions with the signature of a generated `def`, whose body is compiled on the first call.

Python itself then binds keywords and defaults, and no wrapper frame stands in between.
"""

from __future__ import annotations

import builtins
import functools
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from ..cpython import placed_at
from ..free_threading import FREE_THREADED
from ..values.untraced import untraced
from .checks import Check

_CO_VARARGS = 0x04

# The lines of a body and the names that it uses. Those end in "__", as no parameter's name does.
Body = tuple[list[str], dict[str, Any]]


def unmangled(name: str, class_name: str) -> str:
    """Undo what Python does to ``__name`` inside a class body."""
    prefix = "_" + class_name.lstrip("_")
    return name.removeprefix(prefix) if name.startswith(prefix + "__") else name


def _text(annotation: object) -> str:
    """An annotation as it was written, whether or not its module keeps annotations as text."""
    return annotation.__name__ if isinstance(annotation, type) else str(annotation)


class Parameters:
    """The parameters of a prototype."""

    def __init__(self, prototype: Any) -> None:
        code = prototype.__code__
        owner = ["", *prototype.__qualname__.split(".")][-2]
        count = code.co_argcount + code.co_kwonlyargcount
        written = code.co_varnames[:count]
        self.names = [unmangled(name, owner) if owner else name for name in written]
        self.annotations = [_text(prototype.__annotations__.get(name, "")) for name in written]
        self.variadic = bool(code.co_flags & _CO_VARARGS)
        self.positional_only, self.positional = code.co_posonlyargcount, code.co_argcount
        keyword_defaults = (prototype.__kwdefaults__ or {}).items()
        self.keyword_defaults = {self.names[written.index(k)]: v for k, v in keyword_defaults}
        last_first = self.names[: code.co_argcount][::-1], (prototype.__defaults__ or ())[::-1]
        self.defaults = dict(zip(*last_first, strict=False)) | self.keyword_defaults
        self.checks: dict[str, Check] = {}
        for name, kind in getattr(prototype, "_checks_", {}).items():
            if name not in self.names:
                raise ValueError(
                    f"{prototype.__qualname__} has a check for {name!r}, which is none of its "
                    "parameters; run `ffi-stubgen update`"
                )
            self.checks[name] = Check(prototype.__qualname__, name, kind)

        header = self.names[: code.co_argcount]
        if code.co_posonlyargcount:
            header.insert(code.co_posonlyargcount, "/")
        if self.variadic or code.co_kwonlyargcount:
            header.append("*rest__" if self.variadic else "*")
        self.header = ", ".join(header + self.names[code.co_argcount :])

    def arguments(self, skip: int = 0, *, checked: bool = True) -> str:
        """The source text that passes the parameters on, by position and through their checks."""
        checks = self.checks if checked else {}
        values = [checks[name].source(name) if name in checks else name for name in self.names]
        return "".join(f"{value}, " for value in values[skip:] + ["*rest__"] * self.variadic)


@functools.cache
def _compile(header: str, *lines: str) -> CodeType:
    source = f"def function({header}):" + "".join(f"\n    {line}" for line in lines)
    namespace: dict[str, Any] = {}
    # Not `compile`, whose first call builds all the classes of `ast`.
    exec(source, namespace)  # noqa: S102
    return namespace.pop("function").__code__  # type: ignore[no-any-return]


def deferred(prototype: Any, build: Callable[[Parameters], Body]) -> Any:
    """A function like `prototype` whose body `build` gives, once, when it is first called."""

    def finish() -> Any:
        parameters = Parameters(prototype)
        lines, names = build(parameters)
        namespace.update(names)
        for name, check in parameters.checks.items():
            namespace.update(check.names(name))
        code = placed_at(prototype.__code__, _compile(parameters.header, *lines))
        # Without a GIL, changing a function that another thread is entering corrupts its frame.
        whole = named_after(prototype, FunctionType(code, namespace)) if FREE_THREADED else function
        whole.__defaults__ = prototype.__defaults__
        whole.__kwdefaults__ = parameters.keyword_defaults
        whole.__code__ = code
        namespace["whole__"] = untraced(whole)
        return whole

    namespace: dict[str, Any] = {"__builtins__": builtins, "__name__": __name__, "finish__": finish}
    namespace["whole__"] = None
    first_call = _compile("*args, **kwargs", "return (whole__ or finish__())(*args, **kwargs)")
    function: Any = FunctionType(placed_at(prototype.__code__, first_call), namespace)
    return named_after(prototype, untraced(function))


def named_after(prototype: Any, wrapper: Any) -> Any:
    """`functools.update_wrapper` in a third of the time, for it runs for each wrapper at import."""
    wrapper.__name__, wrapper.__qualname__ = prototype.__name__, prototype.__qualname__
    wrapper.__module__, wrapper.__doc__ = prototype.__module__, prototype.__doc__
    wrapper.__annotations__, wrapper.__wrapped__ = prototype.__annotations__, prototype
    return wrapper
