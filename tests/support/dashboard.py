from functools import partial

import pytest
from werkzeug.security import generate_password_hash

from alienminds.collection.accounts import accept_invitation, invite
from alienminds.web.app import create_app
from tests.support.helpers import PASSWORD


@pytest.fixture(autouse=True)
def quick_signing_in(monkeypatch):
    """Hashing is slow on purpose, and a wrong password is followed by a pause. test_accounts.py checks both."""
    quick = partial(generate_password_hash, method="scrypt:256:8:1")
    monkeypatch.setattr("alienminds.collection.accounts.generate_password_hash", quick)
    monkeypatch.setattr("alienminds.collection.signing_in.REST_SECONDS", 0)


def without_csrf(database):
    made = create_app(database)
    made.config["WTF_CSRF_ENABLED"] = False  # test_accounts.py and the browser tests keep it on.
    return made


@pytest.fixture
def app(database):
    return without_csrf(database)


@pytest.fixture
def client(app):
    return app.test_client()


def signed_in(app, database, name, role):
    client = app.test_client()
    accept_invitation(database, invite(database, "test", role), name, PASSWORD)
    assert client.post("/admin/login", data={"name": name, "password": PASSWORD}).status_code == 302
    return client


@pytest.fixture
def admin(app, database):
    return signed_in(app, database, "owner", "admin")


@pytest.fixture
def reader(app, database):
    return signed_in(app, database, "viewer", "reader")
