"""Finds what is wrong with contracts. Each fault is reported where its text was written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from stubgen.problems import Problem, did_you_mean, problem_with
from stubgen.schema import model
from stubgen.schema.contracts import meaning, notation
from stubgen.schema.contracts.backwards import Mismatch, backward_name, sources_of
from stubgen.schema.contracts.meaning import TENSOR, kind_of
from stubgen.schema.contracts.notation import Description, NotationError
from stubgen.schema.forms.data_file import brief
from stubgen.schema.forms.type_text import format_type
from stubgen.schema.model import Param, Signature

Siblings = Mapping[str, model.Function | model.Method]


def contract_faults(
    libraries: Iterable[model.Library],
    types: Iterable[model.ObjectType],
    functions: Mapping[str, model.Function],
) -> Iterator[Problem]:
    groups: list[Siblings] = [functions]
    groups += ({export.name: export for export in library.exports} for library in libraries)
    for item in types:
        groups.append({method.name: method for method in item.methods if not method.attachment})
        for member in filter(None, (item.constructor, *item.methods)):
            yield from _faults_of_member(member)
    for group in groups:
        signatures = {name: each.signature for name, each in group.items() if each.signature}
        found = [problem for signature in signatures.values() for problem in _faults(signature)]
        yield from found
        for name, signature in signatures.items():
            if signature.backward and not found:
                yield from _faults_of_backward(name, signature, group)


def _texts(signature: Signature) -> list[str]:
    return [text for text in (*(p.tensor for p in signature.params), signature.tensor) if text]


def _faults_of_member(member: model.Method | model.Constructor) -> Iterator[Problem]:
    for signature, _ in member.overloads:
        for text in filter(None, [*_texts(signature), signature.backward]):
            remedy = "keep only the access, or register it under a name of its own"
            yield problem_with(text, "an overload's contract can have only access", remedy)
    if isinstance(member, model.Constructor) and member.signature:
        yield from _faults(member.signature)
        if backward := member.signature.backward:
            yield problem_with(backward, "a constructor has no gradient", "remove `backward`")


def _faults(signature: Signature) -> list[Problem]:
    """A later check may rely on the earlier ones."""
    problems = []
    for check in _check_form, _check_names, _check_dimensions:
        for param in (*signature.params, None):
            if not (text := param.tensor if param else signature.tensor):
                continue
            try:
                check(notation.parse(text), param, signature)
            except NotationError as error:
                subject = repr(param.name or "a parameter") if param else "the result"
                cause = f"the description {brief(text)} of {subject} is wrong: {error.args[0]}"
                problems.append(problem_with(text, cause, error.args[1]))
        if problems:
            break
    return problems


def _check_form(found: tuple[Description, ...], param: Param | None, whole: Signature) -> None:
    kinds = [kind_of(param.type)] if param else [kind for kind, _ in meaning.results_of(whole)]
    count = sum(kind.startswith(TENSOR) for kind in kinds)
    if not count:
        ref = format_type(param.type if param else whole.returns)
        remedy = "remove it, or make that a tensor, an optional one or a list of them"
        raise NotationError(f"its type is {ref}", remedy)
    if len(found) != count:
        cause = f"it describes {len(found)} tensors, not {count}"
        raise NotationError(cause, "describe each once, with commas between them")
    if param is None and any(each.aliases for each in found):
        raise NotationError("a result has memory of its own", "remove `aliases`")


def _check_names(found: tuple[Description, ...], param: Param | None, whole: Signature) -> None:
    kinds = {each.name: kind_of(each.type).removesuffix("?") for each in whole.params if each.name}
    tensors = [name for name, kind in kinds.items() if kind == TENSOR]
    with_dtype = [name for name, kind in kinds.items() if kind in (TENSOR, f"{TENSOR}[]", "dtype")]
    for description in found:
        named = [(description.like, with_dtype), *((n, tensors) for n in description.aliases)]
        for name, known in named:
            if name and (name not in known or (param and name == param.name)):
                others = [each for each in known if not param or each != param.name]
                remedy = f"{did_you_mean(name, others)}name another tensor among the parameters"
                raise NotationError(f"{name!r} is no other tensor of this function", remedy)
        for name in notation.names_in(*description.dimensions):
            if kinds.get(name, "int") != "int":
                cause = f"the dimension {name!r} is a parameter that is no integer"
                raise NotationError(cause, "give the dimension another name")


def _check_dimensions(
    found: tuple[Description, ...], param: Param | None, whole: Signature
) -> None:
    described = {each.name: meaning.description_of(each) for each in whole.params}
    results = [each for _, each in meaning.results_of(whole)]
    given = [*map(meaning.description_of, whole.params)]
    # A length that only the result has depends on the data.
    everything = filter(None, given if param else given + results)
    known = meaning.fixed_names(whole.params, everything)
    for description in found:
        for name in notation.names_in(*description.dimensions):
            if name not in known:
                remedy = f"{did_you_mean(name, known)}let it stand alone as some dimension"
                raise NotationError(f"nothing gives the value of {name!r}", remedy)
        seen: list[str] = []
        link: Description | None = description
        while link and link.like:
            if link.like in seen:
                raise NotationError("the dtypes refer to each other", "name dtypes in one of them")
            seen.append(link.like)
            link = described[link.like]


def _faults_of_backward(name: str, forward: Signature, group: Siblings) -> Iterator[Problem]:
    assert forward.backward
    wanted = backward_name(name, forward.backward)
    item = group.get(wanted)
    if item is None or item.skip or name.rpartition(".")[0] != wanted.rpartition(".")[0]:
        others = [each for each in group if each not in (name, wanted)]
        remedy = f"{did_you_mean(wanted, others)}name one that is bound beside {name}"
        yield problem_with(forward.backward, f"there is no function {wanted!r} here", remedy)
    elif cause := _mismatch(forward, item.signature):
        remedy = (
            "it has to take the gradients of the floating outputs and then all the inputs, or "
            "parameters by their names and gradients as grad_NAME; and it has to give a fully "
            "described gradient for each floating input, in their order"
        )
        yield problem_with(forward.backward, f"{wanted} is no backward of {name}: {cause}", remedy)
    elif getattr(item, "static", None) != getattr(group[name], "static", None):
        cause = f"only one of {name} and {wanted} is static"
        yield problem_with(forward.backward, cause, "make both so, or neither")


def _mismatch(forward: Signature, backward: Signature | None) -> str | None:
    try:
        sources_of(forward, backward)
    except Mismatch as error:
        return str(error)
    return None
