"""Approval and bonus lists."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from alienminds.collection.payments import make_list
from alienminds.errors import Conflict
from alienminds.reports.payments import bonus_cents
from alienminds.studies.options import Options
from tests.helpers import edit, open_study, plan_of, sql
from tests.server.visitor import Visitor

PAYMENTS = "/admin/studies/s/payments"


def finish(app, database, name, right):
    """Someone who gets the first `right` of six trials right."""
    visitor = Visitor(app, f"?PROLIFIC_PID={name}")
    truths = plan_of(database, sql(database, "SELECT max(id) FROM participants")[0][0])["networks"]

    def choose(step):
        if step["kind"] != "choice":
            return None
        truth = truths[step["block"] - 1]
        return truth if 3 * (step["block"] - 1) + step["trial"] <= right else ({*truths} - {truth}).pop()

    return visitor.play(answers=choose)


def listed(admin, kind, query=""):
    page = admin.post(PAYMENTS + query, data={"source": "prolific", "kind": kind}, follow_redirects=True).text
    return "".join(re.findall(r"<textarea[^>]*>(.*?)</textarea>", page, re.DOTALL))


@pytest.fixture(autouse=True)
def study(database):
    open_study(database, bonus_per_point="0.85", bonus_cap="4.25")


def test_lists_follow_the_rule_and_hold_only_finishers_who_are_to_be_paid(app, admin, database):
    for name, right in [("all", 6), ("some", 2), ("zero", 0), ("kept", 1), ("dropped", 6)]:
        finish(app, database, name, right)
    Visitor(app, "?PROLIFIC_PID=unfinished").play("b2.t2")
    Visitor(app).play()
    for participant, pay in [(4, "yes"), (5, "no")]:
        admin.post(f"/admin/studies/s/participants/{participant}/exclude", data={"reason": "Why", "pay": pay})
    assert listed(admin, "bonus") == "all,4.25\nsome,1.70\nkept,0.85\n"
    assert listed(admin, "approval") == "all\nsome\nzero\nkept\n"
    admin.post("/admin/studies/s/participants/5/reinstate")
    assert listed(admin, "bonus") == "dropped,4.25\n"


def test_no_list_pays_twice(app, admin, database):
    finish(app, database, "first", 2)
    assert listed(admin, "bonus") == "first,1.70\n"
    finish(app, database, "second", 1)
    assert listed(admin, "bonus") == "second,0.85\n"
    admin.post(f"{PAYMENTS}/1/paid")
    assert "pay everyone twice" in admin.get(f"{PAYMENTS}/1").text
    for number in (1, 2):
        admin.post(f"{PAYMENTS}/{number}/discarded")
    assert listed(admin, "bonus") == "second,0.85\n"
    assert listed(admin, "bonus") == ""
    edit(database, bonus_per_point="1")
    finish(app, database, "third", 1)
    assert listed(admin, "bonus") == "third,1.00\n"
    assert "reprice=1" in admin.get(PAYMENTS).text
    assert listed(admin, "bonus", "?reprice=1") == "first,0.30\nsecond,0.15\n"
    assert "reprice=1" not in admin.get(PAYMENTS).text


def test_two_admins_at_once_make_one_list(app, database):
    finish(app, database, "first", 2)

    def make(_):
        with suppress(Conflict):
            make_list(database, "test", "s", "prolific", "bonus")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(make, range(4)))
    assert sql(database, "SELECT cents FROM payments") == [(170,)]


def test_bonuses_round_half_up_and_never_pass_the_cap():
    rule = Options(bonus_per_point="0.005", bonus_cap="0.039")
    assert [bonus_cents(points, rule) for points in (0.9, sum([0.1] * 10), 5, 100)] == [0, 1, 3, 3]
