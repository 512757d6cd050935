"""The Texts form, and the standard texts that each version keeps."""

import json
import zipfile

import pytest
from bs4 import BeautifulSoup

from alienminds.collection.standard_texts import record_texts
from alienminds.collection.studies import demo_study
from alienminds.reporting.exports.downloads import write_download
from alienminds.store.schema import versions
from alienminds.store.studies import find_study
from alienminds.studies.settings import parse_settings
from alienminds.studies.text import TEXT
from alienminds.web.admin.texts.entries import Scope
from tests.support.commands import results
from tests.support.form import Form
from tests.support.helpers import edit, open_study, sql
from tests.support.visitor import Visitor

TEXTS = "/admin/studies/s/texts"


def boxes(admin, url=TEXTS):
    page = BeautifulSoup(admin.get(url).text, "html.parser")
    return {box["name"]: box.text for box in page.select("textarea")}


def read_by(visitor):
    """The texts and the instructions on a participant's page."""
    config = json.loads(BeautifulSoup(visitor.client.get(visitor.url).text, "html.parser").select_one("#config").text)
    return config["text"] | {"instructions": " ".join(page["html"] for page in config["guide"])}


def latest(database, slug="s"):
    with database.read() as connection:
        return find_study(connection, slug).version


def exported_versions(database, folder):
    write_download(database.url, "s", "real", "dataset.zip", path := folder / "dataset.zip")
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder / "export")
    return json.loads((folder / "export/settings.json").read_text())["versions"]


def test_saving_the_form_untouched_changes_nothing(admin, database):
    open_study(database, "devices-yoked", text={"next": "Weiter", "guide_plan": "Wählen Sie."})
    for url in (TEXTS, f"{TEXTS}?condition=active", f"{TEXTS}?condition=yoked"):
        assert admin.post(url, data={"version": 1} | boxes(admin, url)).status_code == 302
    assert latest(database).number == 1


def test_rewording_every_box_keeps_each_conditions_meaning(admin, database):
    open_study(database, "devices-yoked", history=True)
    admin.post(TEXTS, data={"version": 1} | {name: f"DE {words}" for name, words in boxes(admin).items()})
    edit(database, nodes=4)
    active, yoked = (design.text for design in latest(database).settings.conditions.values())
    assert "DE Choose a test for each of **12 trials**" in active["guide_plan"]
    assert "DE Watch **12 trials** in which an earlier participant" in yoked["guide_plan"]
    assert ("Choose" in yoked["guide_plan"], "DE A list keeps" in yoked["guide_plan"]) == (False, True)
    assert yoked["guide_meet"].startswith("DE # Meet the devices\n\nYou will see devices with 4 lights")


def test_a_conditions_page_shows_and_saves_its_own_words(app, admin, database):
    open_study(database, conditions={"sure": {"alpha": 1}, "noisy": {"quota": 0}}, text={"next": "Weiter"})
    sure, noisy = (" ".join(boxes(admin, f"{TEXTS}?condition={name}").values()) for name in ("sure", "noisy"))
    assert ["never fails" in sure, "most of the time" in sure, "Weiter" in sure] == [True, False, True]
    assert ["never fails" in noisy, "most of the time" in noisy] == [False, True]
    form = {"conditions.sure.text.guide_slips__always": "Immer.", "conditions.sure.text.next": ""}
    admin.post(f"{TEXTS}?condition=sure", data={"version": 1} | form)
    read = read_by(Visitor(app))
    assert ("<p>Immer.</p>" in read["instructions"], read["next"]) == (True, "Weiter")
    assert "most of the time" not in json.dumps(read)


def test_an_unknown_placeholder_comes_back_with_the_typing(admin, database):
    open_study(database)
    reply = admin.post(TEXTS, data={"version": 1, "text.trial_count": "Runde {Total}", "text.next": "Weiter"})
    assert reply.status_code == 422
    assert all(words in reply.text for words in ("did you mean {total}?", ">Runde {Total}<", ">Weiter<"))


def test_a_settings_edit_that_would_make_a_text_untrue_is_refused(admin, database):
    open_study(database, "devices", text={"guide_meet": "You will see three lamps."})
    reply = admin.post("/admin/studies/s/settings", data={"version": 1, "nodes": 4})
    assert (reply.status_code, "leaves out {nodes}" in reply.text, latest(database).number) == (422, True, 1)


