"""Published designs in outline, with our own words and objects."""

from alienminds.api import Json, Preset

_TWELVE = "CDEFGHIJKLMN"
_WORKING_FIRST = "EKHNCJFMDILG"
"""The order in which objects join those that work, which spreads them over the twelve tests."""
_TRANSFER = "D- D- D- E- DF+ DF+ ?"


def _with_base_rate(working: int) -> Json:
    tests = " ".join(f"{letter}+" if letter in _WORKING_FIRST[:working] else f"{letter}-" for letter in _TWELVE)
    return {"problems": [tests, "? AB+ ? A+ ?"], "base_rate": round(working / 12, 6)}


PRESETS = {
    "backward-blocking": Preset(
        "Backward blocking",
        "Rate A and B at first, after both light the machine, and after A alone does. Blickets are rare to common.",
        {
            "task": "blickets",
            "focus": "BA",
            **_with_base_rate(2),
            "conditions": {f"working_{working}": _with_base_rate(working) for working in (2, 4, 6, 8, 10)},
        },
    ),
    "conjunctive-training": Preset(
        "Conjunctive training",
        "Learn that the machine needs two blickets, or one, and then judge new objects on the same unclear tests.",
        {
            "task": "blickets",
            "ideal_observer": "hierarchical",
            "focus": "DEF",
            "problems": ["A- B- C- AB- AC+ BC- ?", _TRANSFER],
            "conditions": {"conjunctive": {}, "disjunctive": {"problems": ["A+ B- C- AB+ AC+ BC- ?", _TRANSFER]}},
        },
    ),
    "blickets": Preset(
        "Finding blickets",
        "Choose what goes on the machine, and find the blickets. In one condition it takes two to light it.",
        {
            "task": "blickets",
            "ideal_observer": "hierarchical",
            "problems": [
                "objects=ABC blickets=AB *5 ?",
                "objects=DEFG blickets=DE *6 ?",
                "objects=HIJKL blickets=HIJ *7 ?",
            ],
            "conditions": {"one_needed": {}, "two_needed": {"blickets_needed": 2}},
        },
    ),
}
