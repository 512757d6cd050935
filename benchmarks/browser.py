"""Bytes up to the first trial, and the time from a click to the next stimulus on a slow network."""

import asyncio
import random
import statistics
import time

from playwright.sync_api import sync_playwright

from alienminds.studies.text import SAMPLE_CONSENT
from benchmarks.peers import otree
from benchmarks.setting import fresh_database, scratch, serving
from tests.browser.player import Player, counting, launch
from tests.support.helpers import open_study

DELAY_MS, GAP_MS = 300, 300
FRAME_SECONDS = 1 / 60
WATCH = """
addEventListener('click', (event) => { window.clicked = event.timeStamp }, true);
window.waits = {};
new MutationObserver(() => {
  const step = document.querySelector('#screen').dataset.step;
  if (step) waits[step] = performance.now() - clicked;
}).observe(document.querySelector('#screen'), {attributeFilter: ['data-step']});
"""


def slow_down(session):
    limits = {"offline": False, "latency": DELAY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", limits)


def hesitate(step):
    """A person clicks at any point of a frame. A bot that answered at once would always meet the same point."""
    time.sleep(random.uniform(0, 2 * FRAME_SECONDS))


def ours(browser, database, server, preset):
    trials = 8 if preset == "exp1" else 10
    consent = SAMPLE_CONSENT.replace("sample", "our").replace("invited", "asked")
    open_study(database, preset, slug=preset, blocks=3, trials=trials, gap_ms=GAP_MS, consent=consent)
    sizes, session = counting(page := browser.new_page())
    player = Player(page).consent(f"{server.url}/s/{preset}").play(until="b1.t1")
    size = sum(sizes)
    slow_down(session)
    page.evaluate(WATCH)
    player.play(until="survey", before_each=hesitate)
    waits, steps = [], page.evaluate("waits")
    for before, (name, wait) in zip(["b1.t1", *steps], steps.items(), strict=False):
        if ".zap" not in before and not name.endswith("feedback"):  # These two wait for a stored answer.
            waits.append(wait - GAP_MS * (".t" in name))
    page.close()
    middle, worst = statistics.median(waits), max(waits)
    print(f"alienminds {preset}: {size / 1000:.0f} KB; median {middle:.0f} ms, worst {worst:.0f} ms of {len(waits)}")


def peer(browser, port, path):
    sizes, session = counting(page := browser.new_page())
    page.goto(f"http://127.0.0.1:{port}{path}", wait_until="networkidle")
    size, waits = sum(sizes), []
    slow_down(session)
    for _ in range(8):
        page.fill("[name=answer]", "cause")
        with page.expect_navigation():
            page.click("button")
        waits.append(page.evaluate("performance.getEntriesByType('navigation')[0].domInteractive"))
    print(f"oTree, one plain page a trial: {size / 1000:.0f} KB; median {statistics.median(waits):.0f} ms")


def main():
    with scratch() as (folder, url), otree.serving(folder, url, rounds=10) as port:
        (path,) = asyncio.run(otree.start_paths(port, "pages", 1))
        with sync_playwright() as playwright, fresh_database() as database, serving() as server:
            browser = launch(playwright)
            for preset in ("exp1", "exp2", "exp3", "four-aliens"):
                ours(browser, database, server, preset)
            peer(browser, port, path)
