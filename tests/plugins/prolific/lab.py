"""A study that is connected to the stand-in, and what a researcher and participants do with it."""

import html
import re

import pytest

from alienminds.collection.service_rounds import Rounds
from alienminds.plugins.prolific.client import ADDRESS_VARIABLE
from tests.collection.test_payments import PAYMENTS, answers_of
from tests.plugins.prolific.stand_in import TOKEN, Prolific
from tests.support.helpers import open_study, sql
from tests.support.visitor import Visitor, query_of

RECRUIT = "/admin/studies/s/recruit"
PAGES = f"{RECRUIT}/prolific"
DRAFT = {"title": "Alien minds", "description": "A <game>.", "places": "4", "minutes": "10", "reward": "1,50"}
DRAFT |= {"devices": "desktop", "form_key": "0123abcd"}


@pytest.fixture
def prolific(monkeypatch):
    started = Prolific()
    monkeypatch.setenv(ADDRESS_VARIABLE, started.url)
    yield started
    started.stop()


def pid(name):
    return f"{name:0>24}"


def words(reply):
    assert reply.status_code < 500
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", reply.text)).split())


def hidden(reply, name):
    return re.search(rf'name="{name}" value="([^"]*)"', reply.text)[1]


def run_round(database):
    sql(database, "UPDATE service_rounds SET due_at = 0")
    Rounds(database).run()


class Lab:
    def __init__(self, app, admin, database, prolific):
        self.app, self.admin, self.database, self.prolific = app, admin, database, prolific

    def post(self, url, **form):
        return self.admin.post(url, data=form, follow_redirects=True)

    def connect(self):
        return self.post(f"{PAGES}/token", token_password=TOKEN)

    def publish(self, places=4, **settings):
        open_study(self.database, blocks=2, bonus_per_point="0.50", bonus_cap="3", **settings)
        self.connect()
        cost = self.post(f"{PAGES}/new", **DRAFT | {"places": places})
        assert "The listing is published" in words(self.post(cost.request.path, cost=hidden(cost, "cost")))
        (self.listing,) = self.prolific.studies
        return self

    def start(self, name, listing=None):
        return Visitor(self.app, query_of(self.prolific.start(pid(name), listing)))

    def finish(self, name, right, listing=None):
        """They get `right` trials right, each worth 0.50."""
        visitor = self.start(name, listing)
        ((number,),) = sql(self.database, "SELECT max(id) FROM participants")
        self.prolific.complete(
            pid(name), visitor.play(answers=answers_of(self.database, number, right)).state["end"]["code"]
        )
        return visitor

    def make(self, kind, **form):
        """The confirmation of a list for the server to send."""
        return self.post(PAYMENTS, **{"source": "prolific", "kind": kind, "send": "yes"} | form)

    def send(self, confirmation):
        return self.post(f"{confirmation.request.path}/send", total=hidden(confirmation, "total"))

    def statuses(self):
        return [status for (status,) in sql(self.database, "SELECT submission_status FROM participants ORDER BY id")]

    def bonuses(self):
        return sorted((who.lstrip("0"), cents) for who, cents in self.prolific.bonuses)


@pytest.fixture
def lab(app, admin, database, prolific):
    return Lab(app, admin, database, prolific)
