"""How a task reaches the browser: the folders that plugins serve, and the files that a task's pages need."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import NotFound
from ..registry import Catalogue
from ..resources import ROOT

STATIC_FOLDERS = Catalogue[Path]("static folder")
"""The folder that is added as `coins` is served at `/static/plugins/coins/`."""

SERVED_SUFFIXES = frozenset(
    {".js", ".mjs", ".css", ".json", ".woff", ".woff2"}
    | {".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif"}
    | {".mp3", ".ogg", ".wav", ".mp4", ".webm", ".vtt"}
)
"""Only these kinds of file are served, so that Python or a database that lies among them stays private."""


@dataclass(frozen=True)
class Appearance:
    """What a task's pages are made of. Files are named by their path under /static, as in `plugins/coins/task.js`."""

    script: str
    """The module that exports `task`."""
    styles: tuple[str, ...] = ()
    """Style sheets, which apply after the core's own."""
    imports: Mapping[str, str] = field(default_factory=dict)
    """Modules that depend on the settings, by the name under which scripts import them."""
    drawings: str | None = None
    """An SVG file that is put into the page itself, so that its shapes are there when a stimulus uses them."""
    banner: str | None = None
    """A picture, 360 by 96, that stands above the consent form and notices."""
    terms: Mapping[str, str] = field(default_factory=dict)
    """Words that the dashboard uses in place of its own, in headings and in the notes of a replay."""


def copy_of(path: str, copy: str) -> str:
    """Another path for the same file. A browser runs a module once for each address, so this runs it afresh."""
    return f"copies/{copy}/{path}"


def static_file(path: str) -> Path:
    """The file, of the core or of a plugin, that has this path under /static."""
    path = re.sub("^copies/[^/]+/", "", path)
    match path.split("/", 2):
        case ["plugins", plugin, name] if plugin in STATIC_FOLDERS:
            folder = STATIC_FOLDERS[plugin]
        case _:
            folder, name = ROOT / "static", path
    try:
        file = (folder / name).resolve(strict=True)
    except OSError, ValueError:  # The file is missing, or no file could have such a name.
        file = folder
    if not (file.is_relative_to(folder.resolve()) and file.suffix.lower() in SERVED_SUFFIXES and file.is_file()):
        raise NotFound("There is no such file.")
    return file
