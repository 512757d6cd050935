"""A study's tables: their columns, and their rows in batches."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from statistics import fmean

from sqlalchemy import Connection

from ...engine.composed_run import PART_ORDER
from ...engine.frames import Frame, Row, Tables, frame_of, joined
from ...engine.pretest import pretest_mistakes
from ...engine.questionnaire import attention_misses
from ...engine.record import PARTICIPANT, Column, Performance, Record
from ...engine.task import Task
from ...errors import Refusal
from ...progress import stage, with_estimate
from ...store.studies import Study, Version, versions_of
from ...studies.condition import Condition
from ...studies.exclusions import broken_rules, left_out
from ...studies.flags import FLAGS
from ...studies.part_tables import Columns, merged_columns
from ...studies.settings import Settings, conditions_of
from ..dashboard.standing import code_shown
from ..quality import conduct_of, flags_by_participant, rounded_duration
from ..quotas import participant_counts
from ..scores import final_score
from ..visits import Visit, visit_batches
from .answers import answer_columns, answer_rows, asked_questions, public_questions

FACTOR = "factor_"
_PART_ORDER = Column("part_order", "string", "The names of the parts, in the order drawn for the participant.")
_ROWS_IN_A_BATCH = 20_000
_SECONDS_IN_A_BATCH = 3
"""Progress moves once for each batch."""
_SCREEN = ("screen_width", "screen_height", "window_width", "window_height")
_PARTICIPANTS = (
    PARTICIPANT,
    Column("data", "string", "real, preview or simulated."),
    Column("source", "string", "The name of the service that sent them, or link or lab; or else preview or simulated."),
    Column("condition", "string", "The between-subject condition."),
    Column("yoked_to", "integer", "In a yoked condition, the participant whose tests and outcomes they watched."),
    Column("version", "integer", "The version of the settings that the participant had. See settings.json."),
    Column(
        "status", "string", "finished, active (under way, dropped out, or stopped by Close), screened_out or withdrawn."
    ),
    Column("excluded", "integer", "1 if the researcher excluded the participant, else 0."),
    Column(
        "left_out",
        "string",
        "Why the report leaves them out: excluded, unfinished, screened_out, withdrawn, or the exclusion rules that "
        "they broke. Empty for those who count.",
    ),
    Column("over_quota", "integer", "1 if they came back after their place had gone, or lost it in a burst, else 0."),
    Column("started_on", "string", "The day of consent, in UTC."),
    Column("duration_s", "number", "Seconds from consent to the last response. Empty if it is not known."),
    Column("pretest_mistakes", "integer", "Wrong answers in the pretest."),
    Column("attention_misses", "integer", "Attention checks answered wrongly. Empty if they answered none."),
    Column("points", "number", "Right answers, as the bonus counts them. Empty until the visit ends."),
    Column("accuracy", "number", "Points as a share of those possible. Empty until the visit ends."),
    Column("flags", "string", f"Quality flags, from what they have done so far: any of {', '.join(FLAGS)}."),
    Column("page_loads", "integer", "Times the task's page was opened."),
    Column("total_focus_losses", "integer", "Times the window lost focus."),
    Column("total_away_ms", "number", "Milliseconds that the window was out of focus."),
    *(Column(name, "integer", f"The {name.replace('_', ' ')} at the start, in CSS pixels.") for name in _SCREEN),
)
_PRIVATE = (
    PARTICIPANT,
    Column("source", "string", "Where the participant came from."),
    Column("status", "string", "As in the participants table."),
    Column("recruiter_id", "string", "Their ID on the service, or their lab label."),
    Column("recruiter_details", "string", "The other values that the service sent."),
    Column("completion_code", "string", "The code on their last screen: the service's, or else their own."),
    Column("started_at", "string", "The time of consent, in UTC."),
    Column("last_seen_at", "string", "The time of the last response, in UTC."),
    Column("excluded_reason", "string", "Why the researcher excluded them."),
)


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def settings_of(connection: Connection, study: Study) -> list[Settings]:
    """Each version's, newest first."""
    return [version.settings for version in versions_of(connection, study.id)]


def tasks_of(versions: Iterable[Settings]) -> list[Task]:
    return [segment.task for condition in conditions_of(versions) for segment in condition.segments]


def _design_columns(versions: Sequence[Settings]) -> list[Column]:
    """The columns of `participants` that only studies with factors or parts have."""
    columns: dict[str, Column] = {}
    for settings in versions:
        for factor, levels in settings.factors.items():
            meaning = f"Their level of the factor {factor}: {', '.join(levels)}."
            columns.setdefault(factor, Column(FACTOR + factor, "string", meaning))
    return [*columns.values(), *([_PART_ORDER] if any(settings.parts for settings in versions) else [])]


def _task_columns(versions: Iterable[Settings]) -> Columns:
    """A table has the columns of every version and condition."""
    return merged_columns((condition.columns for condition in conditions_of(versions)), longest_first=False)


def public_columns(connection: Connection, study: Study, only: Collection[str] = ()) -> Columns:
    versions = settings_of(connection, study)
    people = (*_PARTICIPANTS, *_design_columns(versions), *answer_columns(public_questions(versions)))
    on_request = {table for task in tasks_of(versions) for table in task.tables_on_request}
    return chosen_tables({"participants": people} | _task_columns(versions), only, on_request)


def chosen_tables(columns: Columns, only: Collection[str], on_request: Collection[str]) -> Columns:
    if unknown := [name for name in only if name not in columns]:
        raise Refusal(f"There is no table {unknown[0]!r} here. Choose from {', '.join(columns)}.")
    return {name: found for name, found in columns.items() if (name in only if only else name not in on_request)}


