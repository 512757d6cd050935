"""The methods, written from the settings that the participants had."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ... import __version__
from ...bayes.resampling import FEWEST_PEOPLE, RESAMPLES
from ...engine.run import Json
from ...studies.options import Options
from ...studies.presets import PRESETS
from ...studies.settings import Condition, parse_settings
from . import contrasts, effects
from .analyses import analysis_of
from .analysis import Choices
from .numbers import counted, joined, spelled
from .procedure import crossing, procedure, settings_as_json, without_repeats

if TYPE_CHECKING:
    from .dataset import Dataset

_VENUES = {"web": "on the web", "lab": "in the lab", "preview": "as previews", "simulated": "as simulated learners"}
_REASONS = {
    "excluded": "excluded by the researcher",
    "unfinished": "unfinished",
    "screened_out": "screened out by the pretest",
    "withdrawn": "withdrawn",
    "rules": "by the exclusion rules",
}


def sample(dataset: Dataset) -> str:
    venues = Counter(dataset.people[index].venue for index in dataset.counted)
    where = ", ".join(f"{count:,} {_VENUES[venue]}" for venue, count in sorted(venues.items()))
    left_out = ", ".join(f"{count:,} {_REASONS[why]}" for why, count in dataset.left_out.items() if count)
    return f"The analyses cover {counted(len(dataset.counted), 'participant')}{f' ({where})' if where else ''}. " + (
        f"Left out: {left_out}." if left_out else "Nobody was left out."
    )


def departures(preset: str, condition_name: str, condition: Condition) -> list[str]:
    """Where a design differs from its preset in what participants see or do."""
    published = parse_settings({"preset": preset})
    standard = published.conditions.get(condition_name, published.base)
    theirs, fields = standard.task.model_dump(), type(condition.task).model_fields
    found = [
        f"{fields[key].title}: "
        + (
            "its own list"
            if "\n" in f"{value}{theirs.get(key)}" or isinstance(value, tuple | list | dict)
            else f"{spelled(value)} instead of {spelled(theirs.get(key))}"
        )
        for key, value in condition.task.model_dump().items()
        if value != theirs.get(key)
    ]
    if _layout(condition) != _layout(standard):
        found.append("Parts and problems: its own")
    for key in ("instruction_pages", "pretest_questions"):
        if _briefings(condition, key) != _briefings(standard, key):
            found.append(f"{Options.model_fields[key].title}: its own list")
    if (tries := condition.options.pretest_tries) != standard.options.pretest_tries:
        found.append(f"Pretest tries: {tries} instead of {standard.options.pretest_tries}")
    if reworded := sorted({name for name, _ in _own_words(condition) - _own_words(standard)}):
        found.append(f"Reworded texts: {', '.join(reworded)}")
    if condition.options.bonus_per_point:
        found.append(f"A bonus of {condition.options.bonus_per_point} for each point")
    return found


def _own_words(condition: Condition) -> set[tuple[str, str]]:
    """A preset can have words of its own too."""
    return {own for segment in condition.segments for own in segment.setup.own_words}


def _briefings(condition: Condition, key: str) -> set[str]:
    return {repr(getattr(segment.setup.options, key)) for segment in condition.segments}


def _layout(condition: Condition) -> list[object]:
    own = [(x.key, x.practice, x.task.name, x.task.model_dump()) for x in condition.segments]
    return [*own, condition.block_count, condition.options.part_order] if condition.is_composed else []


def methods(dataset: Dataset, tasks: Sequence[Json], choices: Choices) -> Json:
    """`tasks` holds the results of each. With nobody to analyse, it describes the current settings."""
    had = Counter(
        (person.version or 0, person.condition or "") for person in map(dataset.people.__getitem__, dataset.counted)
    )
    had = had or Counter({(max(dataset.versions), name): 0 for name in dataset.settings.conditions})
    paragraphs, designs = [sample(dataset), *crossing(dataset.settings)], []
    for (version, condition_name), count in sorted(had.items()):
        settings = dataset.versions[version]
        condition, preset = settings.conditions[condition_name], settings.preset if settings.preset in PRESETS else None
        changes = departures(preset, condition_name, condition) if preset else []
        text = without_repeats(procedure(condition), paragraphs)
        if len(had) > 1:
            text[0] = f"Condition {condition_name}, version {version} ({counted(count, 'participant')}). {text[0]}"
        if preset:
            name = f"the preset {preset} ({PRESETS[preset].label})"
            text[0] += f" Departures from {name}: {'; '.join(changes)}." if changes else f" This is {name}, unchanged."
        if settings.unrecorded and count:
            text[0] += " This version was stored without its standard texts, so the exact wording is not on record."
        paragraphs += text
        about = {"version": version, "condition": condition_name, "participants": count, "preset": preset}
        designs.append(about | settings_as_json(condition) | {"departures": changes})
    if dataset.rules:
        paragraphs.append(f"By rules set before the study opened, we left out {exclusion_rules(dataset.rules)}.")
    *earlier, last = dict.fromkeys(analysis_of(results["task"]).methods() for results in tasks)
    paragraphs += [*earlier, analysis_methods(last, choices), *comparisons(tasks, len({name for _, name in had}))]
    return {"methods": paragraphs, "designs": designs}


def comparisons(tasks: Sequence[Json], conditions: int) -> Iterator[str]:
    """How a report compares what varies in these tasks, given as a report's or a plan's results."""
    if conditions > 1:
        yield contrasts.METHOD
    if any(factor["compared"] for results in tasks for factor in results["within_factors"]):
        yield contrasts.METHOD_WITHIN
    if any(results["effects"] for results in tasks):
        yield effects.METHOD


def exclusion_rules(rules: Mapping[str, str]) -> str:
    return f"people with {joined(rules.values(), 'or')}"


def analysis_methods(task_methods: str, choices: Choices) -> str:
    return (
        f"{task_methods} Brackets and error bars are 95% intervals, given where at least {FEWEST_PEOPLE} "
        "participants contribute and their values vary. They are t intervals over participants for means and shares, "
        "exact binomial intervals for shares of participants, and otherwise percentile intervals from "
        f"{RESAMPLES:,} resamples of participants. The analyses were run by alienminds {__version__} with the seed "
        f"{choices.seed}."
    )
