"""The live page, the participant list, quality flags and the replay."""

import csv
import re

import pytest

from alienminds.collection.studies import create_study, set_state
from alienminds.reporting.dashboard.overview import overview
from alienminds.reporting.exports.psychds import data_file, write_folder
from alienminds.simulation.simulate import simulate
from alienminds.store.studies import find_study
from tests.collection.test_payments import PEOPLE, facts, finish
from tests.support.cases import first_on_both_databases
from tests.support.helpers import edit, exported, open_study, plan_of, sql
from tests.support.visitor import Visitor

pytestmark = pytest.mark.long


def found(client, query):
    return re.findall(r">Participant (\d+)<", client.get(f"{PEOPLE}?{query}").text)


def test_the_live_figures(app, admin, database):
    study = open_study(database, pretest_tries=1)
    for name, right in [("a", 6), ("b", 3), ("excluded", 0)]:
        finish(app, database, name, right)
    admin.post("/admin/studies/s/participants/3/exclude", data={"reason": "Why", "pay": "yes"})
    for step in ("guide.meet", "b1.t1", "b2.t1", "survey"):
        Visitor(app).play(step)
    Visitor(app).play("check.direction").answer("a").log("error", message="<b>Oops</b>")
    sql(database, "UPDATE participants SET started_at = last_seen_at - 600 * id WHERE id <= 2")
    sql(
        database,
        "UPDATE participants SET started_at = started_at - 7200, last_seen_at = last_seen_at - 7200 WHERE id = 4",
    )
    with database.read() as connection:
        live = overview(connection, study, "real")
    assert live.by_source == {"prolific": 3, "link": 5}
    assert live.by_standing == {"finished": 3, "under way": 3, "dropped out": 1, "screened out": 1}
    assert live.by_hour[-3:] == [1, 0, 7]
    assert list(live.funnel.values()) == [8, 7, 6, 5, 4, 3]
    assert (live.slots, live.median_minutes) == ({"default": 5}, pytest.approx(15))
    ideal = [float(b["ideal_accuracy"]) for b in exported(database)["blocks"] if b["participant"] in ("1", "2")]
    assert list(live.accuracy.values()) == pytest.approx([0.75, 0.5, sum(ideal) / 4])
    assert "&lt;b&gt;Oops" in admin.get("/admin/studies/s").text


def test_search_and_what_a_read_only_account_sees(app, admin, reader, database):
    open_study(database)
    code = Visitor(app).play("survey").answer({"comments": "Personal"}).state["end"]["code"]
    Visitor(app, "?PROLIFIC_PID=abc_123")

    queries = ["", f"q={code.lower()}", "q=C_12", "q=%25", "q=%00", "only=finished", "q=prolific&only=finished"]
    assert [found(admin, query) for query in queries] == [["2", "1"], ["1"], ["2"], [], ["2", "1"], ["1"], []]
    assert found(reader, "q=abc_123") == []
    pages = "".join(reader.get(f"/admin/studies/s/participants{path}").text for path in ("", "/1", "/2"))
    assert not re.search(f"abc_123|Personal|{code}", pages)


def test_flags_give_evidence_and_never_punish_accuracy(app, admin, database):
    open_study(database, trials=4)
    careless = Visitor(app).play("check.direction").answer("a").answer("a").answer("a").play("b1.t2")
    away_at = careless.step["seq"]
    careless.play(rt_ms=90, input="script")
    for kind, detail in [("left", {}), ("returned", {"ms": 75_000})]:  # Late, as from an outbox.
        careless.log(kind, away_at, **detail)
    page = admin.get("/admin/studies/s/participants/1").text
    for evidence in (
        "7 of 8 answers took under 250 ms",
        "8 of 8 answers were",
        "75 s",
        "3 wrong answers",
        "from a script",
    ):
        assert evidence in page
    row = exported(database)["participants"][0]
    assert (row["flags"], row["status"], row["excluded"]) == (
        "fast one_button quick away pretest scripted",
        "finished",
        "0",
    )

    open_study(database, slug="short", blocks=1, trials=8)
    perfect = Visitor(app, slug="short")
    (truth,) = plan_of(database, 2)["networks"]
    sql(database, "UPDATE participants SET started_at = started_at - 60")
    perfect.play(answers=lambda step: truth if step["kind"] == "choice" else None)
    row = exported(database, "short")["participants"][0]
    assert (row["accuracy"], row["flags"]) == ("1.0", "")


