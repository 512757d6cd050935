"""Granting credit from the server, against a stand-in that answers as SONA's manual says."""

import time

import pytest

from alienminds.collection.participants import exclude
from alienminds.collection.service_rounds import Rounds
from tests.collection.test_payments import PAYMENTS
from tests.plugins.prolific.conftest import database  # noqa: F401
from tests.plugins.prolific.lab import RECRUIT, run_round, words
from tests.support.helpers import edit, open_study, sql
from tests.support.stand_in import StandIn
from tests.support.visitor import Visitor

PATH = "/services/SonaAPI.svc/WebstudyCredit"
_REPLY = "<WebstudyCreditResponse><WebstudyCreditResult>{}</WebstudyCreditResult></WebstudyCreditResponse>"
_GRANTED = '<a:Errors i:nil="true"/><a:Result><a:credit_status>G</a:credit_status></a:Result>'
_REFUSED = '<a:Errors xmlns:b="b"><b:string>{}</b:string></a:Errors><a:Result i:nil="true"/>'


class Sona(StandIn):
    def __init__(self):
        self.credited = []
        super().__init__()

    def address(self, token="s3cret", path=PATH):
        return f"{self.url}{path}?experiment_id=7&credit_token={token}&survey_code=XXXX"

    def answer(self, method, path, query, headers, body):
        assert (method, path) == ("GET", PATH)
        if (query["experiment_id"], query["credit_token"]) != ("7", "s3cret"):
            return 200, _REPLY.format(_REFUSED.format("Invalid experiment_id or credit_token."))
        if query["survey_code"] in self.credited:
            return 200, _REPLY.format(_REFUSED.format("You have already received credit for this study."))
        self.credited.append(query["survey_code"])
        return 200, _REPLY.format(_GRANTED)


@pytest.fixture
def sona():
    yield (started := Sona())
    started.stop()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"], indirect=True)
def test_finishers_are_credited_through_every_failure_without_a_last_click(app, admin, reader, database, sona):  # noqa: F811
    open_study(database, sona_url=sona.address())
    first, *_ = (Visitor(app, f"?survey_code={code}").play() for code in ("007", "12", "13", "test"))
    Visitor(app, "?survey_code=14")
    exclude(database, "test", "s", 3, "Why", pay=False)
    assert (first.state["end"]["url"], first.state["end"]["advice"]) == (f"{sona.url}/", "sona_credited")
    assert "s3cret" not in first.client.get(first.url).text and sona.requests == []
    for how, after_acting in [(503, False), (404, False), ("drop", True)]:
        sona.fail(PATH, how, after_acting=after_acting)
        run_round(database)
        Rounds(database).run()  # It is too soon for another try.
        assert "keeps trying for 2 more" in words(admin.get(RECRUIT))
    assert len(sona.requests) == 3 and "keeps trying" not in words(reader.get(RECRUIT))
    for _ in range(2):
        run_round(database)
    assert (sorted(sona.credited), len(sona.requests)) == (["007", "12"], 5)
    assert "Nobody is waiting" in words(admin.get(PAYMENTS))


def test_refused_credit_is_shown_and_asked_for_again_on_request(app, admin, database, sona):  # noqa: F811
    open_study(database, sona_url=sona.address(token="wrong"))
    Visitor(app, "?survey_code=12").play()
    for _ in range(2):
        run_round(database)
    assert len(sona.requests) == 1 and "SONA refused the credit of participant 1" in words(admin.get(RECRUIT))
    assert "SONA approvals : 1 person" in words(admin.get(PAYMENTS))
    assert "Invalid experiment_id or credit_token." in words(admin.post(f"{RECRUIT}/sona/again", follow_redirects=True))
    edit(database, sona_url=sona.address())
    assert "SONA refused" not in words(admin.post(f"{RECRUIT}/sona/again", follow_redirects=True))
    assert sona.credited == ["12"]


def test_a_running_server_grants_credit_by_itself(app, database, sona, fork_server):  # noqa: F811
    server = fork_server(constants={"alienminds.web.upkeep.SERVICE_SECONDS": 0.1})
    open_study(database, sona_url=sona.address())
    Visitor(app, "?survey_code=12").play()
    deadline = time.monotonic() + 60
    while not sona.credited and time.monotonic() < deadline:
        time.sleep(0.1)
    assert sona.credited == ["12"] and "s3cret" not in server.output


def test_the_server_never_calls_the_client_side_url(app, database, sona):  # noqa: F811
    open_study(database, sona_url=(url := sona.address(path="/webstudy_credit.aspx")))
    assert Visitor(app, "?survey_code=12").play().state["end"]["url"] == url.replace("XXXX", "12")
    run_round(database)
    assert (sona.requests, sql(database, "SELECT * FROM service_rounds")) == ([], [])
