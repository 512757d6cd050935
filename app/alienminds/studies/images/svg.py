"""SVG is a kind of page, which can run scripts and load other files. Only its still drawings are accepted."""

import re
from xml.etree import ElementTree

MAX_SVG_BYTES = 2_000_000
_DEEPEST = 100
_SVG = "{http://www.w3.org/2000/svg}"
_RENAMED = {"{http://www.w3.org/1999/xlink}href": "href", "{http://www.w3.org/XML/1998/namespace}space": "xml:space"}
_DRAWING = re.compile(
    r"svg|g|defs|symbol|use|style|path|rect|circle|ellipse|line|polyline|polygon|text|tspan|textPath|marker|pattern"
    r"|clipPath|mask|linearGradient|radialGradient|stop|filter|fe(?!Image)[A-Z][A-Za-z]+"
)
_ABOUT_THE_FILE = ("metadata", "title", "desc")
_REACHES_OUT = re.compile(r"""url\((?!\s*["']?#)|image-set\(|@import|@keyframes|\\""", re.IGNORECASE)
_REMEDY = "Save it as a plain SVG or as a PNG"


def looks_like_svg(content: bytes) -> bool:
    start = content[:4000].removeprefix(b"\xef\xbb\xbf").lstrip()
    return start.startswith(b"<") and b"<svg" in start


def clean_svg(content: bytes) -> bytes:
    """Raises `ValueError` with the reason. What an editor noted about the file, such as its path, is left out."""
    if len(content) > MAX_SVG_BYTES:
        raise ValueError(f"an SVG image can have at most {MAX_SVG_BYTES:,} bytes")
    if b"<!ENTITY" in content:
        raise ValueError(f"this SVG image defines entities. {_REMEDY}")
    try:
        root = ElementTree.fromstring(content.decode("utf-8-sig").lstrip())
    except ElementTree.ParseError, UnicodeDecodeError:
        raise ValueError(f"this SVG image cannot be read. {_REMEDY}") from None
    if root.tag != f"{_SVG}svg":
        raise ValueError(f"this file is not a whole SVG image. {_REMEDY}")
    _clean(root, 0)
    root.set("xmlns", _SVG.strip("{}"))
    return ElementTree.tostring(root, encoding="unicode").encode()


def _clean(element: ElementTree.Element, depth: int) -> None:
    element.tag = element.tag.removeprefix(_SVG)
    if depth > _DEEPEST:
        raise ValueError(f"this SVG image is nested more than {_DEEPEST} deep. {_REMEDY}")
    if not _DRAWING.fullmatch(element.tag):
        raise ValueError(f"this SVG image holds <{element.tag[:40]}>, which is not a still drawing. {_REMEDY}")
    renamed = {_RENAMED.get(name, name): value for name, value in element.items()}
    element.attrib = {name: value for name, value in renamed.items() if not name.startswith("{")}
    if any(name.lower().startswith("on") for name in element.attrib):
        raise ValueError(f"this SVG image holds a script. {_REMEDY}")
    styles = [*element.attrib.values(), *(element.itertext() if element.tag == "style" else ())]
    if not element.get("href", "#").startswith("#") or _REACHES_OUT.search("".join(styles)):
        raise ValueError(f"this SVG image is animated, or refers to another file. {_REMEDY}")
    element[:] = [child for child in element if _is_part_of_the_picture(child)]
    for child in element:
        _clean(child, depth + 1)


def _is_part_of_the_picture(element: ElementTree.Element) -> bool:
    return element.tag.startswith(_SVG) and element.tag.removeprefix(_SVG) not in _ABOUT_THE_FILE
