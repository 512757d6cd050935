"""The look `aliens`: each node is an alien, whose word is in a thought balloon."""

from pathlib import Path

from alienminds.engine.appearance import STATIC_FOLDERS
from alienminds.plugins.networks.looks import LOOKS, Look

ALIENS = Look(
    script="plugins/copying/aliens.js",
    styles=("plugins/copying/aliens.css",),
    drawings="plugins/copying/aliens.svg",
    banner="plugins/copying/mascots.svg",
)


def register_look() -> None:
    STATIC_FOLDERS.add("copying", Path(__file__).with_name("static"))
    LOOKS.add("aliens", ALIENS)