def test_a_later_release_rewords_no_study_until_its_texts_are_taken(
    app, admin, reader, database, monkeypatch, tmp_path
):
    open_study(database, text={"back": "Zurück"})
    monkeypatch.setitem(TEXT, "next", "Go on")
    monkeypatch.setitem(TEXT, "added_later", "New")
    edit(database, quota=50)
    early = Visitor(app).play()
    assert [read_by(early)[key] for key in ("next", "back", "added_later")] == ["Next", "Zurück", "New"]

    admin.post("/admin/new", data={"slug": "cloned", "start": "clone", "original": "s"})
    assert [latest(database, "cloned").settings.base.text[key] for key in ("next", "back")] == ["Go on", "Zurück"]

    compared = BeautifulSoup(admin.get(TEXTS).text, "html.parser").select("td")
    assert [cell.text for cell in compared] == ["Next", "Go on"]
    assert reader.post(TEXTS, data={"take_latest": ""}).status_code == 403
    for _ in range(2):
        assert admin.post(TEXTS, data={"take_latest": ""}).status_code == 302
    assert (read_by(early)["next"], read_by(Visitor(app))["next"], latest(database).number) == ("Next", "Go on", 3)

    recorded = exported_versions(database, tmp_path)
    assert [version["shown_text"]["default"]["next"] for version in recorded] == ["Next", "Next", "Go on"]
    assert "There are **2 groups**" in recorded[0]["shown_text"]["default"]["guide_choose"]
    (design,) = results(f"analyze {tmp_path / 'export'}")["designs"]
    assert "Reworded texts: back" in design["departures"]


@pytest.fixture
def unrecorded(database):
    """A study whose latest version is as releases stored them before versions held standard texts."""
    study = open_study(database)
    stored = study.settings.values() | {"text": {"guide_slips": "Meistens."}}
    with database.write() as connection:
        connection.execute(versions.insert().values(study_id=study.id, number=2, settings=stored, created_at=0))


def test_newcomers_to_an_older_study_get_a_version_with_its_texts_on_record(app, database, unrecorded, tmp_path):
    first, second = Visitor(app), Visitor(app)
    assert "tries each of them" in read_by(first)["instructions"]
    assert "<p>Meistens.</p>" in read_by(second)["instructions"]
    assert sql(database, "SELECT number FROM participants JOIN versions ON versions.id = version_id") == [(3,), (3,)]
    _, old, new = exported_versions(database, tmp_path)
    assert (old["shown_text"], old["settings"]["text"]) == (None, {"guide_slips": "Meistens."})
    assert new["shown_text"]["default"]["guide_slips"] == "Meistens."


def test_a_demonstration_shows_the_installed_releases_texts(database, monkeypatch):
    demo = demo_study(database, "exp1", short=True)
    monkeypatch.setitem(TEXT, "next", "Go on")
    record_texts(database, demo)
    assert latest(database, demo.slug).settings.base.text["next"] == "Go on"


def test_an_edit_goes_through_once_the_texts_in_doubt_are_ticked(admin, database):
    conditions = {"one": {}, "two": {"text": {"guide_plan": "Viel Glück!"}}}
    open_study(database, "exp2", text={"guide_plan": "Viel Spaß!"}, conditions=conditions)
    paths = ["text.guide_plan__aliens", "conditions.two.text.guide_plan__aliens"]
    form = Form(admin, "/admin/studies/s/settings").save(confidence="true")
    assert [tick["value"] for tick in form.page.select("[name=text_checked]")] == paths
    form = form.save(text_checked=paths[:1])
    assert list(form.faults) == ["Condition two, The text guide_plan__aliens"]
    form = form.save(text_checked=paths, blocks="many")
    assert (list(form.faults), latest(database).number) == (["Blocks"], 1)
    form = form.save(blocks="8")
    assert (form.messages, form.page.select("[name=text_checked]")) == (["Saved as version 2."], [])
    designs = latest(database).settings.conditions.values()
    assert [(d.task.confidence, d.text["guide_plan"]) for d in designs] == [(True, "Viel Spaß!"), (True, "Viel Glück!")]


def test_a_study_of_devices_is_not_offered_the_aliens_story(admin, database):
    open_study(database, "devices")
    words = " ".join(boxes(admin).values()).replace("{zapped_trials}", "").replace("{alien}", "").lower()
    assert ("zap" in words, "alien" in words, "switch on" in words) == (False, False, True)
    edit(database, conditions={"lights": {}, "minds": {"mechanism": "copy", "tests": "one"}})
    assert "mind zapper" in boxes(admin)["text.guide_zapper_each__aliens"]


@pytest.mark.parametrize("preset", ["rates", "exp1", "devices"])
def test_a_shared_text_can_be_replaced_in_any_study_but_is_listed_only_where_it_is_shown(preset):
    assert ("text.last_trial" in Scope(parse_settings({"preset": preset})).entries) == (preset == "devices")
    assert parse_settings({"preset": preset, "text": {"last_trial": "Zuletzt"}}).base.text["last_trial"] == "Zuletzt"
