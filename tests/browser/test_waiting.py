"""What a researcher sees while a download, a report or a plan is made."""

import json
import re

import pytest
from playwright.sync_api import expect

from alienminds.collection.enrol import Arrival, enrol
from alienminds.simulation.simulate import simulate
from alienminds.studies.recruits import Recruit
from tests.browser.player import PHONE, assert_accessible
from tests.browser.test_dashboard import click, downloaded, sign_in
from tests.faults.test_durability import until
from tests.support.helpers import open_study, sql, tables_in


@pytest.fixture
def server(sqlite, fork_server, request):
    """Jobs that must be seen to start and stop are spawned by the server itself."""
    return fork_server(forks_jobs=getattr(request, "param", None) != "spawning")


@pytest.fixture
def dashboard(sqlite, server, new_page):
    open_study(sqlite)
    simulate(sqlite, "s", 6, "ideal", {}, seed=0)

    def open_page(path, **device):
        sign_in(page := new_page(**device), server)
        page.set_default_timeout(90_000)
        page.goto(f"{server.url}/admin{path}")
        return page

    return open_page


def test_a_download_shows_its_stage_and_starts_once(dashboard):
    page, held = dashboard("/studies/s/data?data=simulated", **PHONE), []
    stage = {"label": "Exporting participants", "done": 1200, "total": 5000}
    page.route("**/progress?*", lambda route: route.fulfill(body=json.dumps(stage)))
    page.route("**/dataset.zip?*", lambda route: held.append(route))
    page.get_by_role("link", name="Dataset (zip)").dblclick()
    expect(page.get_by_role("status")).to_have_text("Exporting participants")
    expect(page.get_by_text("1,200 of 5,000")).to_be_visible()
    assert page.get_by_role("progressbar").evaluate("bar => bar.position") == 0.24
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 100_000; }")
    stage["done"] = 3100
    expect(page.get_by_text("3,100 of 5,000, about 2 minutes left")).to_be_visible()
    assert_accessible(page)
    assert len(held) == 1
    with page.expect_download() as download:
        held[0].continue_()
    assert download.value.suggested_filename == "s-simulated-dataset.zip"
    assert len(tables_in(download.value.path())["participants"]) == 6
    expect(page.get_by_role("status")).to_have_text("s-simulated-dataset.zip is ready.")
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_a_failure_is_explained_in_place(dashboard):
    page = dashboard("/plan")
    page.get_by_label("Participants in each condition").fill("1")
    click(page, "Simulate")
    expect(page.get_by_role("alert")).to_contain_text("6 to 2,000", timeout=90_000)

    page.goto(page.url.replace("/plan", "/studies/s/data"))
    page.route("**/dataset.zip?*", lambda route: route.abort(), times=1)
    click(page, "Dataset (zip)")
    expect(page.get_by_role("alert")).to_contain_text("connection to the server was lost")
    page.context.clear_cookies()
    click(page, "Dataset (zip)")
    expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.parametrize("server", ["spawning"], indirect=True)
@pytest.mark.parametrize("leaves", [False, True])
def test_a_plan_stops_when_it_is_cancelled_or_left(dashboard, server, leaves):
    page = dashboard("/plan?design=preset:exp3&participants=2000&later=1", **PHONE)
    until(lambda: server.jobs())
    if leaves:
        page.goto(f"{server.url}/admin/")
    else:
        expect(page.get_by_role("status")).to_have_text(re.compile("^(?!Starting|Waiting)."), timeout=30_000)
        click(page, "Cancel")
        expect(page.get_by_role("status")).to_contain_text("Cancelled")
        assert_accessible(page)
    until(lambda: not server.jobs(), seconds=10)
    if not leaves:
        click(page, "Start again")
        until(lambda: server.jobs())


def test_a_slow_form_is_posted_once_and_its_result_or_refusal_is_shown_in_place(dashboard):
    page, held = dashboard("/"), []
    form = '<form data-slow method="post" action="slow"><button name="as" value="page">Go</button></form>'

    def with_form(route):
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("</main>", f'{form}<div id="result"></div></main>'))

    def submit():
        with page.expect_request("**/slow"):
            page.get_by_role("button", name="Go").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
        page.get_by_role("button", name="Go").click()
        (route,) = held
        assert 'name="as"' in route.request.post_data
        return held.pop()

    page.route("**/admin/", with_form)
    page.route("**/slow", lambda route: held.append(route))
    page.reload()
    submit().fulfill(status=422, body='<main><p>Upload a file.</p><p class="message error">Row 3 is short.</p></main>')
    expect(page.get_by_role("alert")).to_have_text("Row 3 is short.")
    submit().fulfill(body='<div id="result"><h2>Fitted</h2></div>')
    expect(page.get_by_role("heading", name="Fitted")).to_be_visible()
    with page.expect_download() as download:
        submit().fulfill(body="{}", headers={"Content-Disposition": "attachment; filename=fit.json"})
    assert download.value.suggested_filename == "fit.json"


def test_a_study_that_cannot_be_opened_is_erased_from_and_deleted(dashboard, sqlite):
    open_study(sqlite, slug="old")
    enrol(sqlite, "old", Arrival(recruit=Recruit("sona", "4242")))
    sql(sqlite, "UPDATE versions SET settings = json_set(settings, '$.task', 'coins') WHERE study_id = 2")
    page = dashboard("/")
    click(page, "old")
    expect(page.get_by_role("alert")).to_contain_text("the task 'coins'")
    assert_accessible(page)
    page.get_by_label("Type 7 to confirm").fill("7")
    click(page, "Erase")
    expect(page.get_by_text("Nobody was found.")).to_be_visible()
    page.get_by_label("Type old to confirm").fill("old")
    click(page, "Delete the study")
    expect(page.get_by_role("status")).to_contain_text("deleted")
    assert sql(sqlite, "SELECT slug FROM studies") == [("s",)]


def test_reports_and_downloads_need_no_script(dashboard):
    page = dashboard("/studies/s/report?data=simulated&later=1", java_script_enabled=False)
    click(page, "Show the results")
    expect(page.locator("figure").first).to_be_visible()
    assert json.loads(downloaded(page, "Download as JSON").read_bytes())["participants"] == 6
