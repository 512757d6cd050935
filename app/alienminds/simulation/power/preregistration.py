"""A draft of a study's preregistration, in Markdown. What only the researcher can say is left in brackets."""

from collections.abc import Iterable, Iterator

from ... import __version__
from ...engine.run import Json
from ...reporting.analysis.analyses import analysis_of
from ...reporting.analysis.layout import each_task
from ...reporting.analysis.methods import comparisons, exclusion_rules
from ...reporting.analysis.numbers import counted, joined, uncapitalised
from ...reporting.analysis.procedure import crossing, procedure, without_repeats
from ...studies.exclusions import rules_of
from ...studies.settings import Settings
from . import contrasts as power
from .factors import standard_powers
from .planners import planner_of


def preregistration(settings: Settings, plan: Json) -> str:
    sections: dict[str, Iterable[str]] = {
        "Hypotheses": ["[State each prediction, with its measure and its direction, or the model that you expect.]"],
        "Design": _design(settings),
        "Measures": _measures(plan),
        "Sample size": dict.fromkeys(_sample_size(settings, plan)),
        "Exclusions": _exclusions(settings),
        "Analyses": _analyses(settings, plan),
    }
    opening = [
        f"# Preregistration of {plan['name']} (draft)",
        f"Drafted by alienminds {__version__} from the study's settings. Procedures are in the past tense, as the "
        "report will give them. Attach the study file, and fill in the brackets.",
    ]
    return "\n\n".join([*opening, *(part for title, own in sections.items() for part in (f"## {title}", *own))]) + "\n"


def learners_used(task: Json) -> str:
    """They are the same in every condition of one task's plan."""
    return str(next(iter(task["conditions"].values()))["learners_used"])


def _in_task(own: Json, plan: Json) -> str:
    return f" in the {own['task']} task" if plan["other_tasks"] else ""


def _design(settings: Settings) -> list[str]:
    conditions = settings.conditions
    if len(conditions) == 1:
        return [paragraph for condition in conditions.values() for paragraph in procedure(condition)]
    paragraphs = [
        f"There are {len(conditions)} conditions, between participants. Each arrival goes to the least full one that "
        "can take them, and ties are broken at random.",
        *crossing(settings),
    ]
    for name, condition in conditions.items():
        first, *parts = without_repeats(procedure(condition), paragraphs)
        paragraphs += [f"Condition `{name}`. {first}", *parts]
    return paragraphs


def _measures(plan: Json) -> Iterator[str]:
    for own in each_task(plan):
        titles = [x["title"] for found in own["conditions"].values() for x in found["measures"].values()]
        primary, *others = dict.fromkeys(map(uncapitalised, titles)) or ["[name it]"]
        rest = joined([*others, "median response times"])
        yield f"The primary measure{_in_task(own, plan)} is each participant's {primary}. The others are {rest}."


def _sample_size(settings: Settings, plan: Json) -> Iterator[str]:
    count, participants = len(settings.conditions), plan["effect"]["participants"]
    yield (
        f"We will recruit until {counted(participants, 'participant')} have finished"
        + (f" in each condition, {participants * count:,} in all." if count > 1 else ".")
        + " [Say whether you will replace those whom the exclusion rules leave out.]"
    )
    if count > 1:
        yield power.in_words(plan["effect"])
    for own in each_task(plan):
        if powers := [f"{title}, {share:.0%}" for title, share in standard_powers(own).items()]:
            size = f"{plan['effect']['effect_size']:g} standard deviations"
            yield f"For a difference of {size}, the power{_in_task(own, plan)} is: {'; '.join(powers)}."
        yield from planner_of(own["task"]).preregistered(own["conditions"])
        yield learners_used(own)


def _exclusions(settings: Settings) -> list[str]:
    tries = sorted({condition.options.pretest_tries for condition in settings.conditions.values()})
    rules = rules_of(settings.options)
    return [
        "We will leave out people who do not finish, who withdraw, or whose visit ends at "
        f"{joined(map(str, tries), 'or')} wrong answers in the pretest.",
        f"Of those who finish, we will leave out {exclusion_rules(rules)}. We will also give the main results without "
        "these rules. They will not affect pay."
        if rules
        else "No further exclusion rule is set.",
    ]


def _analyses(settings: Settings, plan: Json) -> list[str]:
    tasks = each_task(plan)
    return [
        *dict.fromkeys(analysis_of(own["task"]).methods() for own in tasks),
        *comparisons(tasks, len(settings.conditions)),
    ]
