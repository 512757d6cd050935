"""Which images a design shows, and whether the study has them."""

from collections.abc import Iterator, Mapping

from ...engine.images import MarkdownSource, NamedImage, settings_of_type
from ...engine.instructions import PAGE
from ...errors import did_you_mean
from ..briefing_checks import listed_entries
from ..condition import Condition
from ..prose import images_in, is_an_address, markdown_fault
from ..wording import PART


def _uses(condition: Condition) -> Iterator[tuple[str, str]]:
    """The dotted key of each setting that names an image, with that name."""
    sources = [("consent", condition.options.consent), ("debrief", condition.options.debrief)]
    for segment in condition.segments:
        setup, path = segment.setup, segment.path.removesuffix(".")
        yield from settings_of_type(NamedImage, segment.task, path)
        sources += settings_of_type(MarkdownSource, segment.task, path)
        # Choosing the variants takes time, and most designs have no text with an image.
        if not any("![" in words for words in (*setup.options.text.values(), *setup.standard_text.values())):
            continue
        pages = [key for key in setup.keys_in_use if key.startswith((PAGE, PART))]
        sources += [(segment.text_paths.get(key, f"text.{key}"), setup.wording.words(key)) for key in pages]
    for path, _, _, entry in listed_entries(condition):
        sources += settings_of_type(MarkdownSource, entry, path)
    yield from ((path, name) for path, source in sources for name in _named_in(source))


def _named_in(source: str) -> tuple[str, ...]:
    return images_in(source) if "![" in source and not markdown_fault(source) else ()


def markdown_image_fault(source: str, images: Mapping[str, str]) -> str | None:
    return next((_why_missing(name, images) for name in _named_in(source) if name not in images), None)


def images_used(condition: Condition) -> dict[str, str]:
    """The file of each image that the condition's participants see, by name."""
    images = condition.options.images
    return {name: images[name] for _, name in _uses(condition) if name in images} if images else {}


def image_faults(condition: Condition) -> dict[str, str]:
    images = condition.options.images
    return {path: _why_missing(name, images) for path, name in _uses(condition) if name not in images}


def _why_missing(name: str, images: Mapping[str, str]) -> str:
    if is_an_address(name):
        return "an image cannot come from another site. Upload it under Images, and give its name"
    return f"the study has no image called “{name}”{did_you_mean(name, images)}"
