"""A report's results as a document."""

from collections.abc import Iterable, Iterator

from ...engine.run import Json
from . import contrasts, effects, questions, within
from .analyses import analysis_of
from .document import Document, Grid, Item, Note, Section
from .numbers import UNDEFINED, counted

_NOT_REAL = {"simulated": "These data are simulated. No person gave them.", "preview": "These data are previews."}


def _main_results(caption: str, task: str, groups: list[Json]) -> Grid:
    headlines = list(map(analysis_of(task).headline, groups))
    titles = list({title: None for headline in headlines for title in headline})
    rows = [
        [group["title"], f"{group['participants']:,}", *(headline.get(title, UNDEFINED) for title in titles)]
        for group, headline in zip(groups, headlines, strict=True)
    ]
    return Grid(caption, ["Group", "Participants", *titles], rows).without_empty_columns()


def _exclusion_items(results: Json) -> Iterator[Item]:
    rules, without = results["exclusions"]["rules"], results["exclusions"]["without_rules"]
    yield Grid(
        "The exclusion rules, and how many of those who finished broke each",
        ["Left out were people with", "Participants"],
        [[rule["words"], f"{rule['participants']:,}"] for rule in rules],
    )
    if not without:
        yield "Nobody broke a rule, so the results are the same without them."
        return
    broke_one = counted(without["participants"] - results["participants"], "participant")
    yield f"Someone can break several rules. In all, {broke_one} broke one."
    groups = [results, without] if results["participants"] else [without]
    yield _main_results("The main results with and without the exclusion rules", results["task"], groups)
    if without["contrasts"]:
        what = "Differences" if results["within_factors"] else "Differences between conditions"
        yield contrasts.table(without["contrasts"], f"{what}, without the exclusion rules")
    if without["effects"]:
        yield effects.table(without["effects"], "Main effects and interactions, without the exclusion rules")


def _groups(results: Json) -> list[Json]:
    return [results, *results["groups"]] if results["participants"] else []


def _task_sections(results: Json) -> Iterator[Section]:
    between = [row for row in results["contrasts"] if not row["within"]]
    paired = [row for row in results["contrasts"] if row["within"]]
    if results["participants"] and (results["factors"] or results["effects"]):
        yield Section("Main effects and interactions", list(effects.present(results)))
    if between:
        yield Section("Conditions compared", list(contrasts.present(between)))
    items = [*(contrasts.present(paired) if paired else ()), *within.in_words(results["within_factors"])]
    if items:
        yield Section("Compared within participants", items)
    if results["exclusions"]:
        yield Section("Exclusions", list(_exclusion_items(results)))
    for group in _groups(results):
        warning = [Note(group["message"])] if group["message"] else []
        yield Section(group["title"], [*warning, *analysis_of(results["task"]).present(group)])


def each_task(results: Json) -> list[Json]:
    """Of a report or a plan, which has its first task's results at the top level."""
    return [results, *results["other_tasks"]]


def _which_task(results: Json, tasks: int) -> str:
    return f" ({results['task']} task)" if tasks > 1 else ""


def task_named(sections: Iterable[Section], results: Json, tasks: int) -> list[Section]:
    """Where a study has several tasks, each title says whose section it is."""
    return [Section(section.title + _which_task(results, tasks), section.items) for section in sections]


def document(results: Json) -> Document:
    summary: list[Item] = [Note(_NOT_REAL[results["data"]])] if results["data"] in _NOT_REAL else []
    summary += [results["methods"][0], *results.get("notes", ())]
    tasks, sections = each_task(results), list[Section]()
    for own in tasks:
        which = _which_task(own, len(tasks))
        if groups := _groups(own):
            summary.append(_main_results(f"The main results{which}, with 95% intervals", own["task"], groups))
        elif (note := Note(own["message"])) not in summary:
            summary.append(note)
        sections += task_named(_task_sections(own), own, len(tasks))
    if results["questionnaire"] is not None:
        sections.append(Section("Answers to questions", list(questions.present(results["questionnaire"]))))
    sections = [Section("Summary", summary), *sections, Section("Methods", results["methods"])]
    name = f"{results['study']}-{results['data']}"
    stamp = f"{results['data'].capitalize()} data" if results["data"] in _NOT_REAL else ""
    return Document(name, f"Results of {results['study']} ({results['data']} data)", sections, stamp)