@pytest.mark.parametrize("preset", ["exp1", "exp2-free10"])
def test_the_replay_shows_the_block_beside_the_models(app, reader, database, preset):
    open_study(database, preset)
    Visitor(app).play("b2.t2")
    tables = exported(database)
    page = reader.get("/admin/studies/s/participants/1/blocks/1").text
    truth = tables["blocks"][0]["true_network"]
    first = {name: [row for row in rows if row.get("block") == "1"] for name, rows in tables.items()}
    assert all(f"<td>{t['word_a']}</td><td>{t['word_b']}</td><td>{t['word_c']}</td>" in page for t in first["trials"])
    for row in first["zaps"] + [row for row in first["posteriors"] if row["network"] == truth]:
        assert f">{float(row['probability']):.3f}<" in page
    assert re.search(r'points="([^"]+)"', page)[1].count(",") == len(first["trials"]) + 1
    assert [reader.get(f"/admin/studies/s/participants/1/blocks/{n}").status_code for n in (2, 3)] == [200, 404]


def test_a_search_finds_what_the_list_shows_and_little_else(app, admin, database):
    open_study(database)
    for query in (f"?PROLIFIC_PID={'3a' * 12}", "?survey_code=1337", "", "?survey_code=33"):
        Visitor(app, query)
    expected = {"3": "3", "Participant 3": "3", " participant  %233": "3", "open LINK": "3", "33": "4", "1337": "2"}
    expected |= {"sona": "42", "3A3": "1", "default": "4321", "a": "", "Participant 33": ""}
    assert {term: "".join(found(admin, f"q={term}")) for term in expected} == expected


def test_people_who_have_not_finished_have_the_same_flags_everywhere(app, admin, database, tmp_path):
    open_study(database, trials=10)
    visitors = [Visitor(app) for _ in range(3)]
    sql(database, "UPDATE participants SET started_at = started_at - 9000")
    for visitor, rt_ms in zip(visitors, (90, 90, 900), strict=True):
        visitor.play("b1.t9", lambda step: "B>A B>C" if step.get("trial") == 3 else None, rt_ms=rt_ms)
    sql(database, "UPDATE participants SET last_seen_at = last_seen_at - 7200 WHERE id = 2")
    for address, count in [(PEOPLE, 2), (f"{PEOPLE}/1", 1), (f"{PEOPLE}/2", 1), (f"{PEOPLE}/3", 0)]:
        assert admin.get(address).text.count("Very fast answers") == count
    assert (found(admin, "only=flagged"), found(admin, "only=dropped out")) == (["2", "1"], ["2"])
    with database.read() as connection:
        write_folder(connection, find_study(connection, "s"), "real", tmp_path, only=["participants"])
    alone = csv.DictReader((tmp_path / data_file("s", "participants")).read_text().splitlines())
    for rows in (exported(database)["participants"], alone):
        assert [row["flags"] for row in rows] == ["fast", "fast", ""]


@pytest.mark.parametrize(
    ("seconds", "claims", "expected"),
    [
        (0.5, {"rt_ms": 5000}, "quick"),
        (20, {"rt_ms": 5000}, "quick"),
        (0.5, {"rt_ms": None, "input": "bot"}, "quick"),
        (120, {"rt_ms": 5000}, ""),
    ],
)
def test_the_servers_clock_flags_an_impossible_visit_but_not_answers_that_waited(
    app, database, seconds, claims, expected
):
    open_study(database)
    visitor = Visitor(app).play("b1.start", **claims)
    while steps := visitor.state["steps"]:
        if steps[-1]["step"] == "survey":
            sql(database, "UPDATE participants SET started_at = last_seen_at - :seconds", seconds=seconds)
        # As from an outbox: every step that the browser holds is answered in one request.
        visitor.state = visitor.post(*(visitor.response(step=step, **claims) for step in steps)).json
    assert exported(database)["participants"][0]["flags"] == expected


def test_simulated_bots_are_not_flagged_as_quick(database):
    open_study(database)
    simulate(database, "s", 2, "ideal", {}, seed=0)
    assert [row["flags"] for row in exported(database, data="simulated")["participants"]] == ["", ""]


def test_a_visit_that_ends_before_it_starts_has_no_duration(app, admin, database):
    open_study(database, exclude_under_minutes=1)
    for _ in range(3):
        Visitor(app).play()
    for number, seconds in enumerate((-3599, 600, 30), 1):
        sql(database, "UPDATE participants SET started_at = last_seen_at - :s WHERE id = :n", s=seconds, n=number)
    rows = exported(database)["participants"]
    assert [(row["duration_s"], row["left_out"]) for row in rows] == [("", ""), ("600.0", ""), ("30.0", "too_short")]
    assert facts(admin, f"{PEOPLE}/1")["Duration"].startswith("not known")
    assert "leaves out people with a visit of under 1 minutes" in admin.get(f"{PEOPLE}/3").text
    assert facts(admin, "/admin/studies/s")["Median minutes"] == "5.2"


