"""Confirming arrivals, and freeing the places of those who return their submissions."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from alienminds.collection import confirming
from alienminds.collection.participants import erase
from tests.collection.test_payments import PAYMENTS
from tests.collection.test_quotas import over_quota, wait
from tests.plugins.prolific.lab import RECRUIT, pid, run_round, words
from tests.plugins.prolific.test_listings import BOTH
from tests.support.helpers import everything_in, open_study, sql
from tests.support.visitor import Visitor, arrive, query_of

NO_SUBMISSION = "Prolific has no open submission"


def test_an_invented_id_takes_no_place_and_gets_no_code(lab, app, client, prolific, database):
    lab.publish()
    real = query_of(prolific.start(pid("a")))
    elsewhere = prolific.copy_study(lab.listing, external_study_url="http://x/s/other?SESSION_ID={{%SESSION_ID%}}")
    other_study = f"{query_of(prolific.start(pid('b'), elsewhere))}&PROLIFIC_PID={pid('b')}"
    returned = query_of(prolific.start(pid("c"), lab.listing))
    prolific.set_status(pid("c"), "RETURNED")
    for query in (f"?PROLIFIC_PID={pid('f')}", real.replace(pid("a"), pid("f")), other_study, returned):
        page = client.get(f"/s/s{query}").text
        assert NO_SUBMISSION in page and "cc=" not in page
        assert NO_SUBMISSION in arrive(client, query).json["error"]
    assert sql(database, "SELECT * FROM participants") == []
    rehearsal = Visitor(app, "?PROLIFIC_PID=test").play().state["end"]
    assert rehearsal["url"] is None and rehearsal["code"] not in repr(prolific.studies)


@pytest.mark.parametrize("pages_by", ["offset", "number"])
def test_a_typed_id_on_the_last_page_and_a_copied_listing_are_confirmed(lab, app, prolific, database, pages_by):
    lab.publish(places=5).prolific.pages_by = pages_by
    for name in "abcde":
        prolific.start(pid(name))
    Visitor(app, "?PROLIFIC_PID=", typed_id=pid("E"))
    lab.start("f", copy := prolific.copy_study(lab.listing))
    expected = [(lab.listing, prolific.submission_of(pid("e"))["id"]), (copy, prolific.submission_of(pid("f"))["id"])]
    assert sql(database, "SELECT listing, submission FROM participants ORDER BY id") == expected
    assert "192.0.2.1" not in repr(everything_in(database))


@BOTH
def test_a_returned_or_timed_out_submission_frees_its_place_at_once(lab, app, admin, prolific, database):
    lab.publish(places=2, quota=2)
    slow, _ = lab.start("a").play("b1.t2"), lab.start("b").play()
    for leaver, status, replacement in [("a", "TIMED-OUT", "c"), ("b", "RETURNED", "d")]:
        assert arrive(app.test_client()).status_code == 409
        prolific.set_status(pid(leaver), status)
        link = query_of(prolific.start(pid(replacement)))
        assert app.test_client().get(f"/s/s{link}").status_code == 200
        Visitor(app, link)
    assert lab.statuses() == ["timed out", "returned", "under way", "under way"]
    assert "dropped out" in words(admin.get("/admin/studies/s/participants/1"))
    slow.play()
    assert over_quota(database) == [1]
    prolific.set_status(pid("c"), "RETURNED")
    run_round(database)
    assert [arrive(app.test_client()).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("how", ["stall", 429])
def test_people_are_let_in_while_prolific_fails_and_confirmed_later(
    lab, app, admin, prolific, database, monkeypatch, how
):
    lab.publish(places=2, quota=2)
    monkeypatch.setattr(confirming, "PATIENCE_SECONDS", 0.2 if how == "stall" else 30)
    prolific.fail("", how, times=99)
    before = len(prolific.requests)
    real, invented = lab.start("a"), Visitor(app, f"?PROLIFIC_PID={pid('f')}").play("survey")
    assert (lab.statuses(), len(prolific.requests) - before) == (["not yet confirmed"] * 2, 1)
    if how != "stall":
        run_round(database)
        assert lab.statuses() == ["not yet confirmed"] * 2
        assert "The server keeps trying" in words(admin.get(RECRUIT))
    prolific.recover()
    run_round(database)
    assert lab.statuses() == ["under way", "unknown to the service"]
    assert "keeps trying" not in words(admin.get(RECRUIT))
    prolific.complete(pid("a"), real.play().state["end"]["code"])
    end = invented.play().state["end"]
    assert end["url"] is None and end["code"] not in repr(prolific.studies)
    assert "Prolific approvals : 1 person" in words(admin.get(PAYMENTS))
    assert arrive(app.test_client()).status_code == 200


@BOTH
def test_a_stalled_call_holds_no_transaction_and_no_save(lab, app, prolific, database, monkeypatch):
    under_way = lab.publish().start("a")
    monkeypatch.setattr(confirming, "PATIENCE_SECONDS", 60)
    prolific.fail("submissions", "stall", times=3)
    before = prolific.count("submissions")
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(lab.start, "b"), pool.submit(run_round, database)]
        try:
            while prolific.count("submissions") < before + 2:
                assert not any(each.done() for each in waiting)
                time.sleep(0.01)
            assert database.engine.pool.checkedout() == 0
            assert under_way.play().state["end"]["code"]
        finally:
            prolific.recover()
    assert waiting[0].result().state["steps"]


def test_a_wrong_token_refuses_nobody(lab, prolific):
    lab.publish().prolific.fail("", 403, times=9)
    lab.start("a")
    assert lab.statuses() == ["not yet confirmed"]


def test_following_does_not_bring_back_an_erased_person_and_ends_with_the_visits(lab, prolific, database):
    lab.publish().start("a")
    lab.start("b")
    erase(database, "test", "s", 1)
    prolific.set_status(pid("a"), "RETURNED")
    run_round(database)
    stored = repr(everything_in(database))
    assert pid("a") not in stored and prolific.submission_of(pid("a"))["id"] not in stored
    wait(database, 3600)
    before = len(prolific.requests)
    run_round(database)
    assert len(prolific.requests) == before


@BOTH
def test_without_a_token_a_replacement_waits_and_takes_the_place_of_the_longest_silent(app, client, database):
    open_study(database, quota=2)
    link = "?PROLIFIC_PID={:0>24}".format
    first, second = (Visitor(app, link(name)) for name in "ab")
    wait(database, 60)
    first.play("b1.t2")
    second.play("b1.t2")
    page = client.get(f"/s/s{link('c')}")
    assert "there may be soon" in page.text and "Try again" in page.text and page.headers["Refresh"]
    wait(database, 181)
    assert "all the participants it needs" in client.get("/s/s").text
    assert client.get(f"/s/s{link('c')}").status_code == 200
    third = Visitor(app, link("c"))
    first.answer()  # It was the second who had left, so the study is now one over its quota.
    assert over_quota(database) == [1]
    assert "there may be soon" in arrive(client, link("d")).json["error"]
    wait(database, 181)
    first.play()
    Visitor(app, link("d")).play()
    held = "SELECT id FROM participants WHERE submission_status IS NULL ORDER BY id"
    assert sql(database, held) == [(1,), (4,)] and third.play().state["end"]["code"]
    assert "all the participants it needs" in arrive(client, link("e")).json["error"]
