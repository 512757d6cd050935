"""A study's own words: which variant each replaces, which conditions it suits, and what it may hold."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from ..engine.instructions import PAGE
from ..errors import did_you_mean
from .prose import markdown_fault
from .text import PLACEHOLDER
from .wording import PART, Wording

MOST_FILLED = 100_000
"""Characters in a text once its placeholders are filled."""
MAY_BE_UNTRUE = "so this change could make it untrue. Put that back under Texts, or tick below that the text can stay"

_OPEN, _CLOSE = "{\N{FULLWIDTH LEFT CURLY BRACKET}", "}\N{FULLWIDTH RIGHT CURLY BRACKET}"
_BRACED = re.compile(rf"[{_OPEN}]{{1,3}}[^{_OPEN}{_CLOSE}]*[{_CLOSE}]{{1,3}}")
_A_SET = re.compile(r"\{[^{},]+(?:,[^{},]+)+\}")
_HALF_BRACED = re.compile(rf"[{_OPEN}]\w{{1,60}}|\b\w{{1,60}}[{_CLOSE}]")
_OTHER_SPELLING = re.compile(r"(?:\$|%\()([a-z_]{1,60})\b")


def by_variant(given: Mapping[str, str], wording: Wording, retracted: Mapping[str, str]) -> dict[str, str]:
    """A bare name stands for the variant that this design shows, and wins over that variant's own key."""
    named = {wording.keys[key]: words for key, words in given.items() if key in wording.keys}
    keyed = {key: words for key, words in given.items() if key not in wording.keys}
    return {key: _corrected(words, wording.standard.get(key, ""), retracted) for key, words in (keyed | named).items()}


def _corrected(words: str, standard: str, retracted: Mapping[str, str]) -> str:
    for untrue, part in retracted.items():
        if part in standard:
            words = words.replace(untrue, part)
    return words


def suiting(study: Wording, condition: Wording) -> dict[str, str]:
    """The study's replacements, less any with a fact written out that is not true of the condition."""
    return {key: words for key, words in study.own.items() if not study.untrue_in(key, condition)}


def outdated_by(before: Wording, after: Wording) -> dict[str, str]:
    """A reason for each replacement that an edit keeps as it is, although it changes a fact written out there."""
    kept = [key for key, words in before.own.items() if after.own.get(key) == words]
    return {
        key: f"your wording leaves out {in_braces(untrue)}, {MAY_BE_UNTRUE}"
        for key in kept
        if (untrue := before.untrue_in(key, after))
    }


def in_braces(names: Collection[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in names)


def text_fault(key: str, wording: Wording) -> str | None:
    """Why the design's replacement for this text cannot be used, if it cannot."""
    words, allowed = wording.own[key], {*PLACEHOLDER.findall(wording.standard[key]), *wording.values}
    if not wording.applies(key):
        # A design that shows this variant may have other values. It is checked again there.
        return placeholder_fault(words, allowed | _standard_values(wording))
    if fault := placeholder_fault(words, allowed):
        return fault
    if _filled_length(key, wording) > MOST_FILLED:
        return f"would have more than {MOST_FILLED:,} characters once its placeholders are filled"
    return markdown_fault(wording.filled(key)) if key.startswith((PAGE, PART)) else None


def _standard_values(wording: Wording) -> set[str]:
    """The values that the instructions use in any design. The browser fills in none of theirs."""
    sources = [words for key, words in wording.standard.items() if key.startswith((PAGE, PART))]
    return {name for words in sources for name in PLACEHOLDER.findall(words) if not name.startswith(PART)}


def placeholder_fault(words: str, allowed: set[str]) -> str | None:
    """Anything that looks meant as a placeholder must be one. Only a set, such as {A, B}, is plain text in braces."""
    known = {f"{{{name}}}" for name in allowed}
    outside = _BRACED.sub(" ", words)
    wrong = [
        *(braced for braced in _BRACED.findall(words) if braced not in known and not _A_SET.fullmatch(braced)),
        *_HALF_BRACED.findall(outside),
        *(match[0] for match in _OTHER_SPELLING.finditer(outside) if match[1] in allowed),
    ]
    if not wrong:
        return None
    hint = did_you_mean(wrong[0][:60], sorted(known))
    return f"{wrong[0][:60]} is not a placeholder that this text can use{hint}"


def _filled_length(key: str, wording: Wording) -> int:
    """An upper bound, found without filling anything in, as a short text can repeat a long value many times."""
    words, parts = wording.words(key), wording.parts(key)
    length = len(words)
    for name, times in Counter(PLACEHOLDER.findall(words)).items():
        part = parts.get(name)
        length += times * (_filled_length(part, wording) if part else len(str(wording.values.get(name, ""))))
    return length
