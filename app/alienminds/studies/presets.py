"""Designs that a study can start from."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..engine.run import Json
from ..registry import Catalogue


class Preset(NamedTuple):
    """`values` lists only where it differs from its task's defaults. `family` is its heading in a list of presets."""

    label: str
    summary: str
    values: Json
    family: str = "Other designs"


PRESETS = Catalogue[Preset]("preset")


class Demonstration(NamedTuple):
    """The study that a new user is shown, and the bots that fill it. New study first offers its preset."""

    values: Json
    learner: str
    options: Mapping[str, str]


DEMONSTRATIONS = Catalogue[Demonstration]("demonstration")
"""The first is the one that is shown."""


def first_preset() -> str:
    return next((str(shown.values.get("preset")) for shown in DEMONSTRATIONS.values()), "")


def left_in_the_preset(values: Json, preset: Json) -> Json:
    """What a preset says of a whole study, and this study could take over along with a part that is made from it."""
    keys = [] if values["conditions"] or values["factors"] else ["conditions", "factors"]
    keys += ["paid_blocks"] if preset.get("paid_blocks") != values["paid_blocks"] else []
    return {key: preset[key] for key in keys if preset.get(key)}


def presets_by_family() -> dict[str, dict[str, Preset]]:
    """The largest family comes first, whatever the order in which the plugins were loaded."""
    sizes = Counter(preset.family for preset in PRESETS.values())
    families: dict[str, dict[str, Preset]] = {family: {} for family, _ in sizes.most_common()}
    for name, preset in sorted(PRESETS.items()):
        families[preset.family][name] = preset
    return families
