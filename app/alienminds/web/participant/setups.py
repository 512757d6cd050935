"""What the browser needs to draw one task's steps: its settings, words and files."""

from collections.abc import Mapping

from flask import url_for
from jinja2.utils import htmlsafe_json_dumps

from ...collection.runs import Seat
from ...engine.appearance import copy_of
from ...engine.composed_run import split_name
from ...engine.instructions import PAGE
from ...engine.pretest import CHECK
from ...engine.questionnaire import Survey
from ...engine.run import Json, Status
from ...studies.prose import markdown
from ...studies.setup import Setup
from ...studies.text import ENDING_TEXT, ENTRY_TEXT, PARTS_TEXT, SURVEY_TEXT, TEXT


def setups_of(seat: Seat) -> dict[str, Setup]:
    """Those of the participant's course, by name. The one that they have got to comes first."""
    condition, run = seat.condition, seat.run
    if not condition.is_composed:
        return {"": condition}
    is_erased = run.status == Status.WITHDRAWN
    keys = [condition.segments[0].key] if is_erased else [segment.key for segment, _ in condition.course(run.stimuli)]
    names = (condition.setup_names[key] for key in (split_name(run.step)[0] or keys[-1], *keys))
    return {name: condition.segments_by_key[name].setup for name in names}


def _address(path: str, copy: str = "") -> str:
    return url_for("static", filename=copy_of(path, copy) if copy else path)


def _is_unasked(key: str, asked: list[str]) -> bool:
    return key.startswith(CHECK) and not f"{key}_".startswith(tuple(asked))


def described(name: str, setup: Setup, is_copy: bool = False) -> Json:
    """The page's first setup has the files at their usual addresses, and any later one has a copy of the scripts."""
    appearance, unsent = setup.task.appearance(), {*ENTRY_TEXT, *SURVEY_TEXT, *ENDING_TEXT, *setup.recruiter_text}
    unsent |= set() if name else PARTS_TEXT.keys() - {setup.pay_note}
    asked = [f"{CHECK}{quiz.topic}_" for quiz in setup.quizzes]
    unsent |= {key for key in setup.text.keys() - TEXT.keys() if _is_unasked(key, asked)}
    return {
        "setup": name,
        "script": _address(appearance.script, name if is_copy else ""),
        "styles": list(map(_address, appearance.styles)),
        "pay_note": setup.pay_note,
        "settings": setup.values,
        "text": {key: words for key, words in setup.text.items() if not (key.startswith(PAGE) or key in unsent)},
        "guide": [{"name": page.removeprefix(PAGE), "html": markdown(setup.text[page])} for page in setup.pages],
    }


def add_texts(state: Json, seat: Seat) -> None:
    """Gives the screens of questions, and the last screen, the texts that no setup holds."""
    condition = seat.condition
    for view in state["steps"]:
        if view["kind"] == Survey.kind:
            segment = condition.segments_by_key.get(split_name(view["step"])[0])
            text = (segment.setup if segment else condition).text
            view["added_text"] = {key: text[key] for key in SURVEY_TEXT}
    if end := state.get("end"):
        # The way back follows the study's latest recruiters, which this person's version may not have had.
        text = seat.study.base.text | condition.text
        end["added_text"] = {key: text[key] for key in (*ENDING_TEXT, end["advice"]) if key}


def import_map(setups: Mapping[str, Setup]) -> str:
    """Lets a script import others by name, wherever its folder lies and under whatever path the server runs."""

    def names(setup: Setup, copy: str = "") -> dict[str, str]:
        folder = "plugins/" if copy else ""  # Copies share the core's modules.
        paths = {f"alienminds/{folder}": folder, **setup.task.appearance().imports}
        return {name: _address(path, copy) for name, path in paths.items()}

    (_, first), *later = setups.items()
    scopes = {_address("", name): names(setup, name) for name, setup in later}
    return htmlsafe_json_dumps({"imports": names(first)} | ({"scopes": scopes} if scopes else {}))
