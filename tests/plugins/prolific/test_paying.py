"""Approving and paying through Prolific. The stand-in's own ledger says who was paid, and how often."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from alienminds.collection.participants import erase, exclude
from alienminds.plugins.prolific.recruiter import Prolific
from alienminds.store.backups import back_up, restore
from alienminds.store.migrate import open_database
from tests.collection.test_payments import PAYMENTS, boxes, facts, reprice
from tests.plugins.prolific.lab import PAGES, Lab, hidden, pid, run_round, words
from tests.plugins.prolific.test_listings import BOTH
from tests.support.dashboard import signed_in, without_csrf
from tests.support.helpers import edit, sql

ONCE = [("a", 300), ("b", 100)]


@pytest.fixture
def done(lab):
    lab.publish().finish("a", 6)
    lab.finish("b", 2)
    return lab


def later(database, minutes):
    sql(database, "UPDATE payment_lists SET sent_at = sent_at - :s", s=60 * minutes)
    sql(database, "UPDATE restores SET restored_at = restored_at - :s", s=60 * minutes)


def discard(lab, number):
    return words(lab.post(f"{PAYMENTS}/{number}/discarded", nobody_paid="yes"))


@BOTH
def test_two_admins_and_double_clicks_pay_once(done, app, prolific, database):
    admins = [done, Lab(app, signed_in(app, database, "second", "admin"), database, prolific)]
    for kind, button in [("bonus", "Pay 5.33 GBP"), ("approval", "Approve and pay 4.00 GBP")]:
        confirmation = done.make(kind)
        assert button in words(confirmation) and boxes(confirmation.text) == []
        assert "already on a list" in words(admins[1].make(kind))
        with ThreadPoolExecutor(4) as pool:
            pages = list(pool.map(lambda each, shown=confirmation: words(each.send(shown)), admins * 2))
        assert sum("has accepted the list" in page for page in pages) == 1
    assert (done.bonuses(), prolific.rewards) == (ONCE, [pid("a"), pid("b")])
    assert (prolific.count("/pay/"), prolific.count("bulk-approve")) == (1, 1)
    assert sql(database, "SELECT count(paid_at), count(*) FROM payment_lists") == [(2, 2)]
    edit(database, bonus_per_point="1")
    reprice(done.admin)
    done.send(done.make("bonus"))
    assert done.bonuses() == [*ONCE, ("b", 100)]


@pytest.mark.parametrize(("how", "paid"), [(502, True), ("drop", False)])
def test_a_payment_whose_reply_was_lost_is_never_sent_again(done, admin, prolific, database, how, paid):
    confirmation = done.make("bonus")
    prolific.fail("/pay/", how, after_acting=paid)
    prolific.shows_payments = False
    assert "look at the bonuses on the submissions" in words(done.send(confirmation))
    run_round(database)
    assert "was not sent again" in words(done.send(confirmation))
    assert "not known whether it was paid" in words(admin.get(PAYMENTS))
    assert "Try again in 30 min" in discard(done, 1)
    later(database, 30)
    prolific.fail("submissions", 503)
    assert "failed to answer" in discard(done, 1)
    done.post(f"{PAGES}/disconnect")
    assert "not connected" in discard(done, 1)
    done.connect()
    assert prolific.count("/pay/") == 1
    prolific.shows_payments = True
    assert ("cannot be discarded" if paid else "marked as discarded") in discard(done, 1)
    if not paid:
        done.send(done.make("bonus"))
    assert (done.bonuses(), facts(admin, PAYMENTS)["Paid"]) == (ONCE, "4.00")


def test_a_refused_payment_can_be_sent_again_after_a_new_total(done, prolific):
    confirmation, prolific.balance = done.make("bonus"), 100
    assert "Prolific refused: Insufficient funds." in words(done.send(confirmation))
    prolific.balance = 1000
    assert "Get the total again" in words(done.send(confirmation))
    assert done.bonuses() == []
    done.send(done.post(f"{PAYMENTS}/1/total"))
    assert done.bonuses() == ONCE


@pytest.mark.parametrize(
    ("when", "pages_by"), [("before the list", "offset"), ("before the total is confirmed", "number")]
)
def test_what_was_pasted_behind_the_ledgers_back_is_not_paid_again(done, admin, prolific, when, pages_by):
    prolific.pages_by = pages_by
    stale = done.make("bonus") if "total" in when else None
    prolific.paste_bonuses(f"{pid('a')},3.00\n{pid('b')},0.40")
    if stale:
        assert "The list has changed" in words(done.send(stale))
    done.send(done.post(f"{PAYMENTS}/1/total") if stale else done.make("bonus"))
    assert done.bonuses() == [("a", 300), ("b", 40), ("b", 60)]
    assert facts(admin, PAYMENTS)["Paid"] == "4.00" and "paid elsewhere" in words(admin.get(PAYMENTS))


def test_a_list_to_paste_is_never_sent_and_works_while_prolific_fails(done, admin, prolific):
    prolific.fail("", 503, times=99)
    page = done.make("bonus", send="")
    assert "does not know of anything that was lately paid" in words(page)
    prolific.recover()
    assert "made to be pasted" in words(done.post(f"{PAYMENTS}/1/total"))
    assert "made to be pasted" in words(done.post(f"{PAYMENTS}/1/send", total=533))
    prolific.paste_bonuses(*boxes(page.text))
    assert boxes(admin.get(f"{PAYMENTS}/1").text) == []
    assert "cannot be discarded" in discard(done, 1)
    assert "or has been paid" in words(done.make("bonus"))
    assert (done.bonuses(), facts(admin, PAYMENTS)["Paid"]) == (ONCE, "4.00")


@pytest.mark.parametrize("connected", [True, False])
def test_a_restored_backup_pays_nobody_twice(done, prolific, database, tmp_path, connected):
    back_up(database, tmp_path / "backup")
    done.send(done.make("bonus"))
    done.send(done.make("approval"))
    restore(restored := open_database(f"sqlite:///{tmp_path}/restored"), tmp_path / "backup")
    app = without_csrf(restored)
    lab = Lab(app, signed_in(app, restored, "again", "admin"), restored, prolific)
    assert "restored from a backup" in words(lab.make("bonus", send=""))
    if connected:
        lab.connect()
        prolific.fail("submissions", 503)
        assert "Carry on paying" in words(lab.post(f"{PAYMENTS}/restored", checked="yes"))
        prolific.shows_payments = False
        lab.post(f"{PAYMENTS}/restored", checked="yes")
        assert "after the backup was restored" in words(lab.make("bonus"))
        later(restored, 30)
        prolific.shows_payments = True
        assert "was paid on" in words(lab.post(f"{PAYMENTS}/1/total"))
        assert "Nobody is waiting" in words(lab.admin.get(PAYMENTS))
    else:
        for typed, reason in [
            ("nobody,1", "line 1 starts with no ID"),
            (f"\n{pid('a')},lots", "line 2 needs an amount"),
        ]:
            refused = lab.post(f"{PAYMENTS}/restored", checked="yes", paid=typed)
            assert reason in words(refused) and typed in refused.text
        for _ in range(2):
            lab.post(f"{PAYMENTS}/restored", checked="yes", paid=f'"{pid("A")}";"3,00"\r\n\r\n{pid("b")}\t£1')
        assert "or has been paid" in words(lab.make("bonus", send=""))
    assert (lab.bonuses(), facts(lab.admin, PAYMENTS)["Paid"]) == (ONCE, "4.00")
    restored.engine.dispose()


def test_an_approval_counts_once_prolific_shows_it(done, admin, prolific, database):
    done.finish("c", 0)
    done.finish("d", 0)
    prolific.set_status(pid("c"), "APPROVED")
    prolific.set_status(pid("d"), "TIMED-OUT")
    page = words(admin.get(PAYMENTS))
    assert "Approve 2 through Prolific" in page and "1 cannot be sent" in page
    prolific.shows_payments = False
    assert "once Prolific shows everyone as approved" in words(done.send(done.make("approval")))
    assert facts(admin, "/admin/studies/s/participants/1")["Approval"] == "on an unpaid list"
    for name in "ab":
        prolific.set_status(pid(name), "APPROVED")
    run_round(database)
    assert sql(database, "SELECT count(paid_at) FROM payment_lists") == [(1,)]
    assert boxes(done.make("approval", send="").text) == [f"{pid('d')}\n"]


def test_lists_are_by_listing_and_within_the_advised_sizes(done, admin, prolific, monkeypatch):
    assert Prolific.list_sizes == {"approval": 1000, "bonus": 200}
    monkeypatch.setattr(Prolific, "list_sizes", {"bonus": 1})
    done.finish("c", 1, copy := prolific.copy_study(done.listing))
    page = admin.get(PAYMENTS)
    assert re.findall(r'name="listing" value="(\w+)"', page.text) == [done.listing, copy] * 2
    assert "A list holds 1" in words(page)
    for listing in (copy, done.listing, done.listing):
        done.send(done.make("bonus", listing=listing))
    assert list(prolific.set_up.values()) == [[(pid("c"), 50)], [(pid("a"), 300)], [(pid("b"), 100)]]
    assert done.bonuses() == [*ONCE, ("c", 50)]


@pytest.mark.parametrize("change", ["erased", "withheld", "another total"])
def test_only_the_list_that_was_confirmed_is_sent(done, prolific, database, change):
    confirmation = done.make("bonus")
    if change == "erased":
        erase(database, "test", "s", 1)
    if change == "withheld":
        exclude(database, "test", "s", 1, "Why", pay=False)
    total = 532 if change == "another total" else hidden(confirmation, "total")
    done.post(f"{PAYMENTS}/1/send", total=total)
    assert done.bonuses() == []
    if change == "erased":
        done.send(done.post(f"{PAYMENTS}/1/total"))
        assert done.bonuses() == [("b", 100)]


def test_a_total_that_cannot_be_right_is_not_offered(done, prolific, monkeypatch):
    monkeypatch.setattr("tests.plugins.prolific.stand_in._with_fees", lambda cents: 100 * cents)
    page = done.make("bonus")
    assert "would charge 400.00 for bonuses of 4.00" in words(page) and 'name="total"' not in page.text
