"""From a class body to a registered type."""

from __future__ import annotations

import functools
import inspect
import typing
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import MISSING
from typing import Any

from ..engine.current import Handle
from ..native.loading.libraries import LOADING
from ..objects.attributes import is_subclass, prepare
from ..objects.declarations import Library, NativeType
from ..objects.fields import declaration
from ..objects.functions import core
from ..objects.layout_check import check_class, live_type, skip_check
from ..objects.references import PYTHON_CLASSES, ObjectRef
from ..objects.reflection import TypeInfo
from ..objects.scopes import register_python_class
from . import registration
from .bodies import Body
from .slots import Attribute, Slot, fill, slots_of
from .specifiers import Field, default_of, flags_of, has_default, init_property

# Being mutable keeps `==` from comparing fields unless the class asks for that.
_ALWAYS = {"__ffi_type_final__": False, "__ffi_type_mutable__": True}

_POSITIONAL = inspect.Parameter.POSITIONAL_OR_KEYWORD

_waiting: dict[str, PythonType] = {}  # for a forward reference, by the class's full name


class PythonType(NativeType):
    """The ``_type_`` of a class that defines its own type.

    Nothing is registered until the whole definition is known to be good, which for a class with
    a forward reference is later than its decorator.
    """

    slots: dict[str, Slot]
    signature: inspect.Signature  # of the automatic constructor, less the receiver
    match_args = False

    def __init__(
        self, cls: type[ObjectRef], key: str | None, kind: int, *, frozen: bool, kw_only: bool
    ) -> None:
        # A process that `multiprocessing` spawns runs the main module under another name.
        module = "__main__" if cls.__module__ == "__mp_main__" else cls.__module__
        self._origin = f"{module}.{cls.__qualname__}"
        super().__init__(core, self._origin if key is None else key)
        self.cls, self.body = cls, Body(cls)
        self._is_key_given, self._kind = key is not None, kind
        self._frozen, self._kw_only = frozen, kw_only
        self._live: TypeInfo | None = None
        registration.check_key(self.key, self._origin)
        if not self._has_waiting_parent():
            registration.check_parent(live_type(self.body.parent))
        check_class(self.body.parent)
        skip_check(cls)

    def _has_waiting_parent(self) -> bool:
        parent = getattr(self.body.parent, "_type_", None)
        return isinstance(parent, PythonType) and parent._live is None

    def check_slots(self, slots: Mapping[str, Slot]) -> None:
        """The last chance for a subclass to refuse the definition."""

    def start(self) -> None:
        """Register the type if every name that it needs exists, and those that waited for it."""
        self.cls._type_ = self
        try:
            is_done = self._try()
        except BaseException:
            del self.cls._type_
            raise
        _waiting.pop(self._origin, None)
        if not is_done:
            _waiting[self._origin] = self
            PYTHON_CLASSES.setdefault(self.key, self.cls)
        for other in list(_waiting.values()):
            with suppress(Exception):  # it is raised again where that class is used
                other._try()

    def _try(self) -> bool:
        if self._live is None and not self._has_waiting_parent():
            try:
                specs = self.body.fields(self._frozen, self._kw_only, anywhere=False)
            except (NameError, AttributeError):  # the second comes of a half-imported module
                return False
            self._register(specs)
        return self._live is not None

    def live(self) -> TypeInfo:
        if self._live is None:
            live_type(self.body.parent)
            try:
                specs = self.body.fields(self._frozen, self._kw_only, anywhere=True)
            except (NameError, AttributeError) as error:
                raise TypeError(
                    f"cannot resolve the annotations of {self.cls.__name__}: {error}; "
                    "define or import that before the class is used"
                ) from None
            self._register(specs)
        assert self._live is not None
        return self._live

    def _register(self, specs: dict[str, Field]) -> None:
        cls, body = self.cls, self.body
        parent, inherited = live_type(body.parent), slots_of(body.parent)
        self.library = _library_of([body.parent, *(spec.type for spec in specs.values())])
        scope = self.library.classes.scope
        declared = {name: self._slot(spec, inherited.get(name)) for name, spec in specs.items()}
        own = {name: slot for name, slot in declared.items() if name not in inherited}
        slots = inherited | declared
        signature = _signature([slot.spec for slot in slots.values() if slot.spec.init])

        self.check_slots(slots)

        targets: registration.Targets = {}
        plan = registration.Plan(parent, self._kind, [], {}, set(), dict(_ALWAYS))
        for name, slot in own.items():
            spec, kind = slot.spec, slot.kinds[0]
            details = flags_of(spec), has_default(spec), spec.doc
            plan.fields.append(registration.FieldPlan(name, kind.tag, kind.schema, *details))
            targets["set", name] = functools.partial(slot.set_at, scope, f"{cls.__name__}.{name}")
            targets["default", name] = functools.partial(default_of, spec)
        for name, function in body.methods().items():
            is_static = isinstance(body.members[name], staticmethod)
            plan.methods[name] = is_static, body.schema(name)
            targets["method", name] = function if is_static else _overridable(name, function)
        for name, value in body.attributes(parent, scope).items():
            if callable(value) and not isinstance(value, Handle):
                plan.hooks.add(name)
                targets["hook", name] = value
            else:
                plan.constants[name] = value

        with LOADING:
            if self._live is not None:  # another thread was first
                return
            doc, is_given = cls.__doc__ or "", self._is_key_given
            live = registration.register(
                self.key, self._origin, plan, targets, scope=scope, doc=doc, is_given=is_given
            )
            for slot, info in zip(own.values(), live.fields, strict=True):
                slot.info = info
            self.key, self.slots, self.signature = live.key, slots, signature
            self._finish_class(declared)
            register_python_class(live.key, cls)
            self._live = live
            if _waiting.get(self._origin) is self:
                del _waiting[self._origin]

    def _slot(self, spec: Field, inherited: Slot | None) -> Slot:
        """A field that the body declares. One that a parent has keeps its place in the object."""
        name = f"{self.cls.__name__}.{spec.name}"
        if hasattr(ObjectRef, spec.name) or spec.name == "_type_":
            raise TypeError(f"{name} would hide a member that every object needs; rename it")
        slot = Slot(spec, is_native=False)
        member = self.body.members.get(spec.name)
        slot.compute = member.func if isinstance(member, init_property) else None
        if inherited:
            slot.info, slot.is_native = inherited.info, inherited.is_native
            slot.kinds += inherited.kinds
            slot.declared = inherited.declared
        return slot

    def _finish_class(self, declared: Mapping[str, Slot]) -> None:
        cls = self.cls
        for name, slot in self.slots.items():
            # An inherited field stays as it is where a class has put a property in its place.
            if name in declared or declaration(inspect.getattr_static(cls, name, None)):
                setattr(cls, name, Attribute(cls, slot))
        if self.match_args and "__match_args__" not in vars(cls):
            kinds = self.signature.parameters.items()
            names = tuple(name for name, p in kinds if p.kind != p.KEYWORD_ONLY)
            setattr(cls, "__match_args__", names)  # noqa: B010
        init = vars(cls).get("__init__")
        if init and getattr(init, "is_automatic", False):
            receiver = inspect.Parameter("self_" if "self" in self.slots else "self", _POSITIONAL)
            parameters = [receiver, *self.signature.parameters.values()]
            init.__signature__ = self.signature.replace(parameters=parameters)

    @functools.cached_property
    def _new(self) -> Any:
        return self.live().attribute("__ffi_new__", self.library.classes.scope)

    def assign(
        self, instance: ObjectRef, values: Mapping[str, object], *, is_trusted: bool = False
    ) -> None:
        """Set these fields. An instance that has no native object yet gets one."""
        if instance._is_constructed_:
            for name, value in values.items():
                self.slots[name].write(instance, value, is_trusted=is_trusted)
        else:
            made = self._new()
            fill(made, self.slots, values, is_trusted=is_trusted)
            if type(instance) is not self.cls and is_subclass(type(instance)):
                prepare(type(instance))
            instance._share_(made)


