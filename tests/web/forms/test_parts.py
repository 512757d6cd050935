"""Parts, problems with settings of their own, and factors, as the dashboard's forms build them."""

import pytest

from alienminds.simulation.simulate import simulate
from alienminds.studies.duration import estimated_minutes
from alienminds.studies.settings import parse_settings
from alienminds.web.admin import timeline
from alienminds.web.admin.part_list import for_one_part
from tests.support.helpers import PASSWORD, edit, open_study
from tests.support.visitor import Visitor
from tests.web.forms.drafts import TWO, draft, versions
from tests.web.test_design import settings_of

SCRIPT = "zapped,state_a,state_b,state_c\nA,1,1,0\nB,0,1,1"
PROBLEMS = [{"network": "A>B", "strength": 0.6}, {"network": "B>A"}, {"network": "A>B B>C", "script": SCRIPT}]
QUESTION = {"name": "sure", "label": "Sure?", "kind": "choice", "options": ["Yes", "No"], "required": True}
COMPOSED = {
    "parts": [
        {"name": "warm", "practice": True, "blocks": 1, "text": {"block_title": "Practice"}},
        {"name": "main", "problems": PROBLEMS},
        {"name": "rate", "preset": "rates"},
        {"name": "ask", "task": "questionnaire", "items": [QUESTION]},
    ],
    "factors": {
        "noise": {"low": {"background": 0.05}, "high": {"parts": {"main": {"background": 0.3}}}},
        "told": {"yes": {}, "no": {"feedback": False}},
    },
    "conditions": {"low-no": {"quota": 5}},
}


def stored(database, key="parts"):
    return settings_of(database).values()[key]


def names(database):
    return [part["name"] for part in stored(database)]


def test_a_simple_study_grows_into_parts_that_move_and_go(form, database):
    draft(database, "exp2", blocks=2, trials=3, zapped_trials=1)
    task = form("settings").page.select(".timeline li")[1]
    assert "Start of a block × 2 · Observed trials × 6" in " ".join(task.get_text().split())
    form("part?practice=1").save(trials=1)
    form("part?task=page").save(name="hello", position=0, body="# Hello")
    page = form("part?preset=rates").save(problems="with_cause,without_cause\n9,3")
    assert stored(database)[1:3] == [{"name": "practice", "practice": True, "blocks": 1, "trials": 1}, {"name": "main"}]
    settings = settings_of(database)
    assert f"About {estimated_minutes(settings)} min" in page.page.select_one("#visit").get_text()

    page = page.save(arrange="up 4", title="Typed meanwhile").save(arrange="copy 4").save(arrange="remove 1")
    assert (names(database), stored(database, "title")) == (["practice", "rates", "main", "main_2"], "Typed meanwhile")
    assert page.reply.request.path.endswith("/settings")


def test_saving_any_form_of_a_composed_study_untouched_changes_nothing(admin, reader, form, database):
    draft(database, "devices", **COMPOSED)
    pages = ["settings", "conditions", "factors", "texts", "texts?part=rate", "texts?condition=high-no&part=main"]
    pages += [f"part?name={name}" for name in names(database)]
    pages += [f"problem?part={name}&number=3" for name in ("main", "rate")]
    pages += ["part?name=main&in=factors.noise.high", "part?name=ask&in=conditions.high-no"]
    for page in pages:
        assert form(page).save().messages == ["Nothing had changed."], page
    assert reader.get("/admin/studies/s/problems?part=main").status_code == 200
    for page in ("part?name=x", "part?task=x", "part?name=main&in=x", "problems?part=ask", "problem?number=9"):
        assert admin.get(f"/admin/studies/s/{page}").status_code == 404, page


def test_conditions_follow_a_part_that_is_renamed_or_removed(form, database):
    draft(database, "devices", **COMPOSED)
    form("part?name=rate&in=conditions.high-no").save(skip="true")
    form("part?name=main").save(name="test")
    assert stored(database, "factors")["noise"]["high"] == {"parts": {"test": {"background": 0.3}}}
    assert [part.name for part in settings_of(database).conditions["high-no"].parts] == ["warm", "test", "ask"]
    form("settings").save(arrange="remove 3")
    assert stored(database, "conditions") == {"low-no": {"quota": 5}}


