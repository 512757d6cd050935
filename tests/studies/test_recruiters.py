"""A recruiter from outside: what installing it, using it and removing it do to a study."""

import json
import re
import zipfile
from pathlib import Path
from typing import ClassVar

import pytest
from bs4 import BeautifulSoup

import alienminds
from alienminds import api
from alienminds.collection.standard_texts import take_latest_texts
from alienminds.errors import Invalid
from alienminds.registry import PluginError
from alienminds.reporting.exports.downloads import write_download
from alienminds.store import studies
from alienminds.studies.recruiters import (
    RECRUITERS,
    Exit,
    Parameter,
    Recruiter,
    admission_switch,
    recruiter_setting,
)
from alienminds.studies.settings import parse_settings
from alienminds.studies.text import TEXT
from tests.support.form import Form
from tests.support.helpers import edit, open_study
from tests.support.visitor import Visitor, arrive

PAGES = "/admin/studies/s"
SECRET = "key-for-credit"
SETTINGS = {"admit_panel": True, "panel_key": SECRET, "panel_parameter": "member"}


class Panel(Recruiter):
    name = "panel"
    label = "The Panel"
    text: ClassVar = {"leave_panel": "Please hand the job back."}
    id_pattern = "M[0-9]+"
    recruit_template = "<p>The key is {{ settings.panel_key }}.</p>"

    admit_panel: bool = admission_switch("Admit from the Panel", "People whose link has a member's number.")
    panel_key: str = recruiter_setting("", "Key", "It grants credit.", secret=True)
    panel_parameter: Parameter = recruiter_setting("who", "ID parameter", "It carries the member's number.")

    def entry_query(self):
        return f"?{self.panel_parameter}=[MEMBER]"

    def way_back(self, outcome, recruiter_id):
        return Exit(url=f"https://panel.example/{self.panel_key}/{recruiter_id}") if outcome == "finished" else Exit()

    @classmethod
    def list_text(cls, kind, payments):
        return "member;amount\n" + "".join(f"{each.id};{each.amount}\n" for each in payments)


class Installer:
    """Plugins change only between two starts of the server, so each change also drops the parsed versions."""

    def install(self):
        api.add_recruiter(Panel)
        RECRUITERS._providers[Panel.name] = "the package alienminds-panel"
        studies._versions.clear()

    def remove(self):
        if Panel.name in RECRUITERS:
            RECRUITERS.remove(Panel.name)
        studies._versions.clear()


@pytest.fixture
def panel():
    installer = Installer()
    yield installer
    installer.remove()


def latest(database):
    with database.read() as connection:
        return studies.find_study(connection, "s")


def text_of(reply):
    assert reply.status_code == 200
    return " ".join(BeautifulSoup(reply.text, "html.parser").get_text().split())


def everything_exported(database, admin, folder):
    write_download(database.url, "s", "real", "dataset.zip", folder / "dataset.zip")
    with zipfile.ZipFile(folder / "dataset.zip") as files:
        return admin.get(f"{PAGES}/study.toml").text + "".join(files.read(name).decode() for name in files.namelist())


def approval_list(admin):
    page = admin.post(f"{PAGES}/payments", data={"source": "panel", "kind": "approval"}, follow_redirects=True)
    return page, BeautifulSoup(page.text, "html.parser").textarea.get_text()


def test_installing_a_recruiter_changes_no_study(database, app, admin, panel):
    open_study(database, admit_link=False, admit_sona=False, admit_connect=False)
    before = latest(database).settings
    panel.install()
    after = latest(database).settings
    assert (after.stored(), after.exported(), after.newer_texts) == (before.stored(), before.exported(), {})
    assert "Your Prolific ID" in text_of(app.test_client().get("/s/s?who=M1"))
    assert "Nothing had changed." in Form(admin, f"{PAGES}/settings").save().messages
    edit(database, quota=5)
    assert "panel" not in json.dumps(latest(database).version.stored)
    assert "panel" not in json.dumps(parse_settings({"preset": "exp1"}).stored())