def private_columns(connection: Connection, study: Study) -> Columns:
    return {"private": (*_PRIVATE, *answer_columns(asked_questions(settings_of(connection, study))))}


def visit_facts(visit: Visit, study: Study, score: Performance | None, flags: Collection[str]) -> Row:
    """The participants table's row, less the closing answers."""
    broken = broken_rules(study.settings.options, conduct_of(visit.row, flags))
    reason = left_out(visit.row.status, visit.row.excluded_reason is not None) or " ".join(broken)
    return _recorded_facts(visit, score) | {"flags": " ".join(flags), "left_out": reason or None}


def _recorded_facts(visit: Visit, score: Performance | None) -> Row:
    row = visit.row
    known = {"participant": row.id, "data": row.data, "source": row.source, "status": row.status}
    if not (visit.version and visit.condition):
        return known
    opened = visit.details("opened")
    return known | {
        "condition": row.condition,
        **{FACTOR + factor: level for factor, level in visit.condition.levels.items()},
        _PART_ORDER.name: row.notes.get(PART_ORDER),
        "yoked_to": row.yoked_to,
        "version": visit.version.number,
        "excluded": int(row.excluded_reason is not None),
        "over_quota": int(bool(row.over_quota)),
        "started_on": datetime.fromtimestamp(row.started_at, UTC).date().isoformat(),
        "duration_s": rounded_duration(row),
        "pretest_mistakes": pretest_mistakes(row.notes),
        "attention_misses": attention_misses(row.notes),
        "points": float(score.points) if score else None,
        "accuracy": score.points / score.possible if score and score.possible else None,
        "page_loads": len(opened),
        "total_focus_losses": len(visit.details("left")),
        "total_away_ms": sum(detail.get("ms", 0) for detail in visit.details("returned")),
        **{name: opened[0].get(name) for name in _SCREEN if opened},
    }


def _participant_rows(connection: Connection, study: Study, visits: list[Visit]) -> list[Row]:
    flags = flags_by_participant(connection, [visit.row for visit in visits])
    answers = answer_rows(visits, public_questions(settings_of(connection, study)))
    return [
        visit_facts(visit, study, final_score(connection, visit), flags[visit.row.id]) | own
        for visit, own in zip(visits, answers, strict=True)
    ]


def _private_rows(connection: Connection, study: Study, visits: list[Visit]) -> list[Row]:
    versions, questions = versions_of(connection, study.id), asked_questions(settings_of(connection, study))
    return [
        _private_facts(visit) | {"completion_code": code_shown(visit.row, study, versions)} | answers
        for visit, answers in zip(visits, answer_rows(visits, questions), strict=True)
    ]


def _private_facts(visit: Visit) -> Row:
    row = visit.row
    return {
        "participant": row.id,
        "source": row.source,
        "status": row.status,
        "recruiter_id": row.recruiter_id,
        "recruiter_details": " ".join(f"{k}={v}" for k, v in (row.recruiter_details or {}).items()) or None,
        "started_at": iso_time(row.started_at),
        "last_seen_at": iso_time(row.last_seen_at),
        "excluded_reason": row.excluded_reason,
    }


_OWN_TABLES = {"participants": _participant_rows, "private": _private_rows}


def task_tables(visits: list[Visit], columns: Columns) -> Tables:
    """These tables of the tasks. Each participant is modelled with the settings that they had."""
    parts: dict[str, list[Frame]] = {name: [] for name in columns}
    groups: dict[tuple[Version, str], list[Record]] = {}
    for visit in visits:
        if visit.version and parts:
            groups.setdefault((visit.version, visit.row.condition), []).append(visit.record)
    for (version, name), records in groups.items():
        for table, found in version.settings.conditions[name].tables_beside(records, columns).items():
            parts[table].append(dict(found.to_dict()))
    return {name: joined(frames, "participant") for name, frames in parts.items()}


def _seconds_for_one(condition: Condition, wanted: Collection[str]) -> float:
    """Roughly, to model a participant for these tables."""
    tasks = (segment.task for segment in condition.segments)
    return sum(task.modelling_seconds() for task in tasks if not task.prediction_tables.isdisjoint(wanted))


def _people_in_a_batch(condition: Condition, wanted: Collection[str]) -> int:
    """Each segment costs the same again in every batch, so a design with many gets larger batches."""
    rows = _ROWS_IN_A_BATCH * min(1 + len(condition.segments) // 5, 10)
    by_memory = rows // max(condition.screens, condition.most_rows(wanted) // 4)
    seconds = _seconds_for_one(condition, wanted)
    return max(1, min(by_memory, int(_SECONDS_IN_A_BATCH / seconds) if seconds else by_memory))


def table_batches(connection: Connection, study: Study, data: str, wanted: Collection[str]) -> Iterator[Tables]:
    """Memory holds one batch at a time."""
    versions = settings_of(connection, study)
    conditions, columns = conditions_of(versions), _task_columns(versions)
    size = min(_people_in_a_batch(condition, wanted) for condition in conditions)
    of_the_task = {name: columns.get(name, ()) for name in wanted if name not in _OWN_TABLES}
    people = participant_counts(connection, study).get(data, 0)
    seconds = people * fmean(_seconds_for_one(condition, wanted) for condition in study.settings.conditions.values())
    with stage(with_estimate("Exporting participants", seconds), people) as progress:
        for visits in visit_batches(connection, study, data, size, "whole" if of_the_task else "questions"):
            own = {
                name: frame_of(_OWN_TABLES[name](connection, study, visits)) for name in wanted if name in _OWN_TABLES
            }
            yield own | task_tables(visits, of_the_task)
            progress(len(visits))
