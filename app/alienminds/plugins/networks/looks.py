"""How a mechanism's nodes are shown. A mechanism names a look, and several mechanisms can share one."""

from dataclasses import dataclass, replace

from alienminds.engine.appearance import Appearance
from alienminds.registry import Catalogue


@dataclass(frozen=True)
class Look(Appearance):
    """What a mechanism adds to a task's pages. Its `script` exports `look`, whose type is in static/types.d.ts."""

    always_ring: bool = False
    """Whether a network of three nodes is drawn as a ring, like larger ones, and not as a row."""

    def appearance(self, task_script: str, *task_styles: str) -> Appearance:
        """The appearance of a task whose script draws its nodes with this look."""
        styles = ("plugins/networks/pictures.css", "plugins/networks/networks.css", *self.styles, *task_styles)
        return replace(self, script=task_script, styles=styles, imports={**self.imports, "look": self.script})


LOOKS = Catalogue[Look]("look")
