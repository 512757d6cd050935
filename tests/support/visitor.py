"""A participant who speaks the browser's protocol through Flask's test client."""

import secrets

PRETEST = {
    "direction": "b",
    "copying": "usually",
    "pair": "A>B C>B",
    "draw": "C>A",
    "grid": "A>B|C>A",
    "zap": "C",
    "zapped": "zzz",
}
ANSWERS = {"choice": "A>B C>B", "answer": "A>B", "zap": "A", "survey": {}}


def query_of(link):
    return "?" + link.partition("?")[2]


def arrive(client, query="", slug="s", **body):
    return client.post(f"/s/{slug}{query}", json={"token": secrets.token_urlsafe(18)} | body)


class Visitor:
    def __init__(self, app, query="", slug="s", client=None, **body):
        self.client = client or app.test_client()
        reply = arrive(self.client, query, slug, **body)
        assert reply.status_code == 200, reply.json
        self.url = reply.json["url"]
        self.state = self.post().json

    def post(self, *responses):
        return self.client.post(f"{self.url}/responses", json={"responses": list(responses)})

    @property
    def step(self):
        return self.state["steps"][0]

    def response(self, answer=None, step=None, **changes):
        step = step or self.step
        if answer is None:
            answer = PRETEST[step["topic"]] if step["kind"] == "check" else ANSWERS.get(step["kind"], "next")
        return {"seq": step["seq"], "step": step["step"], "answer": answer, "rt_ms": 1500, "input": "mouse"} | changes

    def answer(self, answer=None, **changes):
        reply = self.post(self.response(answer, **changes))
        assert reply.status_code == 200, reply.json
        self.state = reply.json
        return self

    def play(self, until=None, answers=lambda step: None, **changes):
        while self.state["steps"] and self.step["step"] != until:
            self.answer(answers(self.step), **changes)
        return self

    def log(self, kind, seq=0, **detail):
        event = {"id": secrets.token_hex(6), "seq": seq, "kind": kind, "detail": detail}
        return self.client.post(f"{self.url}/events", json={"events": [event]})
