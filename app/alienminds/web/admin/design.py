"""The forms that edit a study. Each changes some of its settings, and so makes a new version."""

from collections.abc import Callable
from itertools import count, takewhile

from flask import Blueprint, Response, flash, redirect, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from ...collection.audit import log_export
from ...collection.studies import edit_study
from ...errors import Invalid, NotFound, Refusal
from ...spreadsheet import Upload
from ...store.studies import Study, versions_of
from ...studies.files import read_toml, with_changes, write_toml
from ...studies.options import CONDITION_KEYS, RECRUITER_KEYS
from ...tasks.questions import Question
from ...tasks.run import Json
from ..context import database, study_named
from .access import me
from .fields import as_text
from .layout import GROUPS, ONLY_IN_A_CONDITION, option_fields, task_fields
from .shared import study_page

routes = Blueprint("design", __name__, url_prefix="/studies/<slug>")

_QUESTION_KEYS = ("name", "label", "kind", "options", "minimum", "maximum")


def _form() -> dict[str, str]:
    return {key: value.replace("\r\n", "\n").strip() for key, value in request.form.items()}


def _rows(name: str) -> list[dict[str, str]]:
    """A form's repeated parts, whose fields are called `<name>.1.<key>`, `<name>.2.<key>` and so on."""
    rows: dict[str, dict[str, str]] = {}
    for key, value in _form().items():
        if key.startswith(f"{name}.") and key.count(".") == 2:
            _, number, field = key.split(".")
            rows.setdefault(number, {})[field] = value
    return [rows[number] for number in takewhile(rows.__contains__, map(str, count(1)))]


def _edit(page: str, study: Study, changed_values: Callable[[Json], Json], **shown: object) -> ResponseReturnValue:
    """Show a form, or save it. A refused form comes back as it was typed."""
    error = None
    if request.method == "POST":
        try:
            based_on = request.form.get("version", 0, type=int)
            changed = edit_study(database(), me().name, study.slug, based_on, changed_values(study.settings.values()))
        except Refusal as refusal:
            error = refusal
        else:
            flash(f"Saved as version {based_on + 1}." if changed else "Nothing had changed.")
            return redirect(request.url)
    reasons = error.reasons if isinstance(error, Invalid) else {}
    return study_page(
        page, study, error=error, reasons=reasons, as_text=as_text, **shown
    ), error.status if error else 200


@routes.route("/settings", methods=["GET", "POST"])
def settings(slug: str) -> ResponseReturnValue:
    study = study_named(slug)
    left_out = (ONLY_IN_A_CONDITION, *(() if me().is_admin else RECRUITER_KEYS))
    fields = [f for f in (*task_fields(type(study.settings.base.task)), *option_fields()) if f.key not in left_out]

    def changed(values: Json) -> Json:
        form = _form()
        files = {f.key: file for f in fields if f.table and (file := request.files.get(f"{f.key}.file"))}
        uploads = {key: Upload(str(file.filename), file.read()) for key, file in files.items()}
        return values | {field.key: form[field.key] for field in fields if field.key in form} | uploads

    return _edit("settings", study, changed, groups=GROUPS, fields=fields, values=study.settings.values())


@routes.route("/conditions", methods=["GET", "POST"])
def conditions(slug: str) -> ResponseReturnValue:
    study = study_named(slug)
    fields = [*task_fields(type(study.settings.base.task)), *(f for f in option_fields() if f.key in CONDITION_KEYS)]

    def changed(values: Json) -> Json:
        found: Json = {}
        for row in _rows("conditions"):
            name, changes = row.get("name", ""), {f.key: row[f.key] for f in fields if row.get(f.key)}
            if "remove" in row or not (name or changes):
                continue
            if name in found:
                raise Invalid({f"conditions.{name}": "two conditions have this name"})
            # This form has no way to say these two, so they carry over: texts, and a lifted limit.
            before = values["conditions"].get(row.get("was"), {})
            found[name] = {key: value for key, value in before.items() if key == "text" or value is None} | changes
        return values | {"conditions": found}

    return _edit(
        "conditions",
        study,
        changed,
        groups=GROUPS,
        fields=fields,
        values=study.settings.values(),
        always_shown=ONLY_IN_A_CONDITION,
    )


@routes.route("/texts", methods=["GET", "POST"])
def texts(slug: str) -> ResponseReturnValue:
    study, condition = study_named(slug), request.args.get("condition")
    base = study.settings.base
    if condition and condition not in study.settings.overrides:
        raise NotFound(f"This study has no condition {condition!r}.")
    inherited = base.standard_text | (base.options.text if condition else {})
    own = study.settings.conditions[condition].options.text if condition else base.options.text
    path = f"conditions.{condition}.text" if condition else "text"

    def changed(values: Json) -> Json:
        form = _form()
        typed = {key: form.get(f"{path}.{key}") for key in inherited}
        return with_changes(values, {path: {k: words for k, words in typed.items() if words and words != inherited[k]}})

    designs = [design for name, design in study.settings.conditions.items() if name == condition or not condition]
    pages = list(dict.fromkeys(f"guide_{page}" for design in designs for page in design.task.guide()))
    return _edit("texts", study, changed, condition=condition, path=path, inherited=inherited, own=own, pages=pages)


def _check_question(question: Json, number: int) -> None:
    """A fault is numbered as the form has it, before any question is moved or removed."""
    try:
        Question.model_validate(question)
    except ValidationError as error:
        raise Invalid.of(error, f"questions.{number}.") from None


@routes.route("/questions", methods=["GET", "POST"])
def questions(slug: str) -> ResponseReturnValue:
    def changed(values: Json) -> Json:
        found = []
        for number, row in enumerate(_rows("questions"), 1):
            if "remove" not in row and (row.get("name") or row.get("label")):
                question: Json = {key: row[key] for key in _QUESTION_KEYS if row.get(key)}
                question["options"] = [line for line in row.get("options", "").split("\n") if line.strip()]
                _check_question(question, number)
                found.append((row.get("position", "").zfill(3), question))
        return values | {"questions": [question for _, question in sorted(found, key=lambda pair: pair[0])]}

    return _edit("questions", study_named(slug), changed)


@routes.route("/manage", methods=["GET", "POST"])
def manage(slug: str) -> ResponseReturnValue:
    study = study_named(slug)

    def changed(values: Json) -> Json:
        return {key: values[key] for key in RECRUITER_KEYS} | read_toml(request.files["file"].read())

    with database().read() as connection:
        versions = versions_of(connection, study.id)
    return _edit("manage", study, changed, versions=versions)


@routes.get("/study.toml")
def toml(slug: str) -> Response:
    study = study_named(slug)
    log_export(database(), me().name, study.slug, "the settings")
    headers = {"Content-Disposition": f"attachment; filename={study.slug}.toml"}
    return Response(write_toml(study.settings), content_type="application/toml; charset=utf-8", headers=headers)
