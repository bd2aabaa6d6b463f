"""Applies hand-written TOML overlays: what reflection lacks, and whole declarations."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from stubgen.schema.draft import Draft
from stubgen.schema.forms.positions import Keys
from stubgen.schema.forms.source import Source
from stubgen.schema.overlay import attachments, entries, enums, parameters, rules
from stubgen.schema.overlay.tables import Overlay


def apply_overlays(draft: Draft, sources: Iterable[Source], builtin: Collection[str]) -> None:
    """Change the draft. Faults go to each source's `problems`.

    Each step is done for all the files before the next, so that any may refer to any other.
    """
    set_so_far: dict[Keys, tuple[Any, Source]] = {}
    overlays = [Overlay(draft, source, set_so_far) for source in sources]
    for overlay in overlays:
        enums.declare_enums(overlay)
        entries.skip_by_pattern(overlay, builtin)
    for overlay in overlays:
        entries.apply_entries(overlay)
    if not draft.complete:
        return
    for overlay in overlays:
        overlay.check_names()
        enums.check_keys(overlay)
    all_rules = [rule for overlay in overlays for rule in rules.read_rules(overlay)]
    parameters.settle_parameters(draft, all_rules, builtin)
    for overlay in overlays:
        attachments.attach_members(overlay, builtin)
