"""GET and POST /s/<slug>: who gets in, as whom, and in which condition."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest

from alienminds.collection.participants import exclude
from alienminds.collection.studies import create_study, set_state
from alienminds.studies.text import SAMPLE_CONSENT
from tests.support.helpers import edit, exported, open_study, sql
from tests.support.visitor import Visitor, arrive, query_of

PID = "5f8a1c2b3d4e5f6a7b8c9d0e"
PROLIFIC = f"?PROLIFIC_PID={PID}&STUDY_ID=60aa00000000000000000001&SESSION_ID=61bb00000000000000000002"
SONA_URL = "https://school.example/webstudy_credit.aspx?experiment_id=7&credit_token=abc&survey_code=XXXX"
TWO = {"easy": {"alpha": 0.9}, "hard": {"alpha": 0.6}}


def count(database):
    return sql(database, "SELECT count(*) FROM participants")[0][0]


def test_a_link_preview_creates_nobody(client, database):
    open_study(database, quota=1)
    for query in ("", PROLIFIC):
        assert client.get(f"/s/s{query}").status_code == client.head(f"/s/s{query}").status_code == 200
    assert count(database) == 0


def test_a_repeated_consent_enrols_one_person(app, database):
    open_study(database)
    urls = {arrive(app.test_client(), token="t" * 24).json["url"] for _ in range(2)}
    assert (len(urls), count(database)) == (1, 1)


def test_a_finisher_cannot_replay_and_sees_the_code_only_in_their_own_browser(app, database):
    open_study(database)
    visitor = Visitor(app, "?survey_code=4711").play()
    code = visitor.state["end"]["code"]
    assert code in visitor.client.get("/s/s?survey_code=4711", follow_redirects=True).text
    assert arrive(visitor.client).json["url"] == visitor.url
    stranger = app.test_client().get("/s/s?survey_code=4711", follow_redirects=True)
    assert "already taken part" in stranger.text
    assert code not in stranger.text
    assert arrive(app.test_client(), "?survey_code=4711").status_code == 409
    assert count(database) == 1


@pytest.mark.parametrize(("query", "statuses"), [(PROLIFIC, [200] * 4), ("?survey_code=4711", [200, 409, 409, 409])])
def test_starting_twice_at_once_makes_one_participant(app, database, query, statuses):
    open_study(database)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: arrive(app.test_client(), query), range(4)))
    assert (sorted(reply.status_code for reply in replies), count(database)) == (statuses, 1)


def test_an_id_resumes_elsewhere_only_with_its_session_or_an_admins_link(app, admin, database):
    open_study(database)
    visitor = Visitor(app, PROLIFIC)
    assert app.test_client().get(f"/s/s{PROLIFIC}").location == visitor.url
    for query in (f"?PROLIFIC_PID={PID.upper()}", PROLIFIC.replace("61bb", "62bb")):
        assert "already started" in app.test_client().get(f"/s/s{query}").text
    assert visitor.url not in admin.get("/admin/studies/s/participants/1").text
    assert visitor.url in admin.post("/admin/studies/s/participants/1/resume").text


def test_two_studies_in_one_browser_stay_apart(app, client, database):
    for slug in "ab":
        open_study(database, slug=slug)
    first, second = Visitor(app, slug="a", client=client).answer(), Visitor(app, slug="b", client=client)
    assert (client.get("/s/a").location, client.get("/s/b").location) == (first.url, second.url)
    assert (first.post().json["next"], second.post().json["next"]) == (1, 0)


@pytest.mark.parametrize(
    ("query", "typed"),
    [
        ("?PROLIFIC_PID={{%PROLIFIC_PID%}}&SESSION_ID={{%SESSION_ID%}}", PID),
        ("?PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D", PID),
        ("?PROLIFIC_PID=", PID),
        ("?survey_code=%SURVEY_CODE%", "007"),
        ("?survey_code=XXXX", "007"),
        ("?participantId=participantId", "A1B2C3"),
    ],
)
def test_a_placeholder_is_never_an_identity(app, client, database, query, typed):
    open_study(database)
    assert 'name="typed_id"' in client.get(f"/s/s{query}").text
    for bad in ("", "me@example.org", "=1+1"):
        assert "does not look like" in arrive(client, query, typed_id=bad).json["error"]
    visitor = Visitor(app, query, client=client, typed_id=f" {typed} ")
    set_state(database, "test", "s", "paused")
    assert 'name="typed_id"' in client.get(f"/s/s{query}").text
    assert arrive(client, query, typed_id=typed).json["url"] == visitor.url
    assert sql(database, "SELECT recruiter_id FROM participants") == [(typed,)]


def test_forty_people_on_one_computer_each_start_fresh(app, admin, client, database):
    open_study(database)
    lab = re.search(r"/s/s/lab/([^\"]+)", admin.get("/admin/studies/s/recruit").text)[1]
    queries = [f"?survey_code={100 + i}" for i in range(20)] + [f"?pass={lab}"] * 20
    assert len({Visitor(app, query, client=client).answer().url for query in queries}) == 40
    assert Counter(row["source"] for row in exported(database)["participants"]) == {"sona": 20, "lab": 20}


def test_previews_touch_no_quota_balance_or_default_export(app, admin, database):
    open_study(database, quota=1, conditions=TWO)
    preview = query_of(admin.get("/admin/studies/s/preview?condition=hard").location)
    for _ in range(3):
        Visitor(app, preview)
    assert [arrive(app.test_client()).status_code for _ in range(3)] == [200, 200, 409]
    assert sorted(row["condition"] for row in exported(database)["participants"]) == ["easy", "hard"]
    assert [row["condition"] for row in exported(database, data="preview")["participants"]] == ["hard"] * 3
    open_study(database, slug="other")
    assert arrive(app.test_client(), preview, slug="other").status_code == 403
    assert arrive(app.test_client(), preview[:-3]).status_code == 403


def test_a_preview_jumps_to_any_phase_of_a_draft(app, admin, database):
    create_study(database, "test", "s", {"preset": "exp2", "blocks": 1})
    phases = re.findall(r'<option value="([^"]+)"', admin.get("/admin/studies/s/recruit").text)[1:]
    reached = [Visitor(app, query_of(admin.get(f"/admin/studies/s/preview?phase={p}").location)) for p in phases]
    assert [visitor.step["step"] for visitor in reached[:-1]] == [
        *("guide.meet", "check.direction", "b1.start", "b1.t1", "b1.first"),
        *("b1.zap11", "b1.t11", "b1.final", "b1.feedback", "survey"),
    ]
    assert reached[-1].state["end"]["outcome"] == "finished"


def test_a_crowd_fills_the_quotas_exactly(app, database):
    open_study(database, conditions={"small": {"quota": 4}, "large": {"quota": 8}})
    with ThreadPoolExecutor(8) as pool:
        statuses = Counter(pool.map(lambda _: arrive(app.test_client()).status_code, range(20)))
    assert statuses == {200: 12, 409: 8}
    assigned = [name for (name,) in sql(database, "SELECT condition FROM participants ORDER BY id")]
    assert (Counter(assigned[:6]), Counter(assigned)) == ({"small": 2, "large": 4}, {"small": 4, "large": 8})
    assert "all the participants it needs" in app.test_client().get("/s/s").text


def test_dropouts_and_exclusions_free_places_and_a_returner_is_over_quota(app, database):
    open_study(database, quota=2)
    late, early = Visitor(app).play("b1.t2"), Visitor(app).play("b1.t2")
    assert arrive(app.test_client()).status_code == 409
    sql(database, "UPDATE participants SET last_seen_at = last_seen_at - 31 * 60")
    Visitor(app).play()
    early.play()
    late.play()
    assert arrive(app.test_client()).status_code == 409
    for participant in (1, 3):
        exclude(database, "test", "s", participant, "A reason", pay=True)
    assert arrive(app.test_client()).status_code == 200
    rows = [(row["status"], row["over_quota"], row["excluded"]) for row in exported(database)["participants"]]
    assert rows == [("finished", "1", "1"), ("finished", "0", "0"), ("finished", "0", "1"), ("active", "0", "0")]


def test_only_an_open_study_admits_real_people(admin, client, database):
    create_study(database, "test", "s", {"preset": "exp1"})
    assert "sample consent" in admin.post("/admin/studies/s/state/open", follow_redirects=True).text
    assert arrive(client).status_code == 409
    edit(database, consent=SAMPLE_CONSENT.replace("sample ", ""))
    assert "sample consent" in admin.post("/admin/studies/s/state/open", follow_redirects=True).text
    edit(database, consent="Ours.")
    for state, status in [("open", 200), ("paused", 409), ("closed", 409)]:
        set_state(database, "test", "s", state)
        assert arrive(admin.application.test_client()).status_code == status


def test_nobody_agrees_to_a_form_that_they_did_not_read(client, database):
    open_study(database)
    edit(database, consent="A new form.")
    assert "read it again" in arrive(client, version=1).json["error"]
    edit(database, blocks=3)
    assert arrive(client, version=2).status_code == 200


def test_people_from_chosen_earlier_studies_are_refused(app, database):
    open_study(database, slug="first")
    Visitor(app, PROLIFIC, slug="first")
    by_link = Visitor(app, slug="first")
    open_study(database, exclude_studies="first")
    assert "related study" in arrive(app.test_client(), f"?PROLIFIC_PID={PID}").json["error"]
    assert "related study" in by_link.client.get("/s/s").text
    assert arrive(app.test_client(), "?PROLIFIC_PID=someoneelse").status_code == 200


def test_each_service_gets_its_own_way_back(app, client, database):
    codes = {"prolific_code": "DONE1", "prolific_no_consent_code": "NO1", "prolific_screened_out_code": "OUT1"}
    urls = {
        "sona_url": SONA_URL,
        "connect_url": "https://c.example/done",
        "connect_screened_out_url": "https://c.example/out",
    }
    open_study(database, pretest_tries=1, connect_parameter="who", **codes, **urls)
    prolific = "https://app.prolific.com/submissions/complete?cc="
    for query, finished, screened_out in [
        ("?PROLIFIC_PID=p{}", f"{prolific}DONE1", f"{prolific}OUT1"),
        ("?survey_code=0{}7", SONA_URL.replace("XXXX", "007"), "https://school.example/"),
        ("?who=C{}&assignmentId=a&projectId=p", "https://c.example/done", "https://c.example/out"),
    ]:
        assert Visitor(app, query.format(0)).play().state["end"]["url"] == finished
        assert Visitor(app, query.format(1)).play("check.direction").answer("a").state["end"]["url"] == screened_out
    consent = client.get("/s/s?PROLIFIC_PID=p9").text
    declined = client.get(unescape(re.search(r'href="([^"]*declined[^"]*)"', consent)[1])).text
    assert f"{prolific}NO1" in declined
    assert "DONE1" not in consent + declined
    assert count(database) == 6
