"""No input, to any route, is a server error."""

import io
import json
from functools import cache
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alienminds.web.context import link_key
from tests.support.helpers import open_study
from tests.support.visitor import Visitor
from tests.web.test_accounts import EXAMPLE

FIELDS = [
    *("slug", "start", "original", "version", "name", "role", "reset", "label", "old", "password", "reason", "pay"),
    *("number", "source", "kind", "alpha", "q", "page", "only", "data", "condition", "phase", "pass", "survey_code"),
    *("PROLIFIC_PID", "SESSION_ID", "sona_url", "prolific_code", "bonus_cap", "exclude_studies", "text.next"),
    *("conditions.1.name", "conditions.1.quota", "questions.1.name", "questions.1.maximum"),
]
junk = st.sampled_from(["", "\0", "1", "9" * 30, "-1", "nan", "http://[", "file", "clone", "🙂" * 300]) | st.text()
content = st.recursive(
    st.none() | st.integers() | st.floats() | junk,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["responses", "events", "token", "seq", "holds", "id", "typed_id"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.long
def test_any_route_with_any_input(app, admin, database):
    open_study(database)
    token = Visitor(app).play("b2.t1").url.rpartition("/")[2]
    known = EXAMPLE | {"token": token, "key": link_key(app.secret_key, "try"), "preset": "exp1", "name": "nothing.zip"}
    urls = app.url_map.bind("localhost")
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint != "admin.access.logout"]

    @settings(max_examples=12)
    @given(st.fixed_dictionaries({}, optional=dict.fromkeys(FIELDS, junk)), junk, content, st.binary(max_size=30))
    def send(fields, part, body, file):
        # Many routes give the same spoiled address.
        get_once = cache(lambda url, **headers: admin.get(url, headers=headers))
        for rule in rules:
            url = urls.build(rule.endpoint, {name: known.get(name, 1) for name in rule.arguments})
            replies = [admin.get(url, query_string=fields), get_once(url.replace("/s/", f"/{quote(part)}/", 1))]
            replies.append(get_once(f"{url.rpartition('/')[0]}/{quote(part)}", Authorization=quote(part)))
            if "POST" in rule.methods:
                replies.append(admin.post(url, data={"version": "1"} | fields | {"file": (io.BytesIO(file), "f")}))
                if not url.endswith("withdraw"):
                    replies.append(
                        admin.post(url, query_string=fields, data=json.dumps(body), mimetype="application/json")
                    )
            assert [reply.request.url for reply in replies if reply.status_code >= 500] == []

    send()


def test_one_participant_cannot_reach_anothers_run(app, database):
    open_study(database)
    first, second = Visitor(app).play("b1.t2"), Visitor(app)
    page = second.client.get(second.url)
    assert first.url.rpartition("/")[2] not in page.text
    assert page.headers["Referrer-Policy"] == "same-origin"
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
    for guess in ("1", first.url[5:-1], first.url[5:].swapcase(), "%25"):
        assert second.client.post(f"/run/{guess}/responses", json={"responses": [first.response()]}).status_code == 404
    assert second.post(first.response()).status_code == 409
    assert first.post().json == first.state