def test_a_recruiter_brings_its_settings_link_texts_and_lists(database, app, admin, reader, panel, tmp_path):
    open_study(database)
    panel.install()
    assert "The Panel Switch on Switched off" in text_of(admin.get(f"{PAGES}/recruit")).replace("PanelS", "Panel S")
    form = Form(admin, f"{PAGES}/settings").save(admit_panel="true")
    assert form.page.select_one("#group-panel h2").get_text() == "The Panel"
    assert form.save(panel_parameter="survey_code").status == 422
    form.save(panel_key=SECRET)

    assert "/s/s?who=[MEMBER]" in admin.get(f"{PAGES}/recruit").text
    assert f"The key is {SECRET}." in text_of(admin.get(f"{PAGES}/recruit"))
    assert SECRET not in reader.get(f"{PAGES}/recruit").text + reader.get(f"{PAGES}/settings").text
    assert "Please hand the job back." in text_of(app.test_client().get("/s/s/declined?who=M2"))
    end = Visitor(app, "?who=M1").play().state["end"]
    assert (end["url"], end["service"]) == (f"https://panel.example/{SECRET}/M1", "The Panel")
    assert approval_list(admin)[1] == "member;amount\nM1;0.00\n"
    exported = everything_exported(database, admin, tmp_path)
    assert "panel_parameter" in exported
    assert SECRET not in exported


def test_a_study_outlasts_its_recruiter(database, app, admin, panel, tmp_path, monkeypatch):
    panel.install()
    own_text = {"text": {"leave_panel": "Give it back."}}
    open_study(database, **SETTINGS, **own_text, conditions={"a": own_text})
    Visitor(app, "?member=M1").play()
    under_way = Visitor(app, "?member=M2")
    panel.remove()

    for page in ("recruit", "payments"):
        assert "Install the package alienminds-panel." in text_of(admin.get(f"{PAGES}/{page}"))
    assert re.search(r"panel .*M1", text_of(admin.get(f"{PAGES}/participants")))
    assert arrive(app.test_client(), "?member=M3").json["error"] == TEXT["way_closed"]
    assert under_way.client.get("/s/s?member=M2").location == under_way.url
    assert len(under_way.play().state["end"]["code"]) == 8
    page, listed = approval_list(admin)
    assert listed == "M1\nM2\n"
    assert "Install the package alienminds-panel." in text_of(page)

    assert "Saved as version 2." in Form(admin, f"{PAGES}/settings").save(quota=9).messages
    monkeypatch.setitem(TEXT, "next", "Go on")
    assert take_latest_texts(database, "test", "s") == 3
    file = admin.get(f"{PAGES}/study.toml").text.replace("quota = 9", "quota = 8")
    assert "Saved as version 4." in Form(admin, f"{PAGES}/manage").save(file=("s.toml", file)).messages
    assert SECRET not in everything_exported(database, admin, tmp_path) + admin.get(f"{PAGES}/settings").text
    assert admin.post("/admin/new", data={"start": "clone", "original": "s", "slug": "copy"}).status_code == 302

    panel.install()
    assert SETTINGS.items() <= latest(database).settings.values().items()
    assert Visitor(app, "?member=M3").play().state["end"]["url"] == f"https://panel.example/{SECRET}/M3"


def test_a_switch_that_nothing_has_is_refused():
    with pytest.raises(Invalid, match="did you mean admit_prolific"):
        parse_settings({"preset": "exp1", "admit_prolfic": False})


@pytest.mark.parametrize(
    ("name", "key", "reason"),
    [
        ("crowd", "key", "must start with crowd_"),
        ("bonus", "bonus_key", "bonus_per_point"),
        ("A b", "x", "small"),
        ("lab", "lab_key", "something else"),
        ("crowd", "crowd_key", "Declare admit_crowd"),
    ],
)
def test_a_recruiter_whose_keys_could_be_mistaken_is_refused(name, key, reason):
    members = {"name": name, "label": "L", "__annotations__": {f"admit_{name}": bool, key: str}, "__module__": __name__}
    with pytest.raises(PluginError, match=reason):
        type("Mistaken", (Recruiter,), members)


def test_only_the_plugins_name_a_service():
    package = Path(alienminds.__file__).parent
    files = [*package.rglob("*.py"), *(package.parents[1] / "templates").rglob("*.html")]
    names = re.compile(r"(?i:prolific|\bsona|cloudresearch)|(?<!engine, )\"connect\"|\bConnect\b")
    core = [file for file in files if not file.is_relative_to(package / "plugins")]
    assert [file.name for file in core if names.search(file.read_text())] == []
