"""Applies hand-written TOML overlays: what reflection lacks, and whole declarations."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from stubgen.schema.draft import Draft
from stubgen.schema.forms.data_file import DataFile
from stubgen.schema.overlay import (
    attaching,
    entries,
    integer_enums,
    literals,
    parameter_rules,
    parameters,
)
from stubgen.schema.overlay.overlay_file import Overlay, report_disagreements


def apply_overlays(draft: Draft, sources: Iterable[DataFile], builtin: Collection[str]) -> None:
    """Change the draft. Faults go to each source's `problems`.

    Each step is done for all the files before the next, so that any may refer to any other.
    """
    overlays = [Overlay(draft, source) for source in sources]
    report_disagreements(overlays)
    for overlay in overlays:
        integer_enums.declare_enums(overlay)
        entries.skip_by_pattern(overlay, builtin)
    attachments = {overlay: attaching.take_attachments(overlay) for overlay in overlays}
    literal_tables = {overlay: literals.take_literals(overlay) for overlay in overlays}
    for overlay in overlays:
        entries.apply_entries(overlay)
    if not draft.complete:
        return
    for overlay in overlays:
        overlay.check_type_names()
        integer_enums.check_keys(overlay)
    all_rules = [rule for overlay in overlays for rule in parameter_rules.read_rules(overlay)]
    parameters.settle_parameters(draft, all_rules, builtin)
    for overlay in overlays:
        literals.apply_literals(overlay, literal_tables[overlay])
    for overlay in overlays:
        attaching.attach_members(overlay, attachments[overlay], builtin)
