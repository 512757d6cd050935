"""A page gets its plugins' scripts, styles and pictures, and no others."""

import hashlib
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.player import Player
from tests.support.forks import forked
from tests.support.helpers import open_study, sql

LAB = {
    "lab.py": """
from pathlib import Path

from alienminds import api
from alienminds.plugins.ratings.rates import Rates


class Sparks(Rates):
    name = "sparks"

    def appearance(self):
        return api.Appearance("plugins/lab/sparks.js", styles=("plugins/lab/sparks.css",))


def register():
    api.add_task(Sparks)
    api.add_static_folder("lab", Path(__file__).with_name("files"))
""",
    "files/sparks.js": """
import { task as rates } from "alienminds/plugins/ratings/rates.js";
import { h } from "alienminds/shared/dom.js";

const src = new URL("spark.svg", import.meta.url).href;
export const task = { ...rates, picture: () => h("img", { class: "spark", alt: "A spark", src }) };
""",
    "files/sparks.css": ".spark { border: 3px solid }",
    "files/spark.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="17" height="17"><circle r="9"/></svg>',
    "study.toml": 'task = "sparks"\nproblems = [[9, 4, 1, 1]]\nconsent = "Ours."\nquestions = []',
}


def test_a_single_file_serves_the_folder_beside_it_under_a_sub_path(tmp_path, monkeypatch, fork_server, new_page):
    (tmp_path / "files").mkdir()
    for name, content in LAB.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setenv("ALIENMINDS_PLUGINS", str(tmp_path / "lab.py"))
    forked("study", "create", "s", "--from", tmp_path / "study.toml").check_returncode()
    forked("study", "open", "s").check_returncode()
    page = new_page(extra_http_headers={"SCRIPT_NAME": "/minds"})  # This is what nginx adds.
    player = Player(page).consent(f"{fork_server().url}/minds/s/s")
    expect(picture := page.get_by_alt_text("A spark")).to_have_js_property("naturalWidth", 17)
    expect(picture).to_have_css("border-top-width", "3px")
    assert player.play().code()


@pytest.mark.parametrize(
    ("preset", "plugins"),
    [("exp1", {"two_choice", "networks", "copying"}), ("exp2", {"networks", "copying"})],
)
def test_aliens_load_nothing_of_the_device(sqlite, server, page, preset, plugins):
    assert plugins_loaded(sqlite, server, page, preset) == plugins


def test_a_device_loads_nothing_of_the_aliens(sqlite, server, page):
    assert plugins_loaded(sqlite, server, page, "devices", confidence=False) == {"networks", "noisy_or"}
    assert "alien-0" not in page.content()


def plugins_loaded(database, server, page, preset, **settings):
    open_study(database, preset, **settings)
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))
    Player(page).consent(f"{server.url}/s/s").step()
    return {address.split("/")[-2] for address in addresses if "/static/plugins/" in address}


def test_the_import_map_is_the_only_inline_script_that_runs(sqlite, server, new_page):
    open_study(sqlite)
    Player(page := new_page()).enter(server).step()
    add = "document.head.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))"
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate(add)
    assert page.evaluate("window.ran") is None
    new_page.problems.clear()


def test_an_answer_left_in_the_outbox_by_the_page_of_an_earlier_release_is_saved(sqlite, server, page):
    open_study(sqlite)
    (player := Player(page)).enter(server).step()
    key = hashlib.sha256(page.url.rpartition("/")[2].encode()).hexdigest()[:16]
    left = {"seq": 0, "step": "guide.meet", "answer": "next", "rt_ms": 1234.5, "input": "mouse"}
    page.evaluate("item => localStorage.setItem(...item)", [f"alienminds:{key}:response:0:", json.dumps(left)])
    with page.expect_response("**/responses"):
        page.reload()
    assert player.step() == "guide.reading"
    assert [tuple(row) for row in sql(sqlite, "SELECT step, rt_ms FROM responses")] == [("guide.meet", 1234.5)]


def test_a_third_mechanism_gets_the_devices_look_by_naming_it(tmp_path, monkeypatch, fork_server, page):
    monkeypatch.setenv("ALIENMINDS_PLUGINS", str(Path(__file__).parents[1] / "plugins/networks/and_device.py"))
    (tmp_path / "s.toml").write_text('preset = "exp2"\nmechanism = "all-of"\nconsent = "Ours."')
    forked("study", "create", "s", "--from", tmp_path / "s.toml").check_returncode()
    forked("study", "open", "s").check_returncode()
    player = Player(page).consent(f"{fork_server().url}/s/s")
    assert player.step() == "guide.meet"
    expect(page.locator("main .lamp")).to_have_count(3)
    assert player.balloons() == ["Fixed on", "Off", "Off"]
