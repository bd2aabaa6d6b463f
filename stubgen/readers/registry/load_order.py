"""Finds an order in which libraries load, and what each needs, whatever order they were named in.

A library may use another's symbols, look up its functions while it loads, override them or derive
from its types, all without linking to it. Only trying shows that, so this module runs trials.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from stubgen.problems import StubgenError

Registration = tuple[str, ...]  # such as ("function", "a.f")


class Step(NamedTuple):
    """What loading one library did to the registry."""

    added: frozenset[Registration]
    builds_on: frozenset[Registration]  # the layouts of its types' ancestors


# Loads libraries in a fresh process. Gives a step for each that loaded, and why the next did not.
Trial = Callable[[Sequence[str]], tuple[list[Step], StubgenError | None]]


class LoadOrder:
    """`order` holds all the libraries' names, and `steps()` gives what each adds in that order."""

    def __init__(self, linked: Mapping[str, Iterable[str]], trial: Trial) -> None:
        self._trial = trial
        self._outcomes: dict[tuple[str, ...], Step | StubgenError] = {}
        self._needs: dict[str, set[str]] = {name: set() for name in linked}
        self.order = sorted(linked)
        for name in sorted(linked):
            self._require(name, linked[name])
        self._find_working_order()
        for name in self.order[::-1]:
            self._find_needs(name)
        steps = self.steps()
        providers = {added: name for name, step in steps.items() for added in step.added}
        for name, step in steps.items():
            self._require(name, {providers[base] for base in step.builds_on if base in providers})

    def steps(self) -> dict[str, Step]:
        self._outcome(self.order)
        return {name: self._step(self.order[: end + 1]) for end, name in enumerate(self.order)}

    def needs(self, name: str) -> list[str]:
        """All that has to be loaded before a library, in order."""
        return [other for other in self.order if other in self._needs[name]]

    def _require(self, name: str, others: Iterable[str]) -> None:
        for other in sorted(others):
            if other != name and name not in self._needs[other]:
                for user, needs in self._needs.items():
                    if user == name or name in needs:
                        needs |= {other, *self._needs[other]}
        self.order = self._needs_first(self.order)

    def _needs_first(self, preferred: Sequence[str]) -> list[str]:
        order: dict[str, None] = {}
        for name in preferred:
            # A library needs more than any that it needs, so counting sorts them.
            needs = sorted(self.needs(name), key=lambda other: len(self._needs[other]))
            order |= dict.fromkeys([*needs, name])
        return list(order)

    def _outcome(self, order: Sequence[str]) -> Step | StubgenError:
        """What the last library adds, or why one of them fails. A trial settles its prefixes."""
        key = tuple(order)
        if key not in self._outcomes:
            steps, failure = self._trial(key)
            for end in range(len(key)):
                outcome = steps[end] if end < len(steps) else failure
                assert outcome is not None
                self._outcomes[key[: end + 1]] = outcome
        return self._outcomes[key]

    def _step(self, order: Sequence[str]) -> Step:
        outcome = self._outcome(order)
        if isinstance(outcome, StubgenError):
            raise outcome
        return outcome

    def _loads(self, order: Sequence[str]) -> bool:
        return isinstance(self._outcome(order), Step)

    def _find_working_order(self) -> None:
        """Put off a library that fails; if it fails last too, try it first."""
        promoted: set[str] = set()
        first_failure: Sequence[str] = ()
        while not self._loads(self.order):
            loaded: list[str] = []
            while ready := [name for name in self.order if self._is_ready(name, loaded)]:
                following = next((name for name in ready if self._loads([*loaded, name])), None)
                if following is None:
                    break
                loaded.append(following)
            if not ready:
                self.order = loaded
                continue
            first_failure = first_failure or [*loaded, ready[0]]
            if ready[0] in promoted:
                self._step(first_failure)
            promoted.add(ready[0])
            self.order = self._needs_first([ready[0], *self.order])

    def _is_ready(self, name: str, loaded: list[str]) -> bool:
        return name not in loaded and self._needs[name].issubset(loaded)

    def _find_needs(self, name: str) -> None:
        """A library needs those without which it fails or registers less."""
        others = self._all_that_can_precede(name)
        most = self._step([*others, name]).added

        def suffices(earlier: list[str]) -> bool:
            outcome = self._outcome([*earlier, name])
            return isinstance(outcome, Step) and outcome.added >= most

        if suffices(self.needs(name)):
            return
        for other in others[::-1]:
            rest = [kept for kept in others if kept != other]
            if not any(other in self._needs[user] for user in (name, *rest)) and suffices(rest):
                others = rest
        self._require(name, others)

    def _all_that_can_precede(self, name: str) -> list[str]:
        position = self.order.index(name)
        earlier = self.order[:position]
        later = [other for other in self.order[position + 1 :] if name not in self._needs[other]]
        if self._loads([*earlier, *later, name]):
            return earlier + later
        for other in later:
            if name not in self._needs[other] and self._loads([*earlier, other, name]):
                earlier.append(other)
            else:
                self._require(other, [name])
        return earlier
