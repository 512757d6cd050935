"""What a task adds to the researchers' pages. Every hook has a default."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from markupsafe import Markup

from ..registry import Catalogue
from .run import Json

TEMPLATE_FOLDERS = Catalogue[Path]("template folder")
"""The file replay.html in the folder that is added as `coins` is the template `plugins/coins/replay.html`."""


class InDashboard:
    dashboard_files: ClassVar[tuple[str, ...]] = ()
    """Scripts and style sheets, by their path under /static, for the pages of any study that has the task."""
    replay_template: ClassVar[str] = "admin/replay.html"
    """The page that replays a block. A task's own extends this one, and replaces its block `replay`."""
    example_values: ClassVar[Mapping[str, object]] = {}
    """For the previews of texts: a value for each placeholder that the task's script fills in."""

    def drawn_cell(self, value: object, stimuli: Json) -> Markup | None:
        """A value of the blocks table as a picture, if it has one. `stimuli` are those of its block."""
        return None

    @classmethod
    def read_for_editor(cls, text: str) -> str:
        """Something that was typed in one of the task's editors, in its standard spelling, or else a ValueError.

        The editor's script asks for this, so that it needs no grammar of its own.
        """
        return text
