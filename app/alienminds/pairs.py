"""Settings that are typed as name=value, on the command line or in a form."""

from collections.abc import Iterable

from .notes import note


def read_pairs(lines: Iterable[str]) -> dict[str, str]:
    """Raises `ValueError`, with the reason."""
    pairs: dict[str, str] = {}
    for line in lines:
        name, equals, value = map(str.strip, line.partition("="))
        if not equals:
            raise ValueError(f"write each as name=value, and not {name[:60]!r}")
        if pairs.get(name, value) != value:
            note(f"{name} is set more than once. The last value is used.")
        pairs[name] = value
    return pairs
