"""What a study's link carries, read so that the damage that links commonly suffer loses nothing."""

import re
from dataclasses import dataclass
from urllib.parse import unquote_plus

MAX_PARAMETERS = 20
MAX_NAME_LENGTH = 64
MAX_VALUE_LENGTH = 1000

_SLUG = re.compile(r"([A-Za-z0-9_-]*)")
# Services add their part with `?` whether or not the link has one already, and HTML turns `&` into `&amp;`.
_SEPARATOR = re.compile(r"[?&](?:amp;)*")


def without_ending(value: str, may_end_in: str = "") -> str:
    """Drop the punctuation and words that a mail or chat program took to be part of the link."""
    first_word = "".join(value.split()[:1])
    kept = re.match(f".*[A-Za-z0-9{re.escape(may_end_in)}]", first_word)
    return kept[0] if kept else ""


@dataclass(frozen=True)
class Link:
    slug: str
    parameters: tuple[tuple[str, str], ...]
    """Names and values in the link's order. A name can come more than once."""

    @classmethod
    def read(cls, path: str, query: str) -> Link:
        """`path` is what follows `/s/`, already decoded. Where the `?` was lost or escaped, it holds parameters too."""
        _, slug, rest = _SLUG.split(path, maxsplit=1)
        parts = [part.lstrip("/") for part in _SEPARATOR.split(rest) if "=" in part]
        parameters = []
        for part in parts + _SEPARATOR.split(unquote_plus(query)):
            name, _, value = "".join(filter(str.isprintable, part)).partition("=")
            if name := name.strip():
                parameters.append((name[:MAX_NAME_LENGTH], value.strip()[:MAX_VALUE_LENGTH]))
        return cls(slug, tuple(parameters))

    def values(self, name: str) -> list[str]:
        return [value for given, value in self.parameters if given.lower() == name.lower()]

    def others(self, names: set[str]) -> dict[str, str]:
        """The parameters besides those named, in any case."""
        known = {name.lower() for name in names}
        return dict([(name, value) for name, value in self.parameters if name.lower() not in known][:MAX_PARAMETERS])
