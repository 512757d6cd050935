"""What any task can add to the dashboard."""

import re
from pathlib import Path

from markupsafe import Markup

from alienminds.collection.studies import create_study
from alienminds.plugins.ratings.rates import Rates
from alienminds.simulation.simulate import simulate
from alienminds.web.admin import task_additions

ROOT = Path(__file__).parents[2]


def test_a_task_brings_its_own_replay_files_and_cells(app, reader, database, tmp_path, monkeypatch):
    example = re.search(r"(?s)```jinja\n(.*?)```", (ROOT / "docs/plugins.md").read_text(encoding="utf-8"))[1]
    (tmp_path / "replay.html").write_text(example)
    monkeypatch.setattr(task_additions, "TEMPLATE_FOLDERS", {"coins": tmp_path})
    monkeypatch.setattr(Rates, "replay_template", "plugins/coins/replay.html", raising=False)
    monkeypatch.setattr(Rates, "dashboard_files", ("plugins/coins/own.js",), raising=False)
    monkeypatch.setattr(Rates, "drawn_cell", lambda task, value, stimuli: Markup("<i>drawn</i>"), raising=False)
    create_study(database, "test", "s", {"preset": "rates"})
    simulate(database, "s", 1, "random", {}, seed=1)
    for page in ("", "/blocks/1"):
        html = reader.get(f"/admin/studies/s/participants/1{page}").text
        assert "<i>drawn</i>" in html and "/static/plugins/coins/own.js" in html and "plugins/networks" not in html
    assert "The block had 0 trials." in html


def test_an_editor_has_the_server_read_what_is_typed(reader):
    good, loop = reader.post("/admin/tasks/zapper/read", data={"text": ["c -> b <- a", "A>B>A"]}).json
    assert good == {"spelling": "A>B C>B"} and list(loop) == ["fault"]
    assert reader.post("/admin/tasks/zapper/read", data={"text": ["A>B"] * 1001}).status_code == 422
    assert reader.post("/admin/tasks/none/read").status_code == 404


def test_the_cores_pages_and_scripts_name_no_task():
    files = [path for folder in ("templates", "static") for path in (ROOT / folder).rglob("*.*")]
    named = re.compile(r"zap|true_network|\bnodes\b|exp[123]|blicket|always_ring|plugins/[a-z]")
    assert [path.name for path in files if named.search(path.read_text(encoding="utf-8"))] == []
