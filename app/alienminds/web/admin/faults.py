"""The list of faults at the top of a refused form, which calls each by the label that the form gives it."""

from collections.abc import Mapping
from typing import NamedTuple

from flask import g


class Fault(NamedTuple):
    label: str
    reason: str
    field: str | None
    """The ID of the control to link to, if the page has one."""


def mark_fault(field: str, label: str, reason: str | None, part: str = "") -> str:
    """A control calls this as it is drawn. `part` names the repeated part of the form that it is in."""
    if reason:
        g.setdefault("marked_faults", []).append(Fault(f"{part}, {label}" if part else label, reason, field))
    return ""


def listed_faults(reasons: Mapping[str, str], labels: Mapping[str, str]) -> list[Fault]:
    """Those of the controls in the page's order, and then the others. A key with no label is one from a file."""
    marked: list[Fault] = g.get("marked_faults", [])
    others = {key: reason for key, reason in reasons.items() if key not in {fault.field for fault in marked}}
    for fault in marked:
        # A control in a repeated part is named by its row, and not by the key of its fault.
        if fault.field not in reasons:
            others.pop(next((key for key, reason in others.items() if reason == fault.reason), ""), None)
    return [*marked, *(Fault(labels.get(key, key), reason, None) for key, reason in others.items())]
