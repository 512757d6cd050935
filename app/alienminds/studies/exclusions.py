"""Who is left out of the analyses, and why. The rules never decide pay."""

from collections.abc import Collection
from typing import NamedTuple

from ..engine.run import Status
from .flags import FLAGS
from .options import Options


class Conduct(NamedTuple):
    """What the rules look at."""

    flags: Collection[str] = ()
    pretest_mistakes: int = 0
    duration_s: float | None = None
    attention_misses: int | None = None


def judged_duration(data: str, seconds: float | None) -> float | None:
    """A bot's visit takes no time, so the rules pass over its duration."""
    return None if data == "simulated" else seconds


def rules_of(options: Options) -> dict[str, str]:
    """The rules that are set, by name, each in words that can follow "people with"."""
    rules = {f"flag_{flag}": f"the flag “{FLAGS[flag]}”" for flag in options.exclude_flags}
    if options.exclude_pretest_mistakes:
        rules["pretest_mistakes"] = f"{options.exclude_pretest_mistakes} or more wrong answers in the pretest"
    if options.exclude_attention_misses:
        rules["attention_misses"] = f"{options.exclude_attention_misses} or more missed attention checks"
    if options.exclude_under_minutes:
        rules["too_short"] = f"a visit of under {options.exclude_under_minutes:g} minutes"
    if options.exclude_over_minutes:
        rules["too_long"] = f"a visit of over {options.exclude_over_minutes:g} minutes"
    return rules


def broken_rules(options: Options, conduct: Conduct) -> list[str]:
    broken = {f"flag_{flag}": True for flag in conduct.flags}
    broken["pretest_mistakes"] = conduct.pretest_mistakes >= (options.exclude_pretest_mistakes or 0)
    broken["attention_misses"] = (conduct.attention_misses or 0) >= (options.exclude_attention_misses or 0)
    if conduct.duration_s is not None:
        broken["too_short"] = conduct.duration_s < 60 * (options.exclude_under_minutes or 0)
        broken["too_long"] = conduct.duration_s > 60 * (options.exclude_over_minutes or 0)
    return [rule for rule in rules_of(options) if broken.get(rule)]


def left_out(status: str, excluded: bool) -> str | None:
    """Why the analyses do without someone whatever the rules, if they do."""
    if excluded:
        return "excluded"
    if status == Status.FINISHED:
        return None
    return str(status) if status in (Status.SCREENED_OUT, Status.WITHDRAWN) else "unfinished"