def test_problems_get_settings_of_their_own_and_go_back_to_lines(form, database):
    draft(database, "devices", blocks=2, problems="A>B\nB>A")
    assert form("settings").save(to_problems="").reply.request.path.endswith("/problems")
    form("problem").save({"network": "a->b->c", "script.file": ("mine.csv", SCRIPT.replace(",", ";"))})
    form("problem?number=1").save(strength="60%")
    assert (stored(database, "problems"), stored(database, "blocks")) == (PROBLEMS, 3)
    form("problems").save(arrange="remove 3").save(arrange="down 1")
    form("problem?number=2").save(strength="")
    assert (stored(database, "problems"), stored(database, "blocks")) == ("B>A\nA>B", 2)


def test_a_rating_problem_is_typed_as_its_numbers(form, database):
    draft(database, "buehner-generative", problems=[[6, 2, 1, 7]])
    form("problem").save(counts="4; 4; 0; 8", presentation="summary")
    assert stored(database, "problems")[1] == {"counts": [4, 4, 0, 8], "presentation": "summary"}


def test_a_fault_names_its_part_problem_and_field_and_keeps_the_typing(form, database):
    draft(database, "devices", **COMPOSED)
    impossible = {"script.file": ("mine.csv", SCRIPT), "network": "C>A", "background": 0}
    refused = form("problem?part=main&number=2").save(impossible, gap_ms="soon")
    assert list(refused.faults) == ["Part main, Problem 2, Gap before a trial (ms)"]
    refused = refused.save(gap_ms="")
    assert "trial 1" in refused.faults["Part main, Problem 2, Script"]
    assert (refused.fields["network"], refused.fields["script.file:name"]) == ("C>A", "mine.csv")
    assert "Part main, Problem 3, Network" in form("part?name=main").save(nodes=2).faults
    assert list(form("part?name=ask").save(name="Main").faults) == ["Name"]
    assert list(form("part?task=questionnaire").save().faults) == ["Question 1, Question"]
    assert list(form("settings").save({"story.2.name": "Heat"}).faults) == ["Your own variables, Variable A, Name"]
    assert versions(database) == 1


def test_tabs_on_different_parts_and_problems_all_count(form, database):
    draft(database, "devices", **COMPOSED)
    tabs = [
        (form("part?name=warm"), {"blocks": 2}),
        (form("problem?part=main&number=1"), {"strength": 0.7}),
        (form("problem?part=main&number=2"), {"nodes": 2}),
        (form("part?task=break"), {"position": 2}),
        (form("settings"), {"arrange": "up 4"}),
    ]
    moving = form("problems?part=main")
    for number, (page, changes) in enumerate(tabs, 2):
        assert page.save(changes).messages == [f"Saved as version {number}."]
    warm, main, *_ = stored(database)
    assert (warm["blocks"], main["problems"][0]["strength"], main["problems"][1]["nodes"]) == (2, 0.7, 2)
    assert names(database) == ["warm", "main", "break", "ask", "rate"]
    assert "while you were editing" in moving.save(arrange="down 2").faults["Part main, Problems"]


def test_a_new_part_outlasts_the_session(app, admin, form, database):
    draft(database, "exp1")
    page = form("part?task=page")
    admin.delete_cookie("alienminds_session")
    page.save(body="# Hours of work").save(sign_in_name="owner", sign_in_password=PASSWORD)
    assert stored(database)[1]["body"] == "# Hours of work"


def test_conditions_become_a_factor_that_is_crossed_with_another(app, form, database):
    draft(database, "exp2", conditions=TWO)
    second = {"name": "length", "levels.1.name": "short", "levels.1.trials": 2, "levels.2.name": "long"}
    typed = {"factors.1.name": "noise", **{f"factors.2.{key}": value for key, value in second.items()}}
    refused = form("factors").save(typed | {"factors.2.levels.2.alpha": 0.3})
    assert list(refused.faults) == ["Factor 2, Level 2, Mind-reading success (α)"]
    refused.save({"factors.2.levels.2.alpha": ""})
    form("conditions").save({"conditions.3.quota": 7})
    form("factors").save({"factors.1.levels.2.name": "vague"})
    found = {n: (c.task.alpha, c.task.trials, c.options.quota) for n, c in settings_of(database).conditions.items()}
    assert found == {
        "clear-short": (0.9, 2, None),
        "clear-long": (0.9, 10, None),
        "vague-short": (0.6, 2, 7),
        "vague-long": (0.6, 10, None),
    }


