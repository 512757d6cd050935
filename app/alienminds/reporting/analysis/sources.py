"""A dataset from the database, or from an export folder."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import polars as pl
from sqlalchemy import Connection, select

from ...engine.record import Record
from ...engine.run import Status
from ...errors import Refusal
from ...progress import stage
from ...store.schema import participants
from ...store.studies import Study, versions_of
from ...studies.exclusions import Conduct, judged_duration
from ...studies.settings import stored_settings
from ..exports.answers import answer_rows, number_columns
from ..exports.psychds import data_file
from ..quality import conduct_of, flags_by_participant
from ..visits import Stored, read_visits
from .dataset import Dataset, whole
from .sample import Person
from .tables import fill_from_records, read_csv, wanted_columns

_ABOUT_A_PERSON = (*Person._fields[:-1], *Conduct._fields)


def from_database(connection: Connection, study: Study, data: str) -> Dataset:
    versions = versions_of(connection, study.id)
    numbers = {version.id: version.number for version in versions}
    p = participants.c
    rows = connection.execute(select(participants).where(p.study_id == study.id, p.data == data)).all()
    flags = flags_by_participant(connection, [row for row in rows if row.status == Status.FINISHED])
    everyone = [_stored_person(row, numbers.get(row.version_id), flags.get(row.id, ())) for row in rows]
    dataset = Dataset(study.slug, data, {version.number: version.settings for version in versions}, everyone)
    by_id = {row.id: row for row in rows}
    with stage("Reading participants", len(dataset.people)) as progress:

        def records_of(indices: Sequence[int]) -> list[Record]:
            theirs = [by_id[dataset.people[index].participant] for index in indices]
            visits = read_visits(connection, theirs, "report")
            answers = answer_rows(visits, list(dataset.questions))
            dataset.answers |= {visit.record.participant: own for visit, own in zip(visits, answers, strict=True)}
            progress(len(indices))
            return [visit.record for visit in visits]

        fill_from_records(dataset, records_of)
    return dataset


def _stored_person(row: Stored, version: int | None, flags: Collection[str]) -> Person:
    excluded, conduct = row.excluded_reason is not None, conduct_of(row, flags)
    return Person(row.id, row.source, row.status, excluded, version, row.condition, row.yoked_to, conduct)


def from_folder(folder: Path) -> Dataset:
    if not (path := folder / "settings.json").is_file():
        raise Refusal(f"{folder} is not an export: it has no settings.json.")
    try:
        stored = json.loads(path.read_bytes())
        study, data = str(stored["study"]), str(stored["data"])
        versions = {
            int(entry["version"]): stored_settings(entry["settings"] | {"standard_text": entry.get("standard_text")})
            for entry in stored["versions"]
        }
        if not versions:
            raise ValueError
    except ValueError, KeyError, TypeError:
        raise Refusal(f"{path} is not as an export writes it. Export the study again.") from None
    path = folder / data_file(study, "participants")
    rows = read_csv(path, dict.fromkeys(_ABOUT_A_PERSON, pl.String), ["yoked_to", "attention_misses"]).fill_null("")
    everyone = [_exported_person(path, data, row) for row in rows.iter_rows(named=True)]
    if len({person.participant for person in everyone}) < len(everyone):
        raise Refusal(f"{path} lists a participant twice.")
    dataset = Dataset(study, data, versions, everyone)
    if columns := {name: pl.String for each in dataset.questions.items() for name in number_columns(*each)}:
        answers = read_csv(path, {"participant": pl.Int32} | columns, columns).fill_null("")
        dataset.answers = {row["participant"]: row for row in answers.iter_rows(named=True)}
    tables = {}
    for name, types in wanted_columns(dataset, (condition for condition, _ in dataset.by_condition())).items():
        with stage(f"Reading the {name} table"):
            tables[name] = read_csv(folder / data_file(study, name), types)
    dataset.fill(tables)
    return dataset


def _exported_person(path: Path, data: str, row: dict[str, str]) -> Person:
    try:
        excluded = {"": False, "0": False, "1": True}[row["excluded"]]
        version, watched, mistakes, misses = (
            whole(row[x]) if row[x] else None for x in ("version", "yoked_to", "pretest_mistakes", "attention_misses")
        )
        seconds = judged_duration(data, float(row["duration_s"]) if row["duration_s"] else None)
        conduct = Conduct(row["flags"].split(), mistakes or 0, seconds, misses)
        return Person(
            whole(row["participant"]),
            row["source"],
            row["status"],
            excluded,
            version,
            row["condition"],
            watched,
            conduct,
        )
    except ValueError, KeyError:
        raise Refusal(
            f"{path}, participant {row['participant'][:20]!r}: participant, version, yoked_to, pretest_mistakes and "
            "attention_misses must be whole numbers, duration_s a number, and excluded 0 or 1."
        ) from None