class _Factory:
    def __repr__(self) -> str:
        return "<factory>"


def _signature(specs: list[Field]) -> inspect.Signature:
    """In the order of the library's own constructor: required parameters before the others."""
    return inspect.Signature(
        [
            inspect.Parameter(
                spec.name,
                inspect.Parameter.KEYWORD_ONLY if spec.kw_only else _POSITIONAL,
                default=_shown_default(spec),
                annotation=inspect.Parameter.empty if spec.type is None else spec.type,
            )
            for spec in sorted(specs, key=lambda spec: (spec.kw_only, has_default(spec)))
        ]
    )


def _shown_default(spec: Field) -> object:
    if spec.default_factory is not MISSING:
        return _Factory()
    return inspect.Parameter.empty if spec.default is MISSING else spec.default


def _overridable(name: str, function: Any) -> Any:
    """Native code gets the method that Python code would, which a subclass may have replaced."""

    def call(instance: object, *args: object) -> object:
        return getattr(instance, name)(*args)

    call.__doc__ = function.__doc__
    return call


def _library_of(hints: Iterable[Any]) -> Library:
    """That of the first bound class among the hints, whose package then gives fields' classes."""

    def libraries(each: Iterable[Any]) -> Iterator[Library]:
        for hint in each:
            if isinstance(hint, type) and isinstance(getattr(hint, "_type_", None), NativeType):
                yield hint._type_.library  # type: ignore[attr-defined]
            yield from libraries(typing.get_args(hint))

    return next((it for it in libraries(hints) if it.classes.scope is not core.classes.scope), core)
