"""The report and the planning page in Chromium."""

import pytest
from playwright.sync_api import expect

from alienminds.simulation.simulate import simulate
from tests.browser.player import PHONE, assert_accessible
from tests.browser.test_dashboard import click, downloaded, sign_in
from tests.support.helpers import open_study


def assert_figures_show_and_download(page, count):
    expect(page.locator("figure img")).to_have_count(count, timeout=90_000)
    page.locator("figure img").evaluate_all("all => Promise.all(all.map(img => img.decode()))")
    for kind, start in [("SVG", b"<?xml"), ("PDF", b"%PDF"), ("CSV", b""), ("Word", b"PK"), ("LaTeX", b"%")]:
        with page.expect_download() as download:
            page.get_by_role("link", name=f"{kind}:").first.click()
        assert download.value.suggested_filename.endswith({"Word": ".docx", "LaTeX": ".tex"}.get(kind, kind.lower()))
        assert (content := download.value.path().read_bytes()).startswith(start) and len(content) > 100
    assert_accessible(page)


@pytest.mark.parametrize(
    ("device", "preset", "figures"), [({}, "exp1", 3), (PHONE, "exp3", 5)], ids=["desktop", "phone"]
)
def test_the_report_its_file_and_a_plan(sqlite, server, browser, new_page, tmp_path, device, preset, figures):
    open_study(sqlite, preset)
    simulate(sqlite, "s", 6, "ideal", {}, seed=0)
    sign_in(page := new_page(**device), server)
    page.set_default_timeout(90_000)
    page.goto(f"{server.url}/admin/studies/s")
    click(page, "Report")
    click(page, "Simulated (6)")
    assert_figures_show_and_download(page, figures)

    (file := tmp_path / "report.html").write_bytes(downloaded(page, "Download as one file").read_bytes())
    with browser.new_context(offline=True, **device) as context:
        (alone := context.new_page()).goto(file.as_uri())
        assert_figures_show_and_download(alone, figures)

    click(page, "Plan and preregister")
    page.get_by_label("Participants in each condition").fill("12")
    page.get_by_label("Blocks").fill("3")
    click(page, "Simulate")
    assert_figures_show_and_download(page, 1)
    expect(page.get_by_text("each participant saw 3 blocks")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("The results are ready.")
    assert "## Sample size" in downloaded(page, "Markdown: A draft of the preregistration").read_text()


def test_a_file_is_analysed_after_a_refusal_without_being_chosen_again(sqlite, server, new_page, tmp_path):
    rows = [f"p{person},1,1,A,1,{person % 2},A>B" for person in range(6)]
    (file := tmp_path / "trials.csv").write_text(
        "\n".join(["participant,block,trial,zapped,state_a,state_b,response", *rows])
    )
    sign_in(page := new_page(**PHONE), server)
    page.set_default_timeout(90_000)
    page.goto(f"{server.url}/admin/")
    click(page, "Studies")
    click(page, "Analyse a file")
    page.get_by_label("Trials, as CSV or Excel").set_input_files(file)
    page.get_by_label("Settings").fill("strength=2")
    click(page, "Show the report")
    expect(page.get_by_role("alert")).to_contain_text("less than or equal to 1", timeout=90_000)
    page.get_by_label("Settings").fill("strength=0.5")
    click(page, "Show the report")
    assert_figures_show_and_download(page, 2)
    expect(page.get_by_text("with strength 0.5").first).to_be_visible()
    with page.expect_download() as download:
        click(page, "Download as JSON")
    assert download.value.suggested_filename == "trials-report.json"