def test_levels_that_people_took_cannot_swap_names(app, form, database):
    open_study(database, factors={"noise": TWO})
    Visitor(app)
    swapped = {"factors.1.levels.1.name": "noisy", "factors.1.levels.2.name": "clear"}
    assert "keeps its name" in form("factors").save(swapped).messages[0]


def test_the_form_of_the_most_conditions_can_be_sent(form, database):
    draft(database, "exp2", conditions={f"c{number}": {} for number in range(32)})
    assert form("conditions").save({"conditions.32.blocks": 3}).messages == ["Saved as version 2."]


def test_each_text_of_a_composed_study_is_saved_where_its_readers_get_it(form, database):
    draft(database, "devices", **COMPOSED)
    page = form("texts")
    boxes = {box.get("id") for box in page.page.find_all("textarea")}
    page.save({name: f"DE {words}" for name, words in page.fields.items() if name in boxes})
    warm, main, rate, ask = settings_of(database).conditions["high-no"].parts
    titles = [part.setup.text["block_title"] for part in (warm, main, rate)]
    assert titles == ["DE Practice", "DE A new device", "DE A new mineral"]
    assert (rate.setup.text["start"], ask.task.items[0].options) == ("DE Start", ("DE Yes", "DE No"))


def test_the_other_pages_show_a_composed_study_that_has_since_lost_its_parts(admin, database):
    open_study(database, "devices", trials=0, zapped_trials=1, **COMPOSED)
    simulate(database, "s", 1, "ideal", {}, seed=0)
    edit(database, parts=[], factors={"noise": {"low": {}, "high": {}}, "told": {"yes": {}, "no": {}}})
    shown = {
        "": "How far people got",
        "/recruit": "Preview",
        "/participants": "finished",
        "/participants/1": "Sure?",
        "/participants/1/blocks/2": "Main",
        "/payments": "Payments",
        "/data": "Dataset",
        "/manage": "Part main</b>: removed",
    }
    for page, words in shown.items():
        reply = admin.get(f"/admin/studies/s{page}?data=simulated")
        assert (reply.status_code, words in reply.text) == (200, True), page


@pytest.mark.parametrize("preset", ["backward-blocking", "devices-yoked"])
def test_a_new_part_can_bring_its_presets_conditions(form, database, preset):
    draft(database, "exp1", blocks=1)
    form(f"part?preset={preset}").save(name="added")
    alone, conditions = parse_settings({"preset": preset}).conditions, settings_of(database).conditions
    assert {name: own.parts[1].task.model_dump() for name, own in conditions.items()} == {
        name: own.task.model_dump() for name, own in alone.items()
    }
    assert not form("part?preset=reasoning").page.select("[name=from_the_preset]")


def test_a_presets_factors_change_only_the_new_part():
    taken = {"factors": {"length": {"long": {}, "short": {"trials": 2}}}}
    assert for_one_part(taken, "a") == {"factors": {"length": {"long": {}, "short": {"parts": {"a": {"trials": 2}}}}}}


def test_a_presets_rule_for_pay_is_taken_only_when_it_is_ticked(form, database):
    draft(database, "exp1", blocks=1)
    form("part?preset=coenen").save()
    assert stored(database, "paid_blocks") == "all"
    form("part?preset=coenen").save(from_the_preset="paid_blocks")
    assert stored(database, "paid_blocks") == "one"


def test_editing_a_studys_values_leaves_its_settings_alone():
    settings = parse_settings({"preset": "devices", "problems": PROBLEMS, **COMPOSED})
    before, values = repr(settings.values()), settings.values()
    for inner in (
        values["problems"][0],
        values["parts"][0],
        values["factors"]["noise"],
        values["conditions"]["low-no"],
    ):
        inner.clear()
    assert repr(settings.values()) == before


def test_a_large_studys_conditions_are_timed_on_request(form, database, monkeypatch):
    monkeypatch.setattr(timeline, "_MOST_SEGMENTS_TIMED", 1)
    draft(database, "exp1", conditions={"short": {"blocks": 1}, "long": {}})
    assert "Estimate each condition's time" in form("settings").page.get_text()
    assert "By condition: short" in form("settings?by_condition=1").page.get_text()
