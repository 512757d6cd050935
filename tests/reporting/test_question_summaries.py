"""The report's summary of each question."""

from pytest import approx

from alienminds.reporting.analysis.analysis import Choices
from alienminds.reporting.analysis.document import as_text
from alienminds.reporting.analysis.layout import document
from alienminds.reporting.analysis.report import analyse
from alienminds.reporting.analysis.sources import from_database, from_folder
from alienminds.reporting.exports.psychds import write_folder
from alienminds.store.studies import find_study
from tests.support.helpers import edit, open_study
from tests.support.visitor import Visitor

HAND = {"name": "hand", "label": "Which hand?", "kind": "choice", "options": ["=Left", "None"], "public": True}
ITEMS = [
    {"name": "fun", "label": "It was fun.", "kind": "likert", "public": True},
    {"name": "used", "label": "What did you use?", "kind": "several", "options": ["a", "b", "a; b"], "public": True},
    {"name": "why", "label": "Why?", "kind": "text", "public": True},
    {"name": "age", "label": "How old are you?", "kind": "number"},
    {"name": "check", "label": "Type 1.", "kind": "number", "right_answer": 1},
]


def test_public_answers_are_summarised_for_those_who_count_from_a_study_or_its_export(app, database, tmp_path):
    def take_part(closing, **items):
        visitor = Visitor(app).play("after/items")
        visitor.answer({"check": 1, "age": 117, "why": "Personal"} | items)
        visitor.play("survey").answer(closing)

    parts = [{"name": "after", "task": "questionnaire", "items": ITEMS}]
    open_study(database, parts=parts, questions=[HAND], conditions={"x": {}, "y": {}}, exclude_attention_misses=1)
    take_part({"hand": "=Left"}, fun=1, used=["a", "b"])
    take_part({"hand": "None"}, fun=2, used=["a; b"])
    take_part({}, fun=5, used=["a"])
    take_part({"hand": "None"}, fun=5, check=2)
    edit(database, questions=[HAND | {"options": ["Right", "None"]}])
    take_part({"hand": "Right"})

    with database.read() as connection:
        study = find_study(connection, "s")
        write_folder(connection, study, "real", tmp_path / "export")
        results = analyse(from_database(connection, study, "real"), Choices())
    assert analyse(from_folder(tmp_path / "export"), Choices()) == results
    assert [(x["name"], x["answered"], x["counts"]) for x in results["questionnaire"]] == [
        ("after.fun", 3, [1, 1, 0, 0, 1]),
        ("after.used", 3, [2, 1, 1]),
        ("hand", 2, [1, 1]),
        ("hand", 1, [1, 0]),
    ]
    fun = results["questionnaire"][0]
    assert [fun["mean"][0], fun["sd"], fun["median"]] == approx([8 / 3, (13 / 3) ** 0.5, 2])
    assert sorted(own["answered"] for own in fun["conditions"].values()) == [1, 2]
    text = as_text(document(results))
    assert "2 (67%)" in text
    assert not [word for word in ("Personal", "117", "How old") if word in text]
