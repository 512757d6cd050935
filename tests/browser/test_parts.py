"""One page plays several tasks and looks, and gets its later scripts even if the server was away for a while."""

import re

from playwright.sync_api import expect

from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_answers import start
from tests.collection.test_parts import cells, opened
from tests.support.helpers import exported

DEVICE = {"preset": "devices", "zapped_trials": 1, "answers": "at_end", "gap_ms": 100}
PROBLEMS = [{"network": "A>B"}, {"network": "A>D", "nodes": 4, "strength": 0.6}, {"network": "B>C"}]
SEVERAL = DEVICE | {
    "paid_blocks": "one",
    "parts": [
        {"name": "warm", "practice": True, "blocks": 1},
        {"name": "pause", "task": "break"},
        {"name": "aliens", "preset": "exp1", "blocks": 1, "trials": 1, "gap_ms": 100},
        {"name": "rate", "task": "rates", "problems": [[5, 2, 1, 1]]},
        {"name": "main", "problems": PROBLEMS, "problem_order": "listed"},
    ],
}
STYLES = "[...document.styleSheets].filter((sheet) => sheet.media.mediaText !== 'not all').map((sheet) => sheet.href)"


class PartsPlayer(Player):
    @property
    def settings(self):
        return self.page.evaluate("import('/static/run/page.js').then(({config}) => config.settings)")

    def step(self):
        self.whole_name = super().step()
        return self.whole_name and self.whole_name.rpartition("/")[2]

    def answer(self, name=None):
        return self.button("Next") if name == "break" else super().answer(name)


def test_a_study_of_several_tasks_with_a_reload_in_the_middle(sqlite, server, new_page):
    opened(sqlite, SEVERAL)
    page = new_page(**PHONE)
    player = PartsPlayer(page, "touch").consent(f"{server.url}/s/s")
    said, looks, lights, given = {}, {}, {}, []

    def look(step):
        name = player.whole_name
        if name == "rate/b1.rating":
            page.reload()
            assert player.step() == step
        said[name] = page.locator("main").inner_text()
        looks[name] = set(re.findall(r"(aliens|device|ratings)\.css", " ".join(page.evaluate(STYLES))))
        if step == "b1.t1":
            lights[name] = len(player.balloons())
        if name in ("pause/break", "main.2/guide.slips", "main.2/b1.start"):
            assert_accessible(page)
        if step == "b1.feedback":
            given.append(player.did["b1.final"])

    player.play(before_each=look)
    expect(page.locator("main")).to_contain_text("Of the 4 rounds that could count")
    assert [looks[f"{key}/b1.start"] for key in ("warm", "aliens", "rate", "main.1", "main.2", "main.3")] == [
        {look} for look in ("device", "aliens", "ratings", "device", "device", "device")
    ]
    assert list(lights.values()) == [3, 3, 3, 4, 3]
    assert "practice" in said["warm/b1.start"] and "Device 2 of 3" in said["main.2/b1.start"]
    assert "60% of the time" in said["main.2/guide.slips"] and "Page 1 of 1" in said["main.2/guide.slips"]
    assert "85% of the time" in said["main.3/guide.slips"]
    assert not [name for name in said if name.startswith("main") and "/check." in name]
    tables = exported(sqlite)
    assert cells(tables["participants"], "status", "page_loads") == [("finished", "2")]
    assert [row["part"] for row in tables["blocks"]] == ["warm", "aliens", "rate", "main", "main", "main"]
    assert [row["final_answer"] for row in tables["blocks"] if row["final_answer"]] == given
    assert tables["blocks"][2]["rating"] == player.did["b1.rating"]


def test_the_survey_is_shown_although_the_early_fetch_of_its_script_failed(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", blocks=1, trials=2, pretest_questions=["pair"])
    player.play(until="check.pair")
    page.route("**/static/run/survey.js*", lambda route: route.abort())
    page.route("**/events", lambda route: route.abort())
    with page.expect_event("requestfailed", lambda request: "survey.js" in request.url):
        player.play(until="b1.t2")
    page.unroute_all()
    player.play().code()
    assert cells(exported(sqlite)["participants"], "status", "page_loads") == [("finished", "1")]