def test_people_stopped_by_close_show_as_such_with_their_code(app, admin, database):
    open_study(database)
    _, stopped = (Visitor(app).play("b1.t1") for _ in range(2))
    sql(database, "UPDATE participants SET started_at = 0, last_seen_at = 1 WHERE id = 1")
    set_state(database, "test", "s", "closed")
    code = stopped.post().json["end"]["code"]
    live = facts(admin, "/admin/studies/s")
    assert [live[name] for name in ("Under way", "Dropped out", "Stopped by Close")] == ["0", "1", "1"]
    assert [found(admin, query) for query in ("only=stopped by Close", "only=under way", f"q={code}")] == [
        ["2"],
        [],
        ["2"],
    ]
    for address in (PEOPLE, f"{PEOPLE}/2"):
        assert re.search(">stopped by Close</(td|span)>", page := admin.get(address).text)
        assert code in page
    set_state(database, "test", "s", "open")
    assert found(admin, "only=under way") == ["2"]


def test_live_keeps_the_people_of_a_condition_that_is_gone(app, admin, database):
    open_study(database)
    Visitor(app).play()
    edit(database, conditions={"a": {"quota": 0}, "b": {}})
    bars = re.findall(r'<div class="bar"><span>(.*?)</span>.*?<b>(.*?)</b>', admin.get("/admin/studies/s").text)
    assert {("a", "0 of 0"), ("b", "0"), ("default (no longer offered)", "1")} <= {*bars}


@first_on_both_databases("preset", ["exp1", "exp2", "exp3", "devices", "rates"])
def test_every_link_to_a_block_leads_to_one_wherever_someone_left(app, reader, database, preset):
    create_study(database, "test", "s", {"preset": preset})
    simulate(database, "s", 1, "random", {}, seed=0)
    ((start,),) = sql(database, "SELECT seq FROM responses WHERE step = 'b2.start'")
    for answered in (start + 2, start + 1, start):
        sql(database, "DELETE FROM responses WHERE seq >= :answered", answered=answered)
        pages = reader.get(f"{PEOPLE}/1").text + reader.get(f"{PEOPLE}/1/blocks/1").text
        assert {reader.get(link).status_code for link in {*re.findall(r'href="([^"]*/blocks/\d+)"', pages)}} == {200}


def test_the_choice_of_simulated_data_goes_along_to_every_tab(admin, database):
    open_study(database)
    simulate(database, "s", 1, "ideal", {}, seed=0)
    for address in ("?data=simulated", "/recruit?data=simulated", "/participants/1", "/participants/1/blocks/1"):
        (tabs,) = re.findall(r'<nav class="tabs".*?</nav>', admin.get(f"/admin/studies/s{address}").text, re.DOTALL)
        assert tabs.count("?data=simulated") == tabs.count("href=") == 7


def test_a_devices_pages_never_say_zap(reader, database):
    create_study(database, "test", "s", {"preset": "devices"})
    simulate(database, "s", 1, "random", {}, seed=0)
    for address in ("", "/recruit", "/settings", "/participants", "/participants/1", "/participants/1/blocks/1"):
        # A script's header must be given as it is typed, and its first column is called zapped.
        words = re.sub("<.*?>|zapped,(state|word)_a", "", reader.get(f"/admin/studies/s{address}").text)
        assert "zap" not in words.lower(), address


def test_live_warns_before_the_disk_is_full(admin, database, monkeypatch):
    open_study(database)
    monkeypatch.setattr("alienminds.store.health.LOW_BYTES", 0)
    assert "MB free" not in admin.get("/admin/studies/s").text
    monkeypatch.setattr("alienminds.store.health.LOW_BYTES", 2**70)
    assert ("MB free" in admin.get("/admin/studies/s").text) == database.is_sqlite


def test_puzzles_of_different_sizes_are_each_shown_at_their_own(reader, database):
    problems = ["A>B B>C | A>B A>C", "A>B B>C C>D | A>B A>C A>D"]
    create_study(database, "test", "s", {"preset": "puzzles", "problems": problems, "blocks": 2})
    simulate(database, "s", 1, "random", {}, seed=0)
    for block in (1, 2):
        page = reader.get(f"{PEOPLE}/1/blocks/{block}").text
        ((nodes, has_d),) = {(n, "D" in name) for n, name in re.findall(r'data-nodes="(\d)"[^>]*>([^<]*)', page)}
        assert (nodes, "entropy D" in page) == ("4" if has_d else "3", has_d)
